"""ATN's attention guidance."""

from typing import Any

import keras
from keras import ops

from absa_tf.layers.arguments import one_of
from absa_tf.layers.masking import TINY, FullPrecision, Tensor, renormalize, zero_padding
from absa_tf.layers.position_embedding import aspect_distance


@keras.saving.register_keras_serializable(package="absa_tf")
class AttentionGuidance(FullPrecision):
    """The loss that pulls a model's attention `β` towards a teacher's `α`, near the aspect.

    `δ = normalize(decay(l_i) α_i)`, `loss = -Σ_i δ_i log β_i` (Zhao et al. 2020, eq. 10-13).
    Weigh the result and add it to your loss; no gradient reaches the teacher.

    Args:
        normalization: `"sum"` divides by the sum. `"softmax"` is eq. 11 as printed, a softmax of
            probabilities, which makes `δ` almost uniform.
        decay: `"linear"` is `1 - l/n` for a sentence of `n` words, and 0 inside the aspect.
            `"exponential"` is eq. 10 as printed, `2^(1-l)`, which favours the aspect's own words.

    Call arguments:
        attention: `β`, `(batch, words)`.
        teacher_attention: `α`, `(batch, words)`.
        aspect_mask: `(batch, words)`, true at the aspect's words.
        mask: `(batch, words)`, true at real words.

    Returns:
        `(batch,)` in float32; 0 for a row where `δ` has no weight to give.

    >>> even = keras.ops.full((1, 4), 0.25)
    >>> aspect_mask = keras.ops.array([[True, False, False, False]])
    >>> round(float(AttentionGuidance()(even, even, aspect_mask)[0]), 3)
    1.386
    """

    def __init__(self, normalization: str = "sum", decay: str = "linear", **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.normalization = one_of("normalization", normalization, ("sum", "softmax"))
        self.decay = one_of("decay", decay, ("linear", "exponential"))

    def call(
        self,
        attention: Tensor,
        teacher_attention: Tensor,
        aspect_mask: Tensor,
        mask: Tensor | None = None,
    ) -> Tensor:
        target = ops.stop_gradient(self.target(teacher_attention, aspect_mask, mask))
        attention = ops.cast(zero_padding(attention, mask), "float32")
        return -ops.sum(target * ops.log(attention + TINY), axis=-1)

    def target(
        self, teacher_attention: Tensor, aspect_mask: Tensor, mask: Tensor | None = None
    ) -> Tensor:
        """`δ`, `(batch, words)`."""
        aspect_mask = zero_padding(aspect_mask, mask)
        distance = ops.cast(aspect_distance(aspect_mask), "float32")
        if self.decay == "exponential":
            nearness = ops.power(2.0, 1.0 - distance)
        else:
            words = ops.sum(zero_padding(ops.ones_like(distance), mask), axis=-1, keepdims=True)
            outside = 1.0 - ops.cast(aspect_mask, "float32")
            nearness = outside * ops.relu(1.0 - distance / ops.maximum(words, 1.0))
        weights = nearness * ops.cast(teacher_attention, "float32")
        return renormalize(weights, mask, self.normalization)

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"normalization": self.normalization, "decay": self.decay}
