"""Which epoch a training keeps, and when it stops, by the dev scores of its history."""

from collections.abc import Sequence
from typing import Any

from absa_tf.config import TrainConfig

Epoch = dict[str, Any]


def best_epoch(history: Sequence[Epoch], options: TrainConfig) -> Epoch:
    """The one with the best dev score; of equals, the last, which has trained longest.

    If the training was paused before `choose_after`, its early epochs are the candidates.
    """
    candidates = _late_enough(history, options) or history
    return max(reversed(candidates), key=lambda epoch: epoch["dev_score"])


def has_stalled(history: Sequence[Epoch], options: TrainConfig) -> bool:
    scores = [epoch["dev_score"] for epoch in _late_enough(history, options)]
    return bool(scores) and len(scores) - 1 - scores.index(max(scores)) >= options.patience


def _late_enough(history: Sequence[Epoch], options: TrainConfig) -> list[Epoch]:
    return [epoch for epoch in history if epoch["epoch"] / options.epochs >= options.choose_after]
