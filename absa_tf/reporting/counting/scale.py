"""What a model's labels mean to a reader: their order, their look, and what counts as praise."""

from collections.abc import Iterable
from itertools import cycle
from typing import NamedTuple

from absa_tf.data.labelled.labels import normalize_label

COMPLAINTS = "complaints"
PRAISE = "praise"
UNSURE = "unsure"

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


class Label(NamedTuple):
    name: str
    style: str
    symbol: str
    tone: int | None


class Side(NamedTuple):
    """Labels that a report counts together, as "negative" and "very negative" are complaints."""

    name: str
    title: str
    style: str
    symbol: str
    labels: tuple[str, ...]
    is_ranked: bool = True


def describe_labels(names: Iterable[str]) -> list[Label]:
    """From best to worst, then the labels that are no sentiment, in the order given."""
    tones = {name: _tone(name) for name in names}
    known = {name: tone for name, tone in tones.items() if tone is not None}
    labels = []
    for name, tone in sorted(known.items(), key=lambda item: -item[1]):
        sign = _sign(tone)
        has_milder = any(0 < other * sign < abs(tone) for other in known.values())
        labels.append(Label(name, *_LOOKS[sign * (1 + has_milder)], tone))
    others = zip((name for name in tones if name not in known), cycle(_OTHER_LOOKS))
    return labels + [Label(name, *look, None) for name, look in others]


def _tone(name: str) -> int | None:
    degree, _, sentiment = normalize_label(name).rpartition(" ")
    if degree in _STRENGTHS and sentiment in _SIGNS:
        return _STRENGTHS[degree] * _SIGNS[sentiment]
    return None


def describe_sides(labels: list[Label], ranks_neutral: bool = False) -> list[Side]:
    """Complaints and praise, a side for each label that is no sentiment, neutral and unsure."""

    def signed(sign: int) -> tuple[str, ...]:
        toned = (label for label in labels if label.tone is not None)
        return tuple(label.name for label in toned if _sign(label.tone or 0) == sign)

    others = [
        Side(f"“{name}”", f"Most often “{name}”", style, symbol, (name,))
        for name, style, symbol, tone in labels
        if tone is None
    ]
    sentiments = [
        Side(COMPLAINTS, "Most criticised", *_LOOKS[-1], signed(-1)),
        Side(PRAISE, "Most praised", *_LOOKS[1], signed(1)),
    ]
    return [
        *(sentiments if signed(-1) or signed(1) or not others else []),
        *others,
        Side("neutral", "Most often neutral", *_LOOKS[0], signed(0), ranks_neutral),
        Side(UNSURE, "", "unsure", "?", (), is_ranked=False),
    ]


def _sign(tone: int) -> int:
    return (tone > 0) - (tone < 0)
