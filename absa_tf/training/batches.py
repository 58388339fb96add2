"""Length-bucketed batches as a `tf.data` pipeline, each shared out among the replicas."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import tensorflow as tf

from absa_tf.tasks import TargetRows, Task
from absa_tf.tasks.passage import Batch, Passage
from absa_tf.text import Featurizer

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
    """Makes each epoch's distributed dataset, of features and a dict of targets for each task."""

    def __init__(
        self, tasks: Sequence[Task], featurizer: Featurizer, strategy: tf.distribute.Strategy
    ) -> None:
        self._tasks, self._strategy = tasks, strategy
        self._featurize: Callable = tf.function(
            lambda rows: featurizer.whole_texts(rows[:, 0], rows[:, 1]),
            [tf.TensorSpec([None, 2], tf.string)],  # Each text with its question.
            autograph=False,
        )

    def dataset(self, batches: Sequence[Batch], generator: np.random.Generator) -> Any:
        targets = [[task.targets(batch, generator) for task in self._tasks] for batch in batches]

        def for_worker(context: tf.distribute.InputContext) -> tf.data.Dataset:
            replicas = context.num_replicas_in_sync
            local = replicas // context.num_input_pipelines
            own = range(context.input_pipeline_id * local, (context.input_pipeline_id + 1) * local)
            shards = [
                _shard(batch, tables, slice(replica, None, replicas))
                for batch, tables in zip(batches, targets, strict=True)
                for replica in own
            ]
            dataset = tf.data.Dataset.from_tensor_slices(tf.nest.map_structure(_ragged, *shards))
            return dataset.map(lambda *shard: tf.nest.map_structure(self._read, shard)).prefetch(2)

        return self._strategy.distribute_datasets_from_function(for_worker)

    def _read(self, column: tf.Tensor) -> Any:
        return self._featurize(column) if column.dtype == tf.string else column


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


def _ragged(*parts: np.ndarray) -> tf.RaggedTensor:
    lengths = list(map(len, parts))
    return tf.RaggedTensor.from_row_lengths(np.concatenate(parts), lengths, validate=False)
