"""The routing that IACapsNet's ablation compares with."""

from typing import Any

import keras
from keras import ops

from absa_tf.layers.masking import Shape, Tensor
from absa_tf.layers.routing import Routing, dot_votes, share_out, sum_votes

_LEAST_SQUARE = 1e-8


@keras.saving.register_keras_serializable(package="absa_tf")
class CosineRouting(Routing):
    """Routing by agreement, measured by the cosine between a vote and an output pose.

    Du et al. 2019, section 4.4, after Sabour et al. 2017. A vote is `V_ij = M_i W_ij`, with a
    full matrix for each pair of input type and output capsule. From `b = 0`, each iteration is

        s_j = Σ_i a_i softmax_j(b_ij) V_ij        (a_i includes the attention)
        activation_j = |s_j|² / (1 + |s_j|²);  pose_j = activation_j s_j / |s_j|
        b_ij += cos(V_ij, s_j)                    (skipped after the last)

    Args:
        num_capsules: Output capsules, such as one for each class.
        iterations: Times that the outputs are computed.

    Call arguments and result: as `EMRouting`, with any `pose_dim`.

    >>> poses, activations = keras.ops.ones((2, 7, 4, 16)), keras.ops.ones((2, 7, 4))
    >>> tuple(CosineRouting(3)(poses, activations).poses.shape)
    (2, 3, 16)
    """

    def __init__(self, num_capsules: int, iterations: int = 3, **kwargs: Any) -> None:
        super().__init__(num_capsules, iterations, **kwargs)

    def build(self, poses_shape: Shape, activations_shape: Shape) -> None:
        types, pose_dim = poses_shape[2:]
        initializer = keras.initializers.RandomNormal(stddev=(pose_dim or 1) ** -0.5)
        shape = (types, pose_dim, self.num_capsules, pose_dim)
        self.kernel = self.add_weight(shape, initializer, name="kernel")

    def transform(self) -> Tensor:
        return ops.reshape(self.kernel, (*self.kernel.shape[:2], -1))

    def route(self, votes: Tensor, mass: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        inverse_vote_length = ops.rsqrt(_squared_length(votes))
        agreement = 0.0
        sent = self.spread_evenly(mass)
        total = sum_votes(sent, votes)
        for _ in range(self.iterations - 1):
            agreement = agreement + dot_votes(votes, _direction(total)) * inverse_vote_length
            sent = mass * share_out(agreement)
            total = sum_votes(sent, votes)
        logits = ops.log(_squared_length(total))
        return _direction(total) * ops.expand_dims(ops.sigmoid(logits), -1), logits, sent


def _squared_length(vectors: Tensor) -> Tensor:
    return ops.sum(ops.square(vectors), axis=-1) + _LEAST_SQUARE


def _direction(vectors: Tensor) -> Tensor:
    return vectors * ops.expand_dims(ops.rsqrt(_squared_length(vectors)), -1)
