"""An encoder, a head and, to find aspects, a tagger."""

from typing import Any

import keras
import tensorflow as tf

from absa_tf.config import ModelConfig
from absa_tf.models.configured import ConfiguredModel, Sizes, built
from absa_tf.models.encoders import BiLSTMEncoder, Encoder, TransformerEncoder
from absa_tf.models.heads import AttentionHead, CapsuleHead, Reading, Verdict
from absa_tf.models.spans import TAGS, Spans
from absa_tf.models.teacher import Teacher
from absa_tf.text import Features


@keras.saving.register_keras_serializable(package="absa_tf")
class AspectModel(ConfiguredModel):
    """`sizes` has the encoder's sizes and, for the fused head, `teacher`: the teacher's config."""

    def __init__(
        self, settings: ModelConfig | dict, labels: list[str], sizes: Sizes, **kwargs: Any
    ) -> None:
        super().__init__(settings, labels, sizes, **kwargs)
        config = self.settings
        encoder = BiLSTMEncoder if config.encoder == "bilstm" else TransformerEncoder
        self.encoder: Encoder = encoder(config, sizes)
        dim = self.encoder.output_dim
        head = CapsuleHead if config.head == "capsules" else AttentionHead
        self.head = head(config, dim, len(labels))
        self.tagger = None
        if config.extract:
            self.tagger = built(keras.layers.Dense(len(TAGS), dtype="float32"), (None, None, dim))
        self.teacher = None
        if config.head == "fused":
            self.teacher = Teacher(**sizes["teacher"])
            self.teacher.trainable = False
        self.temperature = self.add_weight(
            (), "ones", trainable=False, autocast=False, name="temperature"
        )
        self.built = True

    def call(self, features: Features, spans: Spans, training: bool = False) -> Verdict:
        passages = self.encoder(features, training=training)
        return self.classify(features, passages, spans, training)

    def classify(
        self, features: Features, passages: tf.Tensor, spans: Spans, training: bool = False
    ) -> Verdict:
        """Judge any number of `spans` from one pass of the encoder, `passages`."""
        reading = self._read(features, passages, spans, training)
        if isinstance(self.head, CapsuleHead):
            aspect, count = self.encoder.aspect(passages, reading.context, spans, training)
            return self.head(reading, aspect, count, training=training)
        teacher_attention = None
        if self.teacher is not None:
            teacher_attention = tf.gather(self._teacher_attention(features), spans.passage)
        return self.head(reading, teacher_attention, training=training)

    def tag(self, passages: tf.Tensor) -> tf.Tensor:
        """`(passages, words, tags)` logits, for `decode_tags`."""
        assert self.tagger is not None
        return self.tagger(passages)

    def _read(
        self, features: Features, passages: tf.Tensor, spans: Spans, training: bool
    ) -> Reading:
        width = tf.shape(passages)[1]
        word_count = tf.gather(features["word_count"], spans.passage)
        context = self.encoder.context(passages, spans, word_count, training)
        return Reading(context, tf.sequence_mask(word_count, width), spans.mask(width))

    def _teacher_attention(self, features: Features) -> tf.Tensor:
        # The teacher is frozen, so training works its attention out once and passes it in.
        if "teacher_attention" in features:
            return features["teacher_attention"]
        assert self.teacher is not None
        inputs = {"word_ids": features["teacher_ids"], "word_count": features["word_count"]}
        return self.teacher(inputs, training=False)["attention"]
