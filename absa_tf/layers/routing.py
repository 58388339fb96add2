"""What the two routing layers share: their inputs, their votes and their result."""

from typing import Any, NamedTuple

from keras import ops

from absa_tf.layers.arguments import at_least_one
from absa_tf.layers.masking import FullPrecision, Tensor, zero_padding


class Routed(NamedTuple):
    """The output capsules, in float32."""

    poses: Tensor
    """`(batch, num_capsules, pose_dim)`."""
    activations: Tensor
    """`(batch, num_capsules)`, each between 0 and 1; they do not sum to 1."""
    logits: Tensor
    """`(batch, num_capsules)`; `activations = sigmoid(logits)`."""
    coupling: Tensor
    """`(batch, words, num_capsules)`: the mass that each word sent to each output capsule."""


class Routing(FullPrecision):
    """Routes in float32 whatever the policy: half precision cannot hold the variances."""

    def __init__(self, num_capsules: int, iterations: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.num_capsules = at_least_one("num_capsules", num_capsules)
        self.iterations = at_least_one("iterations", iterations)

    def call(
        self,
        poses: Tensor,
        activations: Tensor,
        mask: Tensor | None = None,
        attention: Tensor | None = None,
    ) -> Routed:
        batch, words = ops.shape(poses)[:2]
        types, pose_dim = poses.shape[2:]
        mass = zero_padding(ops.cast(activations, "float32"), mask)
        if attention is not None:
            mass = mass * ops.expand_dims(zero_padding(ops.cast(attention, "float32"), mask), -1)

        # One matrix product for each capsule type, over all words of the batch.
        by_type = ops.transpose(ops.cast(zero_padding(poses, mask), "float32"), (2, 0, 1, 3))
        votes = ops.matmul(ops.reshape(by_type, (types, batch * words, pose_dim)), self.transform())
        votes = ops.reshape(votes, (types, batch, words, self.num_capsules, pose_dim))
        votes = ops.transpose(votes, (1, 3, 2, 0, 4))

        output_poses, logits, sent = self.route(
            ops.reshape(votes, (batch, self.num_capsules, words * types, pose_dim)),
            ops.reshape(mass, (batch, 1, words * types)),
        )
        by_word = ops.sum(ops.reshape(sent, (batch, self.num_capsules, words, types)), axis=-1)
        return Routed(output_poses, ops.sigmoid(logits), logits, ops.transpose(by_word, (0, 2, 1)))

    def transform(self) -> Tensor:
        """`(types, pose_dim, num_capsules * pose_dim)`: the map from a pose to its votes."""
        raise NotImplementedError

    def route(self, votes: Tensor, mass: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Poses, logits and the mass sent `(batch, num_capsules, inputs)`.

        `votes` is `(batch, num_capsules, inputs, pose_dim)` and `mass` `(batch, 1, inputs)`.
        """
        raise NotImplementedError

    def spread_evenly(self, mass: Tensor) -> Tensor:
        return ops.tile(mass / self.num_capsules, (1, self.num_capsules, 1))

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {
            "num_capsules": self.num_capsules,
            "iterations": self.iterations,
        }


def sum_votes(weights: Tensor, votes: Tensor) -> Tensor:
    """Weigh `(batch, capsules, inputs, dim)` by `(batch, capsules, inputs)`; sum over inputs."""
    return ops.sum(votes * ops.expand_dims(weights, -1), axis=2)


def dot_votes(votes: Tensor, vectors: Tensor) -> Tensor:
    """The dot product of `(batch, capsules, inputs, dim)` with `(batch, capsules, dim)`."""
    return ops.sum(votes * ops.expand_dims(vectors, 2), axis=-1)


def share_out(scores: Tensor) -> Tensor:
    """A softmax over the output capsules, axis 1."""
    # Without `initial`, a batch with no words is an error.
    highest = ops.max(scores, axis=1, keepdims=True, initial=-1e30)
    shifted = ops.exp(scores - ops.stop_gradient(highest))
    return shifted / ops.sum(shifted, axis=1, keepdims=True)
