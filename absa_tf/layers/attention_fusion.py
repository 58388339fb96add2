"""ATN's attention fusion."""

from typing import Any

import keras
from keras import ops

from absa_tf.layers.arguments import one_of
from absa_tf.layers.masking import FullPrecision, Shape, Tensor, renormalize, zero_padding


@keras.saving.register_keras_serializable(package="absa_tf")
class AttentionFusion(FullPrecision):
    """Mixes a teacher's attention `α` into a model's own `β`, with a gate for each word.

    `g_i = sigmoid(W_g [α_i; β_i])`, `γ = normalize(g_i α_i + (1 - g_i) β_i)` (Zhao et al. 2020,
    eq. 15-17).

    Args:
        normalization: `"sum"` divides by the sum. `"softmax"` is eq. 17 as printed, a softmax of
            probabilities, which makes `γ` almost uniform.

    Call arguments:
        attention: `β`, `(batch, words)`.
        teacher_attention: `α`, `(batch, words)`.
        mask: `(batch, words)`, true at real words.

    Returns:
        `(batch, words)` in float32, summing to 1 over real words.

    >>> own, teacher = keras.ops.array([[1.0, 0.0]]), keras.ops.array([[0.0, 1.0]])
    >>> float(AttentionFusion()(own, teacher)[0, 0])
    0.5
    """

    def __init__(self, normalization: str = "sum", **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.normalization = one_of("normalization", normalization, ("sum", "softmax"))

    def build(self, attention_shape: Shape) -> None:
        self.gate = self.add_weight((2,), "zeros", name="gate")

    def call(
        self, attention: Tensor, teacher_attention: Tensor, mask: Tensor | None = None
    ) -> Tensor:
        own = zero_padding(ops.cast(attention, "float32"), mask)
        teacher = zero_padding(ops.cast(teacher_attention, "float32"), mask)
        gate = ops.sigmoid(self.gate[0] * teacher + self.gate[1] * own)
        return renormalize(gate * teacher + (1.0 - gate) * own, mask, self.normalization)

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"normalization": self.normalization}
