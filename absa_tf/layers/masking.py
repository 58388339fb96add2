"""Reductions over the word axis that ignore padding, and stay finite when all is padding.

Vector products here multiply and sum. As batched matrix products, their gradients have an inner
size of 1, on which TensorFlow 2.21's oneDNN kernel has corrupted the heap.
"""

from typing import Any, TypeAlias

import keras
from keras import ops

Tensor: TypeAlias = Any
Shape: TypeAlias = tuple[int | None, ...]

TINY = 1e-12


class ExplicitlyMasked(keras.layers.Layer):
    """A layer that is told its masks: it accepts inputs with a Keras mask and passes none on."""

    def compute_mask(self, inputs: Tensor, previous_mask: Tensor = None) -> None:
        return None


class FullPrecision(ExplicitlyMasked):
    """A layer whose inputs are not rounded and whose weights are float32, whatever the policy."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs | {"autocast": False})

    def add_weight(self, *args: Any, **kwargs: Any) -> keras.Variable:
        # The layer's own `autocast=False` covers its inputs only.
        return super().add_weight(*args, **kwargs, dtype="float32", autocast=False)


def zero_padding(values: Tensor, mask: Tensor | None) -> Tensor:
    """`values`, `(batch, words, ...)`, with zeros at masked words.

    Apply it before a product: a NaN in the padding survives a weight of zero.
    """
    if mask is None:
        return values
    keep = ops.cast(mask, "bool")
    for _ in range(len(values.shape) - 2):
        keep = ops.expand_dims(keep, -1)
    return ops.where(keep, values, ops.zeros((), values.dtype))


def divide_by_sum(weights: Tensor) -> Tensor:
    """Rescale each row of non-negative weights to sum to 1; a row of zeros stays zero."""
    total = ops.sum(weights, axis=-1, keepdims=True)
    return weights / ops.where(total > TINY, total, ops.ones_like(total))


def masked_softmax(scores: Tensor, mask: Tensor | None) -> Tensor:
    """A softmax over real words, in float32; a row with none is all zero."""
    scores = ops.cast(scores, "float32")
    if mask is not None:
        scores = ops.where(ops.cast(mask, "bool"), scores, -1e30)
    # `ops.softmax` warns when there is one word, which is usual for an aspect.
    return zero_padding(ops.exp(ops.log_softmax(scores, axis=-1)), mask)


def weighted_sum(vectors: Tensor, weights: Tensor) -> Tensor:
    """`(batch, words, dim)` and `(batch, words)` to `(batch, dim)`."""
    return ops.sum(vectors * ops.expand_dims(ops.cast(weights, vectors.dtype), -1), axis=1)


def masked_mean(vectors: Tensor, mask: Tensor | None) -> Tensor:
    """The mean of the real words' vectors; zero for a row with none."""
    if mask is None:
        return ops.mean(vectors, axis=1)
    return weighted_sum(vectors, divide_by_sum(ops.cast(mask, "float32")))


def attend(vectors: Tensor, query: Tensor, mask: Tensor | None, bias: Tensor | None) -> Tensor:
    """`softmax(vectors · query + bias)` over real words: `(batch, words)`, float32."""
    scores = ops.sum(vectors * ops.expand_dims(query, 1), axis=-1)
    if bias is not None:
        scores = ops.cast(scores, "float32") + ops.cast(bias, "float32")
    return masked_softmax(scores, mask)


def renormalize(weights: Tensor, mask: Tensor | None, normalization: str) -> Tensor:
    """Turn non-negative word weights into a distribution, by `"sum"` or by `"softmax"`."""
    if normalization == "softmax":
        return masked_softmax(weights, mask)
    return divide_by_sum(zero_padding(weights, mask))
