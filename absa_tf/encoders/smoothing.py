"""Evening out a transformer's channels before they are rounded (SmoothQuant, Xiao et al. 2023).

A few channels are many times larger than the rest, and would leave those only a few steps.
"""

from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np
import tensorflow as tf

from absa_tf.encoders.packed_transformer import Affine, PackedAttention, PackedTransformer


class Weighted(NamedTuple):
    """A kernel or a normalization's gamma, with the bias that is added after it."""

    weight: np.ndarray
    bias: np.ndarray


class Smoothing(NamedTuple):
    """A dense layer reads `(inputs - shift) / scale`, and its weights make up for that."""

    shift: np.ndarray
    scale: np.ndarray

    @classmethod
    def of(cls, inputs: tf.Tensor, layer: Affine) -> Self:
        """The inputs and the kernel each get half of the unevenness."""
        spread, size = np.std(inputs, 0), np.linalg.norm(layer.kernel.numpy(), axis=1)
        scale = np.sqrt((spread + 1e-3) / (size + 1e-3))
        return cls(np.mean(inputs, 0), scale / np.median(scale))

    def before(self, writer: Weighted) -> Weighted:
        """The layer that gives the inputs, changed to give them smoothed."""
        return Weighted(writer.weight / self.scale, (writer.bias - self.shift) / self.scale)

    def after(self, layer: Affine) -> Weighted:
        """The dense layer, changed to give the same results from smoothed inputs."""
        kernel = layer.kernel.numpy()
        return Weighted(kernel * self.scale[:, None], layer.bias.numpy() + self.shift @ kernel)


class BlockSmoothing(NamedTuple):
    """For each of a block's dense layers but the last, whose inputs are even enough."""

    query_key_value: Smoothing
    attention_output: Smoothing
    expand: Smoothing


def smoothings(
    transformer: PackedTransformer, ids: tf.Tensor, counts: tf.Tensor
) -> Iterator[BlockSmoothing]:
    """For each block, as measured on some ordinary passages."""
    rows = transformer.norm(transformer.embedded(ids, counts))
    attend = PackedAttention(counts, tf.shape(rows)[0], transformer.heads)
    for block in transformer.blocks:
        attended = attend(block.query_key_value(rows), tf.identity)
        middle = block.attention_norm(block.attention_output(attended) + rows)
        yield BlockSmoothing(
            Smoothing.of(rows, block.query_key_value),
            Smoothing.of(attended, block.attention_output),
            Smoothing.of(middle, block.expand),
        )
        rows = block(rows, attend=attend)
