"""What a model's labels mean to a reader: their order, their look, and what counts as praise."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import cycle
from typing import NamedTuple, TypeAlias

from absa_tf.data.labels import normalize_label

Split: TypeAlias = Counter[str]
"""Mentions for each label."""

_SIGNS = {"negative": -1, "neutral": 0, "positive": 1}
_STRENGTHS = {"slightly": 1, "somewhat": 1, "": 2, "strongly": 3, "very": 3}
_LOOKS = {
    2: ("best", "▲▲"),
    1: ("good", "▲"),
    0: ("even", "●"),
    -1: ("bad", "▼"),
    -2: ("worst", "▼▼"),
}
_OTHER_LOOKS = [(f"other{index}", symbol) for index, symbol in enumerate("■◆✚★○◇")]
_ENOUGH_MENTIONS = 5
_CAUTION = 10


class Label(NamedTuple):
    name: str
    style: str
    symbol: str
    tone: int | None


@dataclass(frozen=True)
class Ranking:
    """A top list: the aspects where the `favoured` labels most outweigh the `opposed`."""

    title: str
    verdict: str
    look: Label
    favoured: tuple[str, ...]
    opposed: tuple[str, ...]
    opposed_weight: float = 1.0

    def count(self, split: Split) -> int:
        return sum(split[name] for name in self.favoured)

    def top(self, splits: Mapping[str, Split], count: int) -> list[str]:
        """Order by margin over the root of the mentions, so that 80 of 100 beats 2 of 2."""
        most = max((split.total() for split in splits.values()), default=0)
        enough = min(_ENOUGH_MENTIONS, most / 3)
        strengths = {
            name: self._margin(split) / math.sqrt(split.total() + _CAUTION)
            for name, split in splits.items()
            if split.total() >= enough and self._margin(split) > 0
        }
        return sorted(strengths, key=lambda name: (-strengths[name], name))[:count]

    def _margin(self, split: Split) -> float:
        return self.count(split) - self.opposed_weight * sum(split[name] for name in self.opposed)


def describe_labels(names: Iterable[str]) -> list[Label]:
    """From best to worst, then the labels that are no sentiment, in the order given."""
    tones = {name: _tone(name) for name in names}
    known = {name: tone for name, tone in tones.items() if tone is not None}
    labels = []
    for name, tone in sorted(known.items(), key=lambda item: -item[1]):
        sign = (tone > 0) - (tone < 0)
        has_milder = any(0 < other * sign < abs(tone) for other in known.values())
        labels.append(Label(name, *_LOOKS[sign * (1 + has_milder)], tone))
    others = zip((name for name in tones if name not in known), cycle(_OTHER_LOOKS))
    return labels + [Label(name, *look, None) for name, look in others]


def _tone(name: str) -> int | None:
    degree, _, sentiment = normalize_label(name).rpartition(" ")
    if degree in _STRENGTHS and sentiment in _SIGNS:
        return _STRENGTHS[degree] * _SIGNS[sentiment]
    return None


def rankings(labels: list[Label]) -> list[Ranking]:
    """Praise and criticism, or one list for each label when the labels are not sentiments."""
    good = tuple(label.name for label in labels if (label.tone or 0) > 0)
    bad = tuple(label.name for label in labels if (label.tone or 0) < 0)
    if good or bad or all(label.tone == 0 for label in labels):
        return [
            Ranking("Most praised", "positive", Label("", *_LOOKS[1], 1), good, bad),
            Ranking("Most criticised", "negative", Label("", *_LOOKS[-1], -1), bad, good),
        ]
    return [
        Ranking(
            f"Most often “{label.name}”",
            label.name,
            label,
            favoured=(label.name,),
            opposed=tuple(other.name for other in labels if other != label),
            opposed_weight=1 / max(len(labels) - 1, 1),
        )
        for label in labels[: len(_OTHER_LOOKS)]
    ]
