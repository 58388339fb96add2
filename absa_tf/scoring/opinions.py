"""How well found opinions, and the aspects that they judge, agree with the marked ones."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from absa_tf.records import CONFLICT, Example, OpinionPrediction, Prediction
from absa_tf.scoring.calibration import calibration_error, reliability
from absa_tf.scoring.metrics import f1_scores

Span: TypeAlias = tuple[int, int] | None


class Triplet(NamedTuple):
    aspect: Span
    opinion: Span
    polarity: str | None


def score_opinions(examples: Sequence[Example], found: Sequence[Prediction]) -> dict[str, Any]:
    """`triplet` needs both spans exactly, `opinion_overlap` a shared character in each, and both
    the polarity. `implicit_*` are the same for the opinions that have no aspect."""
    pairs = zip(examples, found, strict=True)
    texts = [(_triplets(one), _triplets(answer)) for one, answer in pairs if one.marks_opinions]
    implicit = [tuple([one for one in side if not one.aspect] for side in text) for text in texts]
    metrics: dict[str, Any] = {
        "triplet": _score(texts, Triplet.__eq__),
        "opinion_overlap": _score(texts, _overlaps),
    }
    if any(true for true, _ in implicit):
        metrics["implicit_triplet"] = _score(implicit, Triplet.__eq__)
        metrics["implicit_overlap"] = _score(implicit, _overlaps)
    return metrics | _score_requests(examples, found)


def opinion_counts(example: Example, found: Prediction) -> dict[str, tuple[int, int, int]]:
    """For one text, by figure: how many are right, marked and found. Sums of them give intervals.

    `opinions` is `opinion_overlap`. The other figures ask only that the opinion's words overlap,
    whatever its aspect: `complaints` and `praise` with that polarity, `requests` with that mark.
    """
    sides: list[Any] = [example, found]
    true, predicted = map(_triplets, sides)
    counts = {"opinions": (_matches(true, predicted, _overlaps), len(true), len(predicted))}
    kinds: dict[str, Callable[[Any], bool]] = {
        "complaints": lambda one: one.polarity == "negative",
        "praise": lambda one: one.polarity == "positive",
        "requests": lambda one: bool(one.request),
    }
    for name, is_kind in kinds.items():
        true, predicted = (
            [
                *dict.fromkeys(
                    Triplet(None, _span(one), None) for one in side.opinions if is_kind(one)
                )
            ]
            for side in sides
        )
        counts[name] = (_matches(true, predicted, _overlaps), len(true), len(predicted))
    return counts


def _score_requests(examples: Sequence[Example], found: Sequence[Prediction]) -> dict[str, Any]:
    """Only if the data marks requests and the model gives them."""
    marks = any(one.request for example in examples for one in example.opinions)
    if not (marks and any(one.request is not None for text in found for one in text.opinions)):
        return {}
    counts = [
        opinion_counts(example, answer)["requests"]
        for example, answer in zip(examples, found, strict=True)
        if example.marks_opinions and all(one.request is not None for one in example.opinions)
    ]
    return {"requests": f1_scores(*map(sum, zip(*counts, strict=True)))} if counts else {}


def score_confidence(examples: Sequence[Example], found: Sequence[Prediction]) -> dict[str, float]:
    if not (judged := judged_opinions(examples, found)):
        return {}
    confidence = np.array([one.confidence for one, _ in judged])
    is_right = np.array([one.polarity == polarity for one, polarity in judged])
    return {"opinion_ece": calibration_error(reliability(confidence, is_right))}


def score_polar_aspects(
    examples: Sequence[Example], found: Sequence[Prediction]
) -> dict[str, float]:
    """Positive and negative aspects, by a shared character and the same polarity."""
    texts = []
    for example, answer in zip(examples, found, strict=True):
        unscored = [_span(one) for one in example.aspects if not one.is_scored]
        true, predicted = (
            [
                Triplet(_span(one), None, one.polarity)
                for one in text.aspects
                if one.polarity != "neutral"
                and not any(touch(_span(one), span) for span in unscored)
            ]
            for text in (example, answer)
        )
        texts.append((true, predicted))
    return _score(texts, _overlaps)


def judged_opinions(
    examples: Sequence[Example], found: Sequence[Prediction]
) -> list[tuple[OpinionPrediction, str]]:
    """Each found opinion that shares words with a marked one, and that one's polarity."""
    judged = []
    for example, answer in zip(examples, found, strict=True):
        marked = [one for one in _triplets(example) if one.polarity != CONFLICT]
        for opinion in answer.opinions:
            if true := next((one for one in marked if touch(one.opinion, _span(opinion))), None):
                judged.append((opinion, str(true.polarity)))
    return judged


def touch(first: Span, second: Span) -> bool:
    """Whether they share a character, or are both absent."""
    if first and second:
        return first[0] < second[1] and second[0] < first[1]
    return first == second


def _span(item: Any) -> Span:
    return item.start, item.end


def _triplets(text: Example | Prediction) -> list[Triplet]:
    triplets = (
        Triplet(
            None if one.aspect is None else _span(text.aspects[one.aspect]),
            _span(one),
            one.polarity,
        )
        for one in text.opinions
        if one.start is not None
    )
    return list(dict.fromkeys(triplets))


def _overlaps(true: Triplet, found: Triplet) -> bool:
    spans = zip(true[:2], found[:2], strict=True)
    return true.polarity == found.polarity and all(touch(*pair) for pair in spans)


def _score(texts: Sequence[Any], agree: Callable[[Triplet, Triplet], bool]) -> dict[str, float]:
    right = sum(_matches(true, found, agree) for true, found in texts)
    return f1_scores(right, *(sum(len(text[side]) for text in texts) for side in (0, 1)))


def _matches(true: Sequence[Triplet], found: Sequence[Triplet], agree: Callable) -> int:
    """Each marked triplet is matched with at most one found triplet."""
    left = list(true)
    for one in found:
        if match := next((each for each in left if agree(each, one)), None):
            left.remove(match)
    return len(true) - len(left)
