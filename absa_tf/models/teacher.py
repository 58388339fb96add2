"""ATN's document-level sentiment model, whose attention the aspect models learn from."""

from typing import Any, NamedTuple

import keras
import numpy as np
import tensorflow as tf

from absa_tf.config import ModelConfig, TrainConfig
from absa_tf.encoders import Sizes
from absa_tf.encoders.packed_lstm import PackedBiLSTM
from absa_tf.encoders.word_embedding import WordEmbedding
from absa_tf.encoders.words import built
from absa_tf.layers import BilinearAttention
from absa_tf.layers.masking import masked_mean, weighted_sum
from absa_tf.models.configured import ConfiguredModel
from absa_tf.tasks.passage import Batch
from absa_tf.tasks.task import Encoded, TargetRows, Task, TensorDict, cross_entropy
from absa_tf.text import Features


@keras.saving.register_keras_serializable(package="absa_tf")
class Teacher(ConfiguredModel):
    """A BiLSTM with attention queried by its mean state (Zhao et al. 2020, eq. 1-3)."""

    def __init__(
        self, settings: ModelConfig | dict, labels: list[str], sizes: Sizes, **kwargs: Any
    ) -> None:
        super().__init__(settings, labels, sizes, **kwargs)
        dim = 2 * self.settings.bilstm.units
        self.embedding = WordEmbedding(self.settings.bilstm, sizes)
        self.lstm = PackedBiLSTM([self.embedding.dim], self.settings.bilstm.units)
        self.attention = built(BilinearAttention(), (None, None, dim), (None, dim))
        self.dropout = keras.layers.Dropout(self.settings.dropout)
        self.classifier = built(keras.layers.Dense(len(labels), dtype="float32"), (None, dim))
        self.tasks = [_DocumentPolarity(self)]
        self.built = True

    def call(self, features: Features, training: bool = False) -> dict[str, tf.Tensor]:
        """`logits` `(texts, labels)` and `attention` `(texts, words)`."""
        return self.classify(self.encode(features, training))

    def encode(self, features: Features, training: bool = False) -> Encoded:
        vectors = self.embedding(features["word_ids"], training=training)
        states = self.lstm([vectors], features["word_count"], training=training)
        return Encoded(features, states, training)

    def classify(self, encoded: Encoded) -> dict[str, tf.Tensor]:
        features, states, training = encoded
        mask = tf.sequence_mask(features["word_count"], tf.shape(states)[1])
        attention = self.attention(states, masked_mean(states, mask), mask=mask)
        summary = self.dropout(weighted_sum(states, attention), training=training)
        return {"logits": self.classifier(summary), "attention": attention}


class _Label(NamedTuple):
    label: int = 0


class _DocumentPolarity(Task):
    def targets(self, batch: Batch, generator: np.random.Generator) -> dict[str, TargetRows]:
        return {
            "documents": TargetRows([[_Label(one.aspects[0].label)] for one in batch], _Label())
        }

    def loss(
        self, encoded: Encoded, targets: dict[str, TensorDict], options: TrainConfig
    ) -> tf.Tensor:
        rows = targets["documents"]
        logits = tf.gather(self.model.classify(encoded)["logits"], rows["passage"])
        chances = tf.one_hot(rows["label"], len(self.model.labels))
        return tf.reduce_sum(cross_entropy(chances, logits) * rows["weight"])
