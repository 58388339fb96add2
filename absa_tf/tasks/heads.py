"""From an aspect's word vectors to its polarity."""

from typing import Any, NamedTuple

import keras
import tensorflow as tf

from absa_tf import layers
from absa_tf.config import ModelConfig
from absa_tf.encoders.words import built
from absa_tf.layers.masking import divide_by_sum, masked_mean, masked_softmax, weighted_sum

_BIASED_DISTANCES = 24


class HeadInput(NamedTuple):
    """What a head is given, with a row for each aspect."""

    context: tf.Tensor
    mask: tf.Tensor
    aspect_mask: tf.Tensor
    """True at the aspect's words in `context`."""


class HeadOutput(NamedTuple):
    """What a head gives, in float32."""

    logits: tf.Tensor
    """`(aspects, labels)`."""
    attention: tf.Tensor
    """`(aspects, words)`: the head's own attention, which ATN's document model may guide."""
    evidence: tf.Tensor
    """`(aspects, words)`, summing to 1: the explanation."""


class Head(keras.layers.Layer):
    def __init__(self, config: ModelConfig, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.dropout = keras.layers.Dropout(config.dropout)
        self.distance = None
        if config.distance_bias:
            table = layers.AspectPositionEmbedding(1, _BIASED_DISTANCES, dtype="float32")
            self.distance = built(table, (None, None))
            # Each bias changes little in a short training, so they start out favouring near words.
            table.embeddings.assign(-0.1 * tf.range(_BIASED_DISTANCES + 1.0)[:, None])

    def distance_bias(self, given: HeadInput) -> tf.Tensor | None:
        return None if self.distance is None else self.distance(given.aspect_mask)[..., 0]


class AttentionHead(Head):
    """ATN's base model (Zhao et al. 2020, eq. 5-8), with attention fusion if it is configured."""

    def __init__(self, config: ModelConfig, dim: int, classes: int, **kwargs: Any) -> None:
        super().__init__(config, **kwargs)
        # A pretrained encoder's states are large enough to saturate the softmax from the start.
        self.query_scale = dim**-0.5 if config.encoder == "transformer" else 1.0
        self.classify_aspect = config.classify_aspect
        self.attention = built(layers.BilinearAttention(), (None, None, dim), (None, dim))
        self.fusion = None
        if config.head == "fused":
            self.fusion = built(layers.AttentionFusion(config.transfer.normalization), (None, None))
        inputs = 2 * dim if config.classify_aspect else dim
        self.classifier = built(keras.layers.Dense(classes, dtype="float32"), (None, inputs))
        self.built = True

    def label_axes(self) -> dict[str, int]:
        """The weights that have a slice for each label, by path, with that axis."""
        return {"classifier.kernel": 1, "classifier.bias": 0}

    def call(
        self, given: HeadInput, teacher_attention: tf.Tensor | None = None, training: bool = False
    ) -> HeadOutput:
        aspect = masked_mean(given.context, given.aspect_mask)
        attention = weights = self.attention(
            given.context,
            aspect * self.query_scale,
            mask=given.mask,
            bias=self.distance_bias(given),
        )
        if self.fusion is not None:
            weights = self.fusion(attention, teacher_attention, mask=given.mask)
        summary = weighted_sum(given.context, weights)
        if self.classify_aspect:
            summary = tf.concat([aspect, summary], -1)
        logits = self.classifier(self.dropout(summary, training=training))
        return HeadOutput(logits, attention, weights)


class CapsuleHead(Head):
    """IACapsNet (Du et al. 2019, sections 3.3-3.4)."""

    def __init__(self, config: ModelConfig, dim: int, classes: int, **kwargs: Any) -> None:
        super().__init__(config, **kwargs)
        options, words = config.capsules, (None, None, dim)
        primary = layers.PrimaryCapsules(options.types, options.pose_dim, options.kernel_size)
        self.primary = built(primary, words)
        self.attention = None
        if options.attention:
            self.attention = built(layers.InteractiveAttention(options.key_dim), words, words)
        self.routing: keras.layers.Layer = layers.CosineRouting(classes, options.iterations)
        if options.routing == "em":
            self.routing = layers.EMRouting(
                classes,
                options.iterations,
                options.inverse_temperature,
                options.learn_temperature,
                options.variance_floor,
            )
        capsules = (None, None, options.types)
        self.routing.build((*capsules, options.pose_dim), capsules)
        self.built = True

    def label_axes(self) -> dict[str, int]:
        if isinstance(self.routing, layers.CosineRouting):
            return {"routing.kernel": 2}
        return {"routing.kernel": 1, "routing.beta_u": 0, "routing.beta_a": 0}

    def call(
        self, given: HeadInput, aspect: tf.Tensor, aspect_count: tf.Tensor, training: bool = False
    ) -> HeadOutput:
        sides = (given.context, aspect)
        masks = (given.mask, tf.sequence_mask(aspect_count, tf.shape(aspect)[1]))
        bias = self.distance_bias(given)
        if self.attention is not None:
            weights = self.attention(
                *sides, context_mask=masks[0], aspect_mask=masks[1], context_bias=bias
            )
        else:
            # Uniform weights sum to 1, as attention does, so routing sees the same scale.
            weights = [divide_by_sum(tf.cast(mask, tf.float32)) for mask in masks]
            if bias is not None:
                weights[0] = masked_softmax(bias, given.mask)

        # The sentence's words share one dropout mask, as do the aspect's: one a word is slow.
        capsules = [
            self.primary(
                side * self.dropout(tf.ones_like(side[:, :1]), training=training), mask=mask
            )
            for side, mask in zip(sides, masks, strict=True)
        ]
        poses, activations = (tf.concat(parts, 1) for parts in zip(*capsules, strict=True))
        routed = self.routing(poses, activations, attention=tf.concat(list(weights), 1))

        # The paper's Figure 2: what each word of the sentence sent to the winning capsule.
        winner = tf.one_hot(tf.argmax(routed.logits, -1), routed.logits.shape[-1])
        sent = routed.coupling[:, : tf.shape(given.context)[1]] * winner[:, None]
        return HeadOutput(
            routed.logits, weights[0], divide_by_sum(tf.reduce_sum(sent, -1) + 1e-10 * weights[0])
        )


HEADS = dict.fromkeys(["attention", "guided", "fused"], AttentionHead) | {"capsules": CapsuleHead}
