"""Whether one model really beats another on the same file."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from absa_tf.scoring.evaluation import Evaluation
from absa_tf.scoring.metrics import headline

RESAMPLES = 2_000
_FIGURES = ("accuracy", "macro_f1")


def compare(evaluations: Mapping[str, Evaluation]) -> dict[str, Any]:
    """Each named evaluation's metrics, and its difference from the first."""
    baseline, *others = evaluations
    return {
        "runs": {name: evaluation.metrics for name, evaluation in evaluations.items()},
        "baseline": baseline,
        "differences": {
            name: paired_bootstrap(evaluations[baseline], evaluations[name]) for name in others
        },
    }


def paired_bootstrap(
    baseline: Evaluation, other: Evaluation, seed: int = 0
) -> dict[str, dict[str, float]]:
    """`other` minus `baseline`, with a 95% interval, for accuracy and macro-F1.

    Whole texts are resampled, since the aspects of one text are not independent.
    """
    confusions = [_confusion_by_text(evaluation) for evaluation in (baseline, other)]
    texts = len(confusions[0])

    def differences(times_drawn: np.ndarray) -> list[float]:
        first, second = (headline(np.tensordot(times_drawn, each, 1)) for each in confusions)
        return [second[figure] - first[figure] for figure in _FIGURES]

    generator = np.random.default_rng(seed)
    draws = (generator.multinomial(texts, np.full(texts, 1 / texts)) for _ in range(RESAMPLES))
    low, high = np.percentile([differences(draw) for draw in draws], [2.5, 97.5], axis=0).tolist()
    observed = differences(np.ones(texts))
    return {
        figure: {"difference": observed[index], "low": low[index], "high": high[index]}
        for index, figure in enumerate(_FIGURES)
    }


def _confusion_by_text(evaluation: Evaluation) -> np.ndarray:
    texts, text = np.unique(evaluation.example, return_inverse=True)
    classes = evaluation.probabilities.shape[1]
    confusions = np.zeros((len(texts), classes, classes))
    np.add.at(confusions, (text, evaluation.truth, evaluation.predicted), 1)
    return confusions
