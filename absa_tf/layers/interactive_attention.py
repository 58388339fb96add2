"""IACapsNet's attention between a sentence and its aspect."""

import math
from typing import Any

import keras
from keras import ops

from absa_tf.layers.arguments import at_least_one
from absa_tf.layers.masking import (
    ExplicitlyMasked,
    Shape,
    Tensor,
    attend,
    masked_mean,
    zero_padding,
)


@keras.saving.register_keras_serializable(package="absa_tf")
class InteractiveAttention(ExplicitlyMasked):
    """Each side's mean queries the other side's words.

    `α^{a→c} = softmax(h^c W_c^k · (mean(h^a) W_a^q) / √d_k)`, and the same with the sides
    swapped (Du et al. 2019, eq. 7-14).

    Args:
        key_dim: `d_k`, the size of queries and keys.

    Call arguments:
        context: `(batch, words, dim)`.
        aspect: `(batch, aspect_words, aspect_dim)`.
        context_mask: `(batch, words)`, true at real words.
        aspect_mask: `(batch, aspect_words)`, likewise.
        context_bias: `(batch, words)`, added to the context's scores.

    Returns:
        The context's weights `(batch, words)` and the aspect's `(batch, aspect_words)`, in
        float32, each summing to 1 over real words.

    >>> context, aspect = keras.ops.ones((2, 7, 8)), keras.ops.ones((2, 3, 8))
    >>> [tuple(weights.shape) for weights in InteractiveAttention(16)(context, aspect)]
    [(2, 7), (2, 3)]
    """

    def __init__(self, key_dim: int = 300, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.key_dim = at_least_one("key_dim", key_dim)

    def build(self, context_shape: Shape, aspect_shape: Shape) -> None:
        context, aspect = (context_shape[-1], self.key_dim), (aspect_shape[-1], self.key_dim)
        self.context_query = self.add_weight(context, name="context_query")
        self.context_key = self.add_weight(context, name="context_key")
        self.aspect_query = self.add_weight(aspect, name="aspect_query")
        self.aspect_key = self.add_weight(aspect, name="aspect_key")

    def call(
        self,
        context: Tensor,
        aspect: Tensor,
        context_mask: Tensor | None = None,
        aspect_mask: Tensor | None = None,
        context_bias: Tensor | None = None,
    ) -> tuple[Tensor, Tensor]:
        context, aspect = zero_padding(context, context_mask), zero_padding(aspect, aspect_mask)
        from_aspect = self._probe(aspect, aspect_mask, self.aspect_query, self.context_key)
        from_context = self._probe(context, context_mask, self.context_query, self.aspect_key)
        return (
            attend(context, from_aspect, context_mask, context_bias),
            attend(aspect, from_context, aspect_mask, None),
        )

    def _probe(self, words: Tensor, mask: Tensor | None, query: Tensor, key: Tensor) -> Tensor:
        # The key matrix is applied to the one query, not to every word: the scores are the same.
        projected = ops.matmul(masked_mean(words, mask), query) / math.sqrt(self.key_dim)
        return ops.einsum("bk,dk->bd", projected, key)

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"key_dim": self.key_dim}
