"""Polarity and extraction figures, as fractions between 0 and 1."""

from collections.abc import Mapping, Sequence, Set
from typing import Any

import numpy as np

from absa_tf.scoring.calibration import calibration_error, reliability


def score_polarity(
    labels: Sequence[str],
    truth: np.ndarray,
    probabilities: np.ndarray,
    disagrees: np.ndarray | None = None,
) -> dict[str, Any]:
    """Figures for label indices `truth`; `disagrees` marks rows whose text has mixed polarities."""
    predicted = probabilities.argmax(axis=1)
    confusion = confusion_matrix(truth, predicted, len(labels))
    bins = reliability(probabilities.max(axis=1), predicted == truth)
    disagreeing = None
    if disagrees is not None and disagrees.any():
        disagreeing = headline(
            confusion_matrix(truth[disagrees], predicted[disagrees], len(labels))
        )
    right, true, chosen = confusion.diagonal(), confusion.sum(axis=1), confusion.sum(axis=0)
    return headline(confusion) | {
        "per_class": {
            label: f1_scores(right[index], true[index], chosen[index])
            | {"support": int(true[index])}
            for index, label in enumerate(labels)
        },
        "labels": list(labels),
        "confusion": confusion.tolist(),
        "ece": calibration_error(bins),
        "reliability": bins,
        "disagreeing": disagreeing,
    }


def score_sets(true: Set[Any], predicted: Set[Any]) -> dict[str, float]:
    """Exact-match precision, recall and F1."""
    return f1_scores(len(true & predicted), len(true), len(predicted))


def confusion_matrix(truth: np.ndarray, predicted: np.ndarray, classes: int) -> np.ndarray:
    """Rows are true labels."""
    return np.bincount(truth * classes + predicted, minlength=classes**2).reshape(classes, classes)


def headline(confusion: np.ndarray) -> dict[str, Any]:
    """Count, accuracy, and macro-F1 over the labels that occur in the truth or the predictions."""
    uses = confusion.sum(axis=0) + confusion.sum(axis=1)
    return {
        "count": int(confusion.sum()),
        "accuracy": float(confusion.trace() / confusion.sum()),
        "macro_f1": float(np.mean(2 * confusion.diagonal()[uses > 0] / uses[uses > 0])),
    }


def f1_scores(right: int, true: int, predicted: int) -> dict[str, float]:
    return {
        "precision": float(right / max(predicted, 1)),
        "recall": float(right / max(true, 1)),
        "f1": float(2 * right / max(true + predicted, 1)),
    }


def figures(metrics: Mapping[str, Any]) -> dict[str, float]:
    """The figures that `train.monitor` can name."""
    found = {name: metrics[name] for name in ("accuracy", "macro_f1")}
    return found | {f"{name}_f1": one["f1"] for name, one in f1_entries(metrics).items()}


def f1_entries(metrics: Mapping[str, Any]) -> dict[str, dict[str, float]]:
    return {name: one for name, one in metrics.items() if isinstance(one, dict) and "f1" in one}
