"""Scoring a model on labelled examples, through the same `predict` that users call."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from absa_tf.errors import InputError
from absa_tf.records import Analyzer, AspectPrediction, Example
from absa_tf.scoring.metrics import score_polarity, score_sets


@dataclass(frozen=True)
class Evaluation:
    """`metrics`, and behind them a row for each scored aspect."""

    metrics: dict[str, Any]
    example: np.ndarray
    """The index of the aspect's example."""
    truth: np.ndarray
    probabilities: np.ndarray
    answers: list[AspectPrediction]

    @property
    def predicted(self) -> np.ndarray:
        return self.probabilities.argmax(axis=1)


def evaluate(model: Analyzer, examples: Sequence[Example], extraction: bool = True) -> Evaluation:
    """Polarity on the marked spans and, if the model extracts, how well it finds them."""
    labels = model.labels
    scored = [[aspect for aspect in example.aspects if aspect.is_scored] for example in examples]
    spans = [[(aspect.start, aspect.end) for aspect in aspects] for aspects in scored]
    predictions = model.predict([example.text for example in examples], spans)
    if failures := [f"{one.text[:60]!r}: {one.error}" for one in predictions if one.error]:
        raise InputError(
            "some aspects cannot be scored; correct their spans:\n" + "\n".join(failures)
        )

    answers = [answer for prediction in predictions for answer in prediction.aspects]
    example = np.repeat(np.arange(len(scored)), [len(aspects) for aspects in scored])
    truth = np.array([labels.index(str(one.polarity)) for aspects in scored for one in aspects])
    probabilities = np.array([list(answer.scores.values()) for answer in answers])
    is_mixed = np.array([len({one.polarity for one in aspects}) > 1 for aspects in scored])
    metrics = score_polarity(labels, truth, probabilities, is_mixed[example])
    if extraction and model.extracts:
        metrics |= _score_extraction(model, examples)
    return Evaluation(metrics, example, truth, probabilities, answers)


def explain_mistakes(
    model: Analyzer, examples: Sequence[Example], evaluation: Evaluation, limit: int = 30
) -> list[tuple[str, str, AspectPrediction]]:
    """The most confident wrong answers: each text, true label and answer with word weights."""
    wrong = np.flatnonzero(evaluation.predicted != evaluation.truth)
    rows = sorted(wrong, key=lambda row: -evaluation.answers[row].confidence)[:limit]
    texts = [examples[evaluation.example[row]].text for row in rows]
    spans = [[(evaluation.answers[row].start, evaluation.answers[row].end)] for row in rows]
    return [
        (prediction.text, model.labels[evaluation.truth[row]], prediction.aspects[0])
        for row, prediction in zip(rows, model.predict(texts, spans, explain=True), strict=True)
    ]


def _score_extraction(model: Analyzer, examples: Sequence[Example]) -> dict[str, Any]:
    predictions = model.predict([example.text for example in examples])
    marked = [(row, one) for row, example in enumerate(examples) for one in example.aspects]
    found = [(row, one) for row, answer in enumerate(predictions) for one in answer.aspects]
    true = {(row, one.start, one.end, one.polarity) for row, one in marked if one.is_scored}
    predicted = {(row, one.start, one.end, one.polarity) for row, one in found}
    true_spans = {(row, one.start, one.end) for row, one in marked}
    # A span with no usable polarity, such as a conflict, can be neither right nor wrong end to end.
    unscored = true_spans - {each[:3] for each in true}
    return {
        "extraction": score_sets(true_spans, {each[:3] for each in predicted}),
        "end_to_end": score_sets(true, {each for each in predicted if each[:3] not in unscored}),
    }
