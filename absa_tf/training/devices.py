"""Where training runs: one device, several, or the machines that `TF_CONFIG` names."""

import functools
import hashlib
import json
import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import tensorflow as tf

from absa_tf.errors import InputError

logger = logging.getLogger(__name__)
_TF_CONFIG_EXAMPLE = (
    '{"cluster": {"worker": ["one:2222", "two:2222"]}, "task": {"type": "worker", "index": 0}}'
)
_LOST_PEER = (
    tf.errors.AbortedError,
    tf.errors.CancelledError,
    tf.errors.DeadlineExceededError,
    tf.errors.UnavailableError,
)


def default_strategy(cpu_replicas: int | None = None) -> tf.distribute.Strategy:
    """`TF_CONFIG`'s workers, every visible GPU, or the CPU, as `cpu_replicas` devices if given.

    Workers and CPU replicas must be asked for before TensorFlow runs anything.
    """
    strategy = _choose_strategy(cpu_replicas)
    if strategy is tf.distribute.get_strategy():  # The default one lists no devices.
        devices = ["GPU:0" if tf.config.list_logical_devices("GPU") else "CPU:0"]
    else:
        devices = [name.rpartition("device:")[2] for name in strategy.extended.worker_devices]
    names = ", ".join(devices)
    elsewhere = strategy.num_replicas_in_sync - len(devices)
    logger.info(f"Devices: {names}" + (f", and {elsewhere} on other workers" * (elsewhere > 0)))
    return strategy


def _choose_strategy(cpu_replicas: int | None) -> tf.distribute.Strategy:
    if os.environ.get("TF_CONFIG"):
        if cpu_replicas:
            raise InputError("a worker's CPU is one replica; drop --cpu-replicas or TF_CONFIG")
        return _join_workers()
    if cpu_replicas:
        return tf.distribute.MirroredStrategy(_split_cpu(cpu_replicas))
    if len(tf.config.list_logical_devices("GPU")) > 1:
        return tf.distribute.MirroredStrategy()
    return tf.distribute.get_strategy()


class Workers:
    """The processes that share a training: without `TF_CONFIG`, only this one.

    Every worker must make the same calls, since each waits for all of the others.
    """

    def __init__(self, strategy: tf.distribute.Strategy) -> None:
        self._strategy = strategy
        self._is_alone = not isinstance(strategy, tf.distribute.MultiWorkerMirroredStrategy)
        self.is_chief: bool = self._is_alone or strategy.extended.should_checkpoint

    def from_chief(self, value: float) -> float:
        """The chief's `value`, so that workers that round differently stop at the same epoch."""
        return self._gather(value)[0]

    def agree(self, content: Any) -> bool:
        """Whether all have the same JSON `content`."""
        digest = hashlib.sha256(json.dumps(content).encode()).digest()
        return len(set(self._gather(int.from_bytes(digest[:6])))) == 1  # Exact in a float64.

    def wait(self) -> None:
        self._gather(0.0)

    @contextmanager
    def watched(self) -> Iterator[None]:
        """Report a lost worker as one message."""
        try:
            yield
        except _LOST_PEER:
            if self._is_alone:
                raise
            raise ConnectionError(
                "lost a worker; start every worker again to resume after the last finished epoch"
            ) from None

    def _gather(self, value: float) -> list[float]:
        if self._is_alone:
            return [value]
        own = self._strategy.experimental_distribute_values_from_function(
            lambda _: tf.constant([value], tf.float64)
        )
        return self._strategy.gather(own, axis=0).numpy().tolist()


@functools.cache  # A process can join only once.
def _join_workers() -> tf.distribute.Strategy:
    try:
        described = json.loads(os.environ["TF_CONFIG"])
        cluster, task = described["cluster"], described["task"]
        address = dict(enumerate(cluster[task["type"]]))[task["index"]]
        is_sound = cluster.keys() <= {"chief", "worker"} and ":" in address
    except (ValueError, LookupError, TypeError):
        is_sound = False
    if not is_sound:
        raise InputError(
            f"TF_CONFIG must list the workers and pick one of them, as in {_TF_CONFIG_EXAMPLE}"
        )
    logger.info("Listening on %s, and waiting for the other workers.", address)
    return tf.distribute.MultiWorkerMirroredStrategy()


def _split_cpu(count: int) -> list[str]:
    cpu = tf.config.list_physical_devices("CPU")[0]
    try:
        tf.config.set_logical_device_configuration(
            cpu, [tf.config.LogicalDeviceConfiguration()] * count
        )
    except RuntimeError:
        raise InputError(
            "TensorFlow's devices are fixed once it has run; ask for CPU replicas before that"
        ) from None
    return [f"/cpu:{index}" for index in range(count)]
