"""What a task is: one output, with its layers, targets, loss, decoding and metrics."""

from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple, TypeAlias

import numpy as np
import tensorflow as tf

from absa_tf.config import ModelConfig, TrainConfig
from absa_tf.scoring import Evaluation
from absa_tf.tasks.passage import Batch, Passage
from absa_tf.text import Features

ASPECT = "aspect"
TensorDict: TypeAlias = dict[str, tf.Tensor]
"""Tensors by name, each with the same rows, like the columns of a table."""
SpansByKind: TypeAlias = dict[str, TensorDict]
"""For each kind of span, such as "aspect": the fields of `Spans`, and further outputs for each.

A column that is named after another kind is a link. For example, an opinion's column "aspect" holds
the index of its aspect's first word, or -1 if it has no aspect.
"""


class Encoded(NamedTuple):
    """A batch of passages after the one pass of the encoder."""

    features: Features
    words: tf.Tensor
    """`(passages, words, dim)`."""
    training: bool = False


class TargetRows(NamedTuple):
    """A task's targets: for each passage of a batch, a list of named tuples of numbers.

    A field may also be a tuple of floats of fixed length, which gives a column with two axes.
    The loss gets a column for each field, with `passage` and `weight`. The weights of the whole
    batch sum to 1, so the replicas' losses add up to one replica's however the batch divides.
    """

    rows: Sequence[Sequence[Any]]
    blank: Any
    """A valid placeholder row, with a weight of 0, for a replica whose share has no rows."""


class Task:
    """The constructor puts the task's layers on `model` as attributes, so that they are saved."""

    finds: ClassVar[str | None] = None
    """The kind of span that `decode` adds. A task with none also runs on aspects that are given."""

    def __init__(self, model: Any) -> None:
        self.model = model
        self.settings: ModelConfig = model.settings

    def prepare(self, passages: Sequence[Passage]) -> None:
        """Called once with all the training passages, before any `targets`."""

    def targets(self, batch: Batch, generator: np.random.Generator) -> dict[str, Any]:
        """By name: `TargetRows`, or a list of texts, which the loss gets as features to encode."""
        raise NotImplementedError

    def loss(
        self, encoded: Encoded, targets: dict[str, TensorDict], options: TrainConfig
    ) -> tf.Tensor:
        """A replica's share of the batch's loss."""
        raise NotImplementedError

    def decode(self, encoded: Encoded, found: SpansByKind) -> None:
        """Add a kind of span to `found`, or columns to the kinds that earlier tasks found."""
        raise NotImplementedError

    def teach(self, encoded: Encoded, found: SpansByKind) -> SpansByKind:
        """Soft targets for a student, by name, once every task has decoded into `found`.

        Each has the columns of `Spans` and `scores`, and for a pair `other_first` and `other_stop`.
        The student's `targets` finds them under the same name in each passage's `soft`.
        """
        return {}

    def score(self, evaluation: Evaluation) -> dict[str, Any]:
        """Entries of `evaluate`'s metrics. One that holds an `f1` is printed and logged."""
        return {}

    def label_axes(self) -> dict[str, int]:
        """The weights that have a slice for each polarity, by path, with that axis."""
        return {}

    def calibrate(self, dev: Evaluation) -> dict[str, float]:
        """New values for the model's temperatures, by attribute name."""
        return {}


def one_hot(label: int, classes: int) -> tuple[float, ...]:
    """A label as probabilities. `UNSCORED` gives zeros, which add nothing to the loss."""
    return tuple(float(index == label) for index in range(classes))


def cross_entropy(chances: tf.Tensor, logits: tf.Tensor) -> tf.Tensor:
    return -tf.reduce_sum(chances * tf.nn.log_softmax(logits), -1)
