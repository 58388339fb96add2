"""Length-bucketed batches as a `tf.data` pipeline, each shared out among the replicas."""

from collections.abc import Callable, Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np
import tensorflow as tf

from absa_tf.text import Features, Featurizer, flat
from absa_tf.training.passages import Passage, Target

_BATCHES_IN_POOL = 30
_MAX_PADDED_WORDS = 16_384  # Long documents come in smaller batches.
_COLUMNS = {
    "text": tf.string,
    "passage": tf.int32,
    "first": tf.int32,
    "stop": tf.int32,
    "label": tf.int32,
    "target_weight": tf.float32,
    "word_weight": tf.float32,
    "tags": tf.int32,
    "teacher_attention": tf.float32,
}
Batch = list[Passage]


def bucket(passages: Sequence[Passage], size: int, generator: np.random.Generator) -> list[Batch]:
    """Shuffled batches of like length: sorted within pools, so that they differ by epoch."""
    shuffled = [passages[index] for index in generator.permutation(len(passages))]
    batches: list[Batch] = []
    for at in range(0, len(shuffled), size * _BATCHES_IN_POOL):
        batches.append([])
        for passage in sorted(
            shuffled[at : at + size * _BATCHES_IN_POOL], key=lambda one: len(one.tags)
        ):
            rows = len(batches[-1])
            if rows == size or (rows and (rows + 1) * len(passage.tags) > _MAX_PADDED_WORDS):
                batches.append([])
            batches[-1].append(passage)
    return [batches[index] for index in generator.permutation(len(batches))]


class Pipeline:
    """Makes each epoch's distributed dataset.

    Every target and word carries its share of the *whole* batch's mean as a weight, so the
    replicas' losses add up to one replica's however unevenly the batch divides.
    """

    def __init__(self, featurizer: Featurizer, strategy: tf.distribute.Strategy) -> None:
        self._featurizer, self._strategy = featurizer, strategy
        spec = {name: tf.TensorSpec([None], dtype) for name, dtype in _COLUMNS.items()}
        self._featurize: Callable = tf.function(self._features, [spec], autograph=False)

    def dataset(self, batches: Sequence[Batch], attention: Mapping[str, np.ndarray]) -> Any:
        """`attention` has the teacher's weights by text, or nothing if there is no teacher."""

        def for_worker(context: tf.distribute.InputContext) -> tf.data.Dataset:
            replicas = context.num_replicas_in_sync
            local = replicas // context.num_input_pipelines
            own = range(context.input_pipeline_id * local, (context.input_pipeline_id + 1) * local)
            shards = [_shard(batch, one, replicas, attention) for batch in batches for one in own]
            columns = {
                name: tf.RaggedTensor.from_row_lengths(
                    _joined([shard[name] for shard in shards], dtype),
                    [len(shard[name]) for shard in shards],
                    validate=False,
                )
                for name, dtype in _COLUMNS.items()
            }
            return tf.data.Dataset.from_tensor_slices(columns).map(self._featurize).prefetch(2)

        return self._strategy.distribute_datasets_from_function(for_worker)

    def _features(self, shard: Features) -> Features:
        features = self._featurizer.whole_texts(shard["text"])
        splits = flat.row_splits(features["word_count"])
        by_word = {
            name: flat.padded(shard[name], splits[:-1], splits[1:], 0)
            for name in ("tags", "word_weight", "teacher_attention")
        }
        return {name: shard[name] for name in _COLUMNS if name != "text"} | features | by_word


def _shard(
    batch: Batch, replica: int, replicas: int, attention: Mapping[str, np.ndarray]
) -> dict[str, Any]:
    # A replica left with no passage, or with no target, works on a stand-in that weighs nothing.
    own = batch[replica::replicas]
    passages = own or batch[:1]
    targets = [(row, *target) for row, passage in enumerate(own) for target in passage.targets]
    target_weight = 1 / sum(len(passage.targets) for passage in batch) if targets else 0.0
    word_weight = 1 / sum(len(passage.tags) for passage in batch) if own else 0.0
    rows, first, stop, label = np.array(targets or [(0, *Target(0, 1, 0))]).T
    tags = np.frombuffer(b"".join(passage.tags for passage in passages), np.uint8)
    return {
        "text": [passage.text for passage in passages],
        "passage": rows,
        "first": first,
        "stop": stop,
        "label": label,
        "target_weight": np.full(len(label), target_weight),
        "word_weight": np.full(len(tags), word_weight),
        "tags": tags,
        "teacher_attention": (
            np.concatenate([attention[one.text] for one in passages]) if attention else 0.0 * tags
        ),
    }


def _joined(parts: list[Any], dtype: tf.DType) -> tf.Tensor:
    if dtype == tf.string:
        return tf.constant(list(chain.from_iterable(parts)))
    return tf.constant(np.concatenate(parts).astype(dtype.as_numpy_dtype))
