"""The attention of ATN's teacher and of its base model."""

from typing import Any

import keras
from keras import ops

from absa_tf.layers.masking import ExplicitlyMasked, Shape, Tensor, attend, zero_padding


@keras.saving.register_keras_serializable(package="absa_tf")
class BilinearAttention(ExplicitlyMasked):
    """Word weights for a query: `β = softmax(h_i · W · t)`.

    Zhao et al. 2020, eq. 2-3 and 5-6. Their scalar bias cancels in the softmax, so there is none.

    Args:
        kernel_initializer: Initializer of `W`.

    Call arguments:
        words: `(batch, words, dim)`.
        query: `(batch, query_dim)`.
        mask: `(batch, words)`, true at real words.
        bias: `(batch, words)`, added to the scores; for example a prior by distance.

    Returns:
        `(batch, words)` in float32, summing to 1 over real words.

    >>> weights = BilinearAttention()(keras.ops.ones((2, 4, 8)), keras.ops.ones((2, 8)))
    >>> round(float(weights[0, 0]), 2)
    0.25
    """

    def __init__(self, kernel_initializer: Any = "glorot_uniform", **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.kernel_initializer = keras.initializers.get(kernel_initializer)

    def build(self, words_shape: Shape, query_shape: Shape) -> None:
        shape = (words_shape[-1], query_shape[-1])
        self.kernel = self.add_weight(shape, self.kernel_initializer, name="kernel")

    def call(
        self, words: Tensor, query: Tensor, mask: Tensor | None = None, bias: Tensor | None = None
    ) -> Tensor:
        # W · t first: one product a row, not one a word.
        probe = ops.einsum("bq,dq->bd", query, self.kernel)
        return attend(zero_padding(words, mask), probe, mask, bias)

    def get_config(self) -> dict[str, Any]:
        initializer = keras.initializers.serialize(self.kernel_initializer)
        return super().get_config() | {"kernel_initializer": initializer}
