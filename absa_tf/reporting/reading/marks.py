"""Which parts of a text stand for a finding: its aspect, its opinion and its evidence."""

from collections.abc import Sequence
from typing import NamedTuple

from absa_tf.records import WordWeight

ASPECT, OPINION, BOTH = "aspect", "opinion", "both"
_SHADES = (0.25, 0.5, 0.75)


class Mark(NamedTuple):
    """`style` is `ASPECT`, `OPINION`, `BOTH` for a bare item of a list, or a shade: w1 to w3."""

    start: int
    end: int
    style: str


def marks(
    aspect: tuple[int, int], opinion: tuple[int, int] = (0, 0), words: Sequence[WordWeight] = ()
) -> list[Mark]:
    """In the order to paint them: where two overlap, the later shows."""
    shades = _shades(evidence(*aspect, words)) if words else []
    spans = [Mark(*opinion, OPINION), Mark(*aspect, ASPECT)]
    listed = [*shades, *([Mark(*aspect, BOTH)] if opinion == aspect else spans)]
    return [mark for mark in listed if mark.start < mark.end]


def _shades(weighty: Sequence[WordWeight]) -> list[Mark]:
    heaviest = max((word.weight for word in weighty), default=0)
    return [
        Mark(word.start, word.end, f"w{sum(word.weight >= step * heaviest for step in _SHADES)}")
        for word in weighty
    ]


def evidence(start: int, end: int, words: Sequence[WordWeight]) -> list[WordWeight]:
    """The words outside a span that weigh at least a quarter of the heaviest of them."""
    outside = [
        word for word in words if word.weight > 0 and (word.end <= start or word.start >= end)
    ]
    heaviest = max((word.weight for word in outside), default=0)
    return [word for word in outside if word.weight >= _SHADES[0] * heaviest]
