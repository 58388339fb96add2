"""Scoring a model on labelled examples, through the same `predict` that users call."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from absa_tf.errors import InputError
from absa_tf.records import Analyzer, AspectPrediction, AspectQueries, Example, Prediction
from absa_tf.scoring.topics import score_topics


class Evaluation:
    """A model's answers on labelled examples, each kind asked for once, when a task needs it."""

    def __init__(self, model: Analyzer, examples: Sequence[Example]) -> None:
        self.model, self.examples = model, examples
        self.metrics: dict[str, Any] = {}
        self.scored = [[one for one in example.aspects if one.is_scored] for example in examples]
        self.example = np.repeat(np.arange(len(examples)), list(map(len, self.scored)))
        """For each scored aspect, as in `truth` and `answers`: the index of its example."""
        self.truth = np.array(
            [model.labels.index(str(one.polarity)) for row in self.scored for one in row]
        )

    @cached_property
    def found(self) -> list[Prediction]:
        """The predictions for the texts alone, with no aspect given."""
        return self.predict(None, opinions=True)

    @cached_property
    def answers(self) -> list[AspectPrediction]:
        spans = [[(aspect.start, aspect.end) for aspect in row] for row in self.scored]
        predictions = self.predict(spans, opinions=False)
        if failures := [f"{one.text[:60]!r}: {one.error}" for one in predictions if one.error]:
            raise InputError(
                "some aspects cannot be scored; correct their spans:\n" + "\n".join(failures)
            )
        return [answer for prediction in predictions for answer in prediction.aspects]

    @cached_property
    def probabilities(self) -> np.ndarray:
        return np.array([list(answer.scores.values()) for answer in self.answers])

    @property
    def predicted(self) -> np.ndarray:
        return self.probabilities.argmax(axis=1)

    def predict(self, spans: AspectQueries | None, opinions: bool) -> list[Prediction]:
        return _answers(self.model, self.examples, spans, opinions=opinions)


def _answers(
    model: Analyzer, examples: Sequence[Example], spans: AspectQueries | None, **options: bool
) -> list[Prediction]:
    """Every labelled text is scored, in whatever language."""
    texts = [example.text for example in examples]
    questions = [example.question for example in examples] if model.reads_questions else None
    return model.predict(texts, spans, questions=questions, check_language=False, **options)


def evaluate(model: Any, examples: Sequence[Example], extraction: bool = True) -> Evaluation:
    """The metrics of a Predictor's tasks; without `extraction`, of those that find no spans."""
    evaluation = Evaluation(model, examples)
    for task in model.tasks:
        if extraction or not task.finds:
            evaluation.metrics |= task.score(evaluation)
    if model.topics:
        evaluation.metrics |= score_topics(evaluation, model.topics)
    return evaluation


def explain_mistakes(
    model: Analyzer, examples: Sequence[Example], evaluation: Evaluation, limit: int = 30
) -> list[tuple[str, str, AspectPrediction]]:
    """The most confident wrong answers: each text, true label and answer with word weights."""
    wrong = np.flatnonzero(evaluation.predicted != evaluation.truth)
    rows = sorted(wrong, key=lambda row: -evaluation.answers[row].confidence)[:limit]
    missed = [examples[evaluation.example[row]] for row in rows]
    spans = [[(evaluation.answers[row].start, evaluation.answers[row].end)] for row in rows]
    return [
        (prediction.text, model.labels[evaluation.truth[row]], prediction.aspects[0])
        for row, prediction in zip(rows, _answers(model, missed, spans, explain=True), strict=True)
    ]
