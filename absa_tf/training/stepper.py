"""One update of a model's weights, on any number of replicas."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import tensorflow as tf
from tensorflow.python.framework.ops import gradient_registry

from absa_tf.config import Config, TrainConfig
from absa_tf.encoders.weights import assign_weights, named_weights
from absa_tf.models.precision import dtype_policy
from absa_tf.tasks.passage import Batch
from absa_tf.training.batches import Pipeline, Shards, shard_specs
from absa_tf.training.optimizer import Optimizer
from absa_tf.training.start import Start


def total_loss(model: Any, shard: tuple, options: TrainConfig) -> tf.Tensor:
    features, targets = shard
    encoded = model.encode(features, training=True)
    pairs = zip(model.tasks, targets, strict=True)
    return tf.add_n([task.loss(encoded, own, options) for task, own in pairs])


class Stepper:
    def __init__(self, start: Start, config: Config, strategy: tf.distribute.Strategy) -> None:
        self._strategy, self._options = strategy, config.train
        with dtype_policy(config.train.precision), strategy.scope():
            self.model = start.new_model(config)
            if config.model.encoder == "transformer":
                options = config.model.transformer
                self.model.encoder.transformer.freeze(options.frozen_layers, options.rank)
                assign_weights(self.model, start.adapter)
            weights = named_weights(self.model).items()
            trainable = {path: weight.value for path, weight in weights if weight.trainable}
            self.optimizer = Optimizer(trainable, config.train)
        learned = {id(weight) for weight in self.model.weights}
        self._seeds = [one.value for one in self.model.variables if id(one) not in learned]
        self._pipeline = Pipeline(self.model.tasks, start.featurizer, strategy)
        self._step: Any = None

    def state(self) -> dict[str, tf.Variable]:
        """Everything that a step changes: weights, optimizer slots and dropout's random state."""
        numbered = {f"seed/{index}": seed for index, seed in enumerate(self._seeds)}
        return self.optimizer.weights | self.optimizer.slots | numbered

    def results(self) -> dict[str, np.ndarray]:
        """The trained weights as they are scored and saved, by path."""
        return {path: weight.numpy() for path, weight in self.optimizer.results().items()}

    def run(
        self,
        batches: Sequence[Batch],
        generator: np.random.Generator,
        first_step: int,
        rate_scales: Sequence[float],
    ) -> Iterator[float]:
        """Take a step on each batch, yielding its loss, or NaN if its gradient is not finite."""
        steps = zip(self._pipeline.shards(batches, generator), rate_scales, strict=True)
        for step, (shards, scale) in enumerate(steps, first_step):
            if self._step is None:
                signature = [shard_specs(shards), tf.TensorSpec([]), tf.TensorSpec([])]
                self._step = tf.function(self._distributed_step, signature, autograph=False)
                with _passing_custom_gradients():
                    self._step.get_concrete_function()
            yield float(self._step(shards, float(step), scale))

    def _distributed_step(self, shards: Shards, step: tf.Tensor, scale: tf.Tensor) -> tf.Tensor:
        # Replicas are numbered through all workers, and `shards` has only this worker's.
        per_replica = self._strategy.experimental_distribute_values_from_function(
            lambda context: shards[context.replica_id_in_sync_group % len(shards)]
        )
        losses = self._strategy.run(self._replica_step, (per_replica, step, scale))
        return self._strategy.reduce("SUM", losses, axis=None)

    @tf.autograph.experimental.do_not_convert
    def _replica_step(self, shard: tuple, step: tf.Tensor, scale: tf.Tensor) -> tf.Tensor:
        weights = list(self.optimizer.weights.values())
        with self._own_noise(), tf.GradientTape(watch_accessed_variables=False) as tape:
            tape.watch(weights)
            loss = total_loss(self.model, shard, self._options)
        gradients = tape.gradient(loss, weights, unconnected_gradients="zero")
        norm = self.optimizer.apply(gradients, step, scale)
        return tf.where(tf.math.is_finite(norm), loss, np.nan)

    @contextmanager
    def _own_noise(self) -> Iterator[None]:
        """Give each replica its own dropout seed for a step, or all would drop the same units."""
        replica = tf.distribute.get_replica_context().replica_id_in_sync_group
        seeds = self._seeds if self._strategy.num_replicas_in_sync > 1 else []
        shifts = [tf.cast([replica, 0], seed.dtype) for seed in seeds]
        for seed, shift in zip(seeds, shifts, strict=True):
            tf.raw_ops.AssignAddVariableOp(resource=seed.handle, value=shift)
        yield
        for seed, shift in zip(seeds, shifts, strict=True):
            tf.raw_ops.AssignSubVariableOp(resource=seed.handle, value=shift)


@contextmanager
def _passing_custom_gradients() -> Iterator[None]:
    """`tf.custom_gradient` registers a closure for good, which keeps each trial's graph alive."""
    registered = gradient_registry._registry
    earlier = set(registered)
    yield
    for name in registered.keys() - earlier:
        if name.startswith("CustomGradient-"):
            del registered[name]
