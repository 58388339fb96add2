"""Adam or momentum SGD, with a rate for each weight and a running average of the weights.

Keras's optimizers clip each replica's gradients before adding them up, and make about ten passes
over each weight. This one clips the sum, and uses TensorFlow's fused kernels, which make one.
"""

import re
from collections.abc import Mapping

import tensorflow as tf

from absa_tf.config import TrainConfig

_BETA_1, _BETA_2, _EPSILON = 0.9, 0.999, 1e-8
_SCALAR = re.compile(r"head\.routing\.(beta_|log_inverse_temperature)")


class Optimizer:
    """Make it in the strategy's scope. `weights` are by attribute path."""

    def __init__(self, weights: Mapping[str, tf.Variable], config: TrainConfig) -> None:
        self.weights, self._config = dict(weights), config
        self._rates = _learning_rates(list(weights), config)
        kinds = ["momentum"] + ["velocity"] * (config.optimizer == "adam")
        kinds += ["average"] * (config.ema > 0)
        self.slots = {
            f"{kind}/{path}": tf.Variable(tf.zeros(weight.shape), trainable=False)
            for path, weight in weights.items()
            for kind in kinds
        }

    def results(self) -> dict[str, tf.Variable]:
        """The weights to score and to keep."""
        return {path: self.slots.get(f"average/{path}", one) for path, one in self.weights.items()}

    def apply(
        self, gradients: list[tf.Tensor], step: tf.Tensor, rate_scale: tf.Tensor
    ) -> tf.Tensor:
        """Take step number `step`, from 1, with a replica's gradients; returns their sum's norm."""
        gradients = [tf.convert_to_tensor(gradient) for gradient in gradients]
        gradients = tf.distribute.get_replica_context().all_reduce("SUM", gradients)
        norm = tf.linalg.global_norm(gradients)
        limit = self._config.clip_norm
        scale = limit / tf.maximum(norm, limit) if limit else None
        for (path, weight), gradient in zip(self.weights.items(), gradients, strict=True):
            if scale is not None:
                gradient *= scale
            if self._config.l2 and path.startswith("head.") and weight.shape.rank > 1:
                gradient += 2 * self._config.l2 * weight
            self._update(path, gradient, step, self._rates[path] * rate_scale)
        return norm

    def _update(self, path: str, gradient: tf.Tensor, step: tf.Tensor, rate: tf.Tensor) -> None:
        # In a replica, `handle` is that replica's copy; all copies get the same update.
        weight, momentum = self.weights[path], self.slots[f"momentum/{path}"].handle
        if self._config.optimizer == "sgd":
            tf.raw_ops.ResourceApplyKerasMomentum(
                var=weight.handle, accum=momentum, lr=rate, grad=gradient, momentum=_BETA_1
            )
        else:
            tf.raw_ops.ResourceApplyAdam(
                var=weight.handle,
                m=momentum,
                v=self.slots[f"velocity/{path}"].handle,
                beta1_power=_BETA_1**step,
                beta2_power=_BETA_2**step,
                lr=rate,
                beta1=_BETA_1,
                beta2=_BETA_2,
                epsilon=_EPSILON,
                grad=gradient,
            )
        if self._config.ema:
            # The first steps forget faster, and the very first replaces the initial zeros.
            decay = tf.minimum(self._config.ema, (step - 1) / (step + 9))
            average = self.slots[f"average/{path}"]
            tf.raw_ops.ResourceApplyGradientDescent(
                var=average.handle, alpha=1 - decay, delta=average - weight
            )


def rate_scale(progress: float, config: TrainConfig) -> float:
    """The schedule's factor when `progress`, between 0 and 1, of the training is done."""
    if progress < config.warmup:
        return progress / config.warmup
    return (1 - progress) / (1 - config.warmup) if config.schedule == "linear" else 1.0


def _learning_rates(paths: list[str], config: TrainConfig) -> dict[str, float]:
    depths = {
        path: int(block[1]) + 1 if (block := re.search(r"blocks\.(\d+)", path)) else 0
        for path in paths
        if path.startswith("encoder.transformer.")
    }
    top = max(depths.values(), default=0)
    rates = {
        path: config.learning_rate * (config.routing_rate_factor if _SCALAR.match(path) else 1)
        for path in paths
    }
    return rates | {
        path: config.encoder_learning_rate * config.layer_decay ** (top - depth)
        for path, depth in depths.items()
    }
