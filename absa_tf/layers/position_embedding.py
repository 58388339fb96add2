"""Word positions relative to the aspect."""

from typing import Any

import keras
from keras import ops

from absa_tf.layers.arguments import at_least_one
from absa_tf.layers.masking import ExplicitlyMasked, Shape, Tensor, zero_padding


def aspect_distance(aspect_mask: Tensor) -> Tensor:
    """Each word's distance from the aspect (Zhao et al. 2020, eq. 4).

    `aspect_mask`, `(batch, words)`, is true at the aspect's consecutive words. The result is 0
    inside the aspect, 1 for its neighbours, and so on; it is all 0 for a row with no aspect.
    """
    inside = ops.cast(aspect_mask, "int32")
    seen = ops.cumsum(inside, axis=-1)
    total = ops.sum(inside, axis=-1, keepdims=True)
    before = ops.cast(ops.logical_and(ops.equal(seen, 0), total > 0), "int32")
    after = ops.cast(ops.logical_and(ops.equal(seen, total), total > 0), "int32") * (1 - inside)
    to_start = ops.sum(before, axis=-1, keepdims=True) - ops.cumsum(before, axis=-1) + before
    return to_start + ops.cumsum(after, axis=-1)


@keras.saving.register_keras_serializable(package="absa_tf")
class AspectPositionEmbedding(ExplicitlyMasked):
    """A learned vector for each distance from the aspect: `p_i = E[min(l_i, max_distance)]`.

    Du et al. 2019, section 3.1; Zhao et al. 2020, eq. 4.

    Args:
        output_dim: Size of a position vector.
        max_distance: Words further away share the last vector.
        initializer: Initializer of the table.

    Call arguments:
        aspect_mask: `(batch, words)`, true at the aspect's words.
        mask: `(batch, words)`, true at real words.

    Returns:
        `(batch, words, output_dim)`, zero at padding.

    >>> aspect_mask = keras.ops.array([[False, True, True, False, False]])
    >>> tuple(AspectPositionEmbedding(8)(aspect_mask).shape)
    (1, 5, 8)
    """

    def __init__(
        self, output_dim: int, max_distance: int = 50, initializer: Any = "uniform", **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.output_dim = at_least_one("output_dim", output_dim)
        self.max_distance = at_least_one("max_distance", max_distance)
        self.initializer = keras.initializers.get(initializer)

    def build(self, aspect_mask_shape: Shape) -> None:
        shape = (self.max_distance + 1, self.output_dim)
        self.embeddings = self.add_weight(shape, self.initializer, name="embeddings")

    def call(self, aspect_mask: Tensor, mask: Tensor | None = None) -> Tensor:
        distance = ops.minimum(aspect_distance(zero_padding(aspect_mask, mask)), self.max_distance)
        return zero_padding(ops.take(self.embeddings, distance, axis=0), mask)

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {
            "output_dim": self.output_dim,
            "max_distance": self.max_distance,
            "initializer": keras.initializers.serialize(self.initializer),
        }
