"""Length-bucketed batches as tensors, each shared out among the replicas."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeAlias

import numpy as np
import tensorflow as tf

from absa_tf.tasks import TargetRows, Task
from absa_tf.tasks.passage import Batch, Passage
from absa_tf.text import Featurizer

Shards: TypeAlias = list[tuple]
"""One batch, as a shard for each replica of this process."""

_BATCHES_IN_POOL = 30
_MAX_PADDED_WORDS = 16_384  # Long documents come in smaller batches.


def bucket(passages: Sequence[Passage], size: int, generator: np.random.Generator) -> list[Batch]:
    """Batches of similar length. Only pools are sorted, so the batches differ by epoch."""
    shuffled = [passages[index] for index in generator.permutation(len(passages))]
    batches: list[Batch] = []
    for at in range(0, len(shuffled), size * _BATCHES_IN_POOL):
        batches.append([])
        for passage in sorted(
            shuffled[at : at + size * _BATCHES_IN_POOL], key=lambda one: one.words
        ):
            rows = len(batches[-1])
            if rows == size or (rows and (rows + 1) * passage.words > _MAX_PADDED_WORDS):
                batches.append([])
            batches[-1].append(passage)
    return [batches[index] for index in generator.permutation(len(batches))]


class Pipeline:
    """Turns batches into shards: a replica's features, and a dict of targets for each task.

    A `tf.data` pipeline would optimize the featurizer's graph again for each epoch's dataset.
    """

    def __init__(
        self, tasks: Sequence[Task], featurizer: Featurizer, strategy: tf.distribute.Strategy
    ) -> None:
        self._tasks, self._replica_count = tasks, strategy.num_replicas_in_sync
        self._local_replicas = strategy.experimental_local_results(
            strategy.experimental_distribute_values_from_function(
                lambda context: context.replica_id_in_sync_group
            )
        )
        self._featurize = tf.function(
            lambda rows: featurizer.whole_texts(rows[:, 0], rows[:, 1]),
            [tf.TensorSpec([None, 2], tf.string)],  # Each text with its question.
            autograph=False,
        ).get_concrete_function()

    def shards(self, batches: Sequence[Batch], generator: np.random.Generator) -> Iterator[Shards]:
        """Each batch's shards. A thread prepares the next batch while the caller uses this one."""
        targets = [[task.targets(batch, generator) for task in self._tasks] for batch in batches]
        with ThreadPoolExecutor(1) as pool:
            pending = []
            for batch, tables in zip(batches, targets, strict=True):
                pending.append(pool.submit(self._local_shards, batch, tables))
                if len(pending) > 1:
                    yield pending.pop(0).result()
            yield from (last.result() for last in pending)

    def _local_shards(self, batch: Batch, targets: list[dict[str, Any]]) -> Shards:
        shards = [
            _shard(batch, targets, slice(replica, None, self._replica_count))
            for replica in self._local_replicas
        ]
        with tf.device("CPU:0"):
            return tf.nest.map_structure(self._read, shards)

    def _read(self, column: np.ndarray) -> Any:
        tensor = tf.constant(column)
        return self._featurize(tensor) if tensor.dtype == tf.string else tensor


def shard_specs(shards: Shards) -> Shards:
    """Specs that fit any batch. Features are integers, and their width varies with the batch."""

    def spec(column: tf.Tensor) -> tf.TensorSpec:
        rest = [None if column.dtype.is_integer else size for size in column.shape[1:]]
        return tf.TensorSpec([None, *rest], column.dtype)

    return tf.nest.map_structure(spec, shards)


def _shard(batch: Batch, targets: list[dict[str, Any]], own: slice) -> tuple:
    # Every replica must run each step, so one with no passage gets a placeholder of weight 0.
    texts = np.array([(one.text, one.question) for one in batch[own] or batch[:1]], object)
    return texts, tuple(
        {name: _columns(one, own) for name, one in task.items()} for task in targets
    )


def _columns(table: TargetRows | list[str], own: slice) -> Any:
    if not isinstance(table, TargetRows):
        return np.array([(text, "") for text in table], object)
    rows = [(passage, *row) for passage, some in enumerate(table.rows[own]) for row in some]
    weight = 1 / sum(map(len, table.rows)) if rows else 0.0
    blank = {"passage": 0} | table.blank._asdict()
    rows = rows or [tuple(blank.values())]
    return {
        name: np.array(column, np.int32 if isinstance(blank[name], int) else np.float32)
        for name, column in zip(blank, zip(*rows, strict=True), strict=True)
    } | {"weight": np.full(len(rows), weight, np.float32)}
