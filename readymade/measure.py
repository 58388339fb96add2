"""Scores on feedback from sources that no model was trained on, with intervals."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from absa_tf.records import Example, Prediction
from absa_tf.scoring import Evaluation
from absa_tf.scoring.opinions import opinion_counts, touch
from readymade.labels import DATA, read_labels

_RESAMPLES = 1_000


def feedback(part: str) -> dict[str, list[Example]]:
    """By source."""
    return {path.stem: _part(path, part) for path in sorted(DATA.glob("measure/*.jsonl"))}


def _part(path: Path, part: str) -> list[Example]:
    """Every third row is for dev, and the others for test."""
    return [one for row, one in enumerate(read_labels(path)) if (row % 3 == 0) == (part == "dev")]


def score_feedback(model: Any, part: str) -> dict[str, Any]:
    sources = feedback(part)
    counts = {name: text_counts(model, examples) for name, examples in sources.items()}
    groups = {
        kind: [
            one
            for name in counts
            if name.startswith("written-") == is_written
            for one in counts[name]
        ]
        for kind, is_written in (("real", False), ("written", True))
    }
    by_source = {name: summary(some)["f1"][0] for name, some in counts.items()}
    return {kind: summary(some) for kind, some in groups.items()} | {"sources": by_source}


def text_counts(model: Any, examples: Sequence[Example]) -> list[dict[str, tuple]]:
    return list(map(opinion_counts, examples, Evaluation(model, examples).found))


def summary(counts: Sequence[dict[str, tuple]]) -> dict[str, Any]:
    """Each figure with the ends of its 95% interval, from resampling the texts."""
    draws = np.random.default_rng(0).integers(len(counts), size=(_RESAMPLES, len(counts)))
    samples = np.vstack([np.arange(len(counts)), draws])

    def totals(name: str) -> np.ndarray:
        return np.array([one[name] for one in counts])[samples].sum(1).T

    def share(part: np.ndarray, whole: np.ndarray) -> list[float]:
        values = part / np.maximum(whole, 1)
        return np.round([values[0], *np.percentile(values[1:], [2.5, 97.5])], 4).tolist()

    figures: dict[str, Any] = {"texts": len(counts)}
    for name, key in (("opinions", "f1"), ("requests", "requests f1")):
        right, marked, found = totals(name)
        figures[key] = share(2 * right, marked + found)
    for name in ("complaints", "praise"):
        right, marked, found = totals(name)
        figures |= {f"{name} found": share(right, marked), f"{name} right": share(right, found)}
    return figures


def score_typed(model: Any, part: str) -> dict[str, float]:
    """For each kind of typed text, the share of cases that are wholly right."""
    shares = {}
    for path in sorted(DATA.glob("typed/*.jsonl")):
        cases = _part(path, part)
        right = list(map(reads_right, cases, Evaluation(model, cases).found))
        shares[path.stem] = round(float(np.mean(right)), 4)
    return shares


def reads_right(example: Example, found: Prediction) -> bool:
    """Every marked opinion is found with its side and aspect, and no other opinion is."""

    def findings(text: Any) -> list[tuple]:
        aspects = [(one.start, one.end) for one in text.aspects]
        return [
            (
                one.polarity,
                (one.start, one.end),
                None if one.aspect is None else aspects[one.aspect],
            )
            for one in text.opinions
        ]

    def agree(true: tuple, answer: tuple) -> bool:
        # An opinion that names no aspect may still be tied to a noun beside it.
        has_aspect = true[2] is None or touch(true[2], answer[2])
        return true[0] == answer[0] and touch(true[1], answer[1]) and has_aspect

    marked, answers = findings(example), findings(found)
    return all(any(agree(one, answer) for answer in answers) for one in marked) and all(
        any(agree(one, answer) for one in marked) for answer in answers
    )
