"""IACapsNet's Algorithm 1."""

import math
from typing import Any

import keras
from keras import ops

from absa_tf.layers.masking import Shape, Tensor
from absa_tf.layers.routing import Routing, dot_votes, share_out, sum_votes

_LEAST_MASS = 1e-9


@keras.saving.register_keras_serializable(package="absa_tf")
class EMRouting(Routing):
    """Clusters the input capsules' votes into one Gaussian for each output capsule.

    Du et al. 2019, eq. 1-6 and Algorithm 1. A vote is `V_ij = M_i W_ij`, with square pose
    matrices and one `W` for each pair of input type and output capsule. With `R_ij` weighted by
    the input's activation and attention, each iteration is

        μ_j, σ²_j = mean and variance of V_ij under R_ij; σ² is raised by `variance_floor`
        a_j = sigmoid(λ (β_a - Σ_h (β_u + log σ_jh) Σ_i R_ij))
        R_ij ∝ a_j N(V_ij; μ_j, σ²_j)                          (skipped after the last)

    Args:
        num_capsules: Output capsules, such as one for each class.
        iterations: M-steps.
        inverse_temperature: `λ`, or its first value when it is learned. At the paper's 1e-3
            the activations stay near 0.5.
        learn_temperature: Whether `λ` is trained.
        variance_floor: Keeps identical votes from giving an infinite density.

    Call arguments:
        poses: `(batch, words, types, pose_dim)`; `pose_dim` is a square number.
        activations: `(batch, words, types)`.
        mask: `(batch, words)`, true at real words.
        attention: `(batch, words)`, multiplied into the activations.

    Returns:
        A `Routed`.

    >>> poses, activations = keras.ops.ones((2, 7, 4, 16)), keras.ops.ones((2, 7, 4))
    >>> tuple(EMRouting(3)(poses, activations).activations.shape)
    (2, 3)
    """

    def __init__(
        self,
        num_capsules: int,
        iterations: int = 3,
        inverse_temperature: float = 0.05,
        learn_temperature: bool = False,
        variance_floor: float = 0.1,
        **kwargs: Any,
    ) -> None:
        super().__init__(num_capsules, iterations, **kwargs)
        if inverse_temperature <= 0 or variance_floor <= 0:
            raise ValueError("`inverse_temperature` and `variance_floor` must be above 0.")
        self.inverse_temperature = inverse_temperature
        self.learn_temperature = learn_temperature
        self.variance_floor = variance_floor

    def build(self, poses_shape: Shape, activations_shape: Shape) -> None:
        types, pose_dim = poses_shape[2:]
        side = math.isqrt(pose_dim or 0)
        if side * side != pose_dim:
            raise ValueError(f"A pose is a square matrix: use a size such as 16, not {pose_dim}.")
        self.kernel = self.add_weight(
            (types, self.num_capsules, side, side),
            keras.initializers.RandomNormal(stddev=side**-0.5),
            name="kernel",
        )
        self.beta_u = self.add_weight((self.num_capsules,), "zeros", name="beta_u")
        self.beta_a = self.add_weight((self.num_capsules,), "zeros", name="beta_a")
        self.log_inverse_temperature = self.add_weight(
            (),
            keras.initializers.Constant(math.log(self.inverse_temperature)),
            trainable=self.learn_temperature,
            name="log_inverse_temperature",
        )

    def transform(self) -> Tensor:
        # M W on a flattened pose is a product with a block-diagonal matrix of copies of W.
        types, capsules, side, _ = self.kernel.shape
        by_row = ops.reshape(
            ops.transpose(self.kernel, (0, 2, 1, 3)), (types, 1, side, -1, 1, side)
        )
        blocks = by_row * ops.reshape(ops.eye(side), (1, side, 1, 1, side, 1))
        return ops.reshape(blocks, (types, side * side, capsules * side * side))

    def route(self, votes: Tensor, mass: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        # Both steps are linear in V and V², so each is one weighted sum over the votes.
        moments = ops.concatenate([votes, ops.square(votes)], axis=-1)
        sent = self.spread_evenly(mass)
        mean, variance, logits = self._maximize(moments, sent)
        for _ in range(self.iterations - 1):
            sent = mass * self._expect(moments, mean, variance, logits)
            mean, variance, logits = self._maximize(moments, sent)
        return mean, logits, sent

    def _maximize(self, moments: Tensor, sent: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        # Eq. 2's variance, Σ R (V - μ)² / Σ R, is the mean of V² less μ².
        total = ops.sum(sent, axis=-1, keepdims=True)  # (batch, capsules, 1)
        mean, mean_square = ops.split(sum_votes(sent, moments) / (total + _LEAST_MASS), 2, axis=-1)
        variance = ops.maximum(mean_square - ops.square(mean), 0.0) + self.variance_floor
        cost = ops.sum(
            (ops.expand_dims(self.beta_u, -1) + 0.5 * ops.log(variance)) * total, axis=-1
        )
        return mean, variance, ops.exp(self.log_inverse_temperature) * (self.beta_a - cost)

    def _expect(self, moments: Tensor, mean: Tensor, variance: Tensor, logits: Tensor) -> Tensor:
        # Eq. 6 is a softmax over capsules of log a + log p, and eq. 5 gives
        #     log p = -Σ_h [(V_h - μ_h)² / σ²_h + log 2πσ²_h] / 2.
        # Expanding the square separates what depends on the vote from what does not:
        #     log p = Σ_h [V_h μ_h / σ²_h - V²_h / 2σ²_h] - Σ_h [μ²_h / σ²_h + log σ²_h] / 2 + c
        #           = [V, V²] · `slopes` + `offset` + c, and the softmax cancels the constant c.
        slopes = ops.concatenate([mean / variance, -0.5 / variance], axis=-1)
        offset = -0.5 * ops.sum(ops.square(mean) / variance + ops.log(variance), axis=-1)
        prior = ops.expand_dims(ops.log_sigmoid(logits) + offset, -1)
        return share_out(dot_votes(moments, slopes) + prior)

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {
            "inverse_temperature": self.inverse_temperature,
            "learn_temperature": self.learn_temperature,
            "variance_floor": self.variance_floor,
        }
