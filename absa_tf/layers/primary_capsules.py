"""From word vectors to capsules."""

from typing import Any

import keras
from keras import ops

from absa_tf.layers.arguments import at_least_one
from absa_tf.layers.masking import ExplicitlyMasked, Shape, Tensor, zero_padding


@keras.saving.register_keras_serializable(package="absa_tf")
class PrimaryCapsules(ExplicitlyMasked):
    """A convolution over words that gives each capsule a pose `M` and an activation `a`.

    `M = conv(h)`, `a = sigmoid(conv(h))` (Du et al. 2019, section 3.3).

    Args:
        num_types: Capsules at each word.
        pose_dim: Size of a pose.
        kernel_size: Words that a capsule sees.

    Call arguments:
        words: `(batch, words, dim)`.
        mask: `(batch, words)`, true at real words.

    Returns:
        Poses `(batch, words, num_types, pose_dim)` and activations `(batch, words, num_types)`,
        both zero at padding.

    >>> [tuple(part.shape) for part in PrimaryCapsules(4)(keras.ops.ones((2, 7, 8)))]
    [(2, 7, 4, 16), (2, 7, 4)]
    """

    def __init__(
        self, num_types: int = 16, pose_dim: int = 16, kernel_size: int = 1, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.num_types = at_least_one("num_types", num_types)
        self.pose_dim = at_least_one("pose_dim", pose_dim)
        self.kernel_size = at_least_one("kernel_size", kernel_size)

    def build(self, words_shape: Shape) -> None:
        # The poses' channels come first, then one activation for each type.
        channels = self.num_types * (self.pose_dim + 1)
        self.kernel = self.add_weight((self.kernel_size, words_shape[-1], channels), name="kernel")
        self.bias = self.add_weight((channels,), "zeros", name="bias")

    def call(self, words: Tensor, mask: Tensor | None = None) -> tuple[Tensor, Tensor]:
        batch, length = ops.shape(words)[:2]
        words = zero_padding(words, mask)
        if self.kernel_size == 1:
            channels = ops.matmul(words, ops.squeeze(self.kernel, 0))
        else:
            # One spare word: TensorFlow's convolution of no words has the wrong shape.
            words = ops.pad(words, ((0, 0), (0, 1), (0, 0)))
            channels = ops.conv(words, self.kernel, padding="same", data_format="channels_last")
            channels = channels[:, :-1]
        poses, logits = ops.split(channels + self.bias, [self.num_types * self.pose_dim], axis=-1)
        poses = ops.reshape(poses, (batch, length, self.num_types, self.pose_dim))
        return zero_padding(poses, mask), zero_padding(ops.sigmoid(logits), mask)

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {
            "num_types": self.num_types,
            "pose_dim": self.pose_dim,
            "kernel_size": self.kernel_size,
        }
