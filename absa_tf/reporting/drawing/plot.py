"""Where the dots, labels and ticks go in the plot of how common against how costly."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from absa_tf.reporting.counting.priorities import Priority

WIDTH, HEIGHT = 480, 400
LEFT, RIGHT, TOP, BOTTOM = 46, 464, 16, 356
_LEADING_RADIUS, _RADIUS = 10, 5
_LINE_HEIGHT, _CHARACTER_WIDTH = 13, 6.7
_LABEL_CHARACTERS = 22
_MOST_DOTS = 25


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def touches(self, other: "Box") -> bool:
        is_level = self.top < other.bottom and other.top < self.bottom
        return is_level and self.left < other.right and other.left < self.right


class Label(NamedTuple):
    words: str
    x: float
    y: float
    anchor: str


class Dot(NamedTuple):
    """It has no `label` if there is no room. Its rank and its tooltip still say which it is."""

    rank: int
    priority: Priority
    x: float
    y: float
    radius: int
    label: Label | None = None


class Axis(NamedTuple):
    ticks: list[float]
    start: float
    end: float

    def place(self, value: float) -> float:
        part = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return round(self.start + part * (self.end - self.start), 1)


class Plot(NamedTuple):
    """Up is the rating lost in a review if it `shows_cost`, or else the share of complaints."""

    dots: list[Dot]
    across: Axis
    up: Axis
    shows_cost: bool
    width: int = WIDTH
    height: int = HEIGHT


def plot_priorities(priorities: Sequence[Priority], leading: int) -> Plot | None:
    """The first `leading` dots are large enough to hold their rank."""
    ranked = dict(enumerate(priorities[:_MOST_DOTS], 1))
    costs = {rank: -one.driver.effect for rank, one in ranked.items() if one.driver}
    heights = costs or {rank: one.one_sidedness for rank, one in ranked.items()}
    if len(heights) < 2:
        return None
    shares = {rank: ranked[rank].subject.share.rate for rank in heights}
    across = Axis(_ticks(list(shares.values())), LEFT, RIGHT)
    up = Axis(_ticks(list(heights.values())), BOTTOM, TOP)
    radii = {at: _LEADING_RADIUS if at <= leading else _RADIUS for at in heights}
    dots = [
        Dot(at, ranked[at], across.place(shares[at]), up.place(heights[at]), radii[at])
        for at in heights
    ]
    taken = [Box(x - radius, y - radius, x + radius, y + radius) for _, _, x, y, radius, _ in dots]
    return Plot([one._replace(label=_label(one, taken)) for one in dots], across, up, bool(costs))


def _ticks(values: list[float]) -> list[float]:
    """Round numbers that span the values and zero."""
    low, high = min(*values, 0), max(*values, 0.001)
    unit = 10 ** math.floor(math.log10((high - low) / 6))
    step = next(unit * one for one in (1, 2, 5, 10) if (high - low) / (unit * one) <= 7)
    return [at * step for at in range(math.floor(low / step), math.ceil(high / step) + 1)]


def _label(dot: Dot, taken: list[Box]) -> Label | None:
    """In the first free place around the dot, which it then takes."""
    name = dot.priority.subject.name
    words = name if len(name) <= _LABEL_CHARACTERS else name[: _LABEL_CHARACTERS - 1] + "…"
    width = _CHARACTER_WIDTH * sum(1 if one < "\u2e80" else 2 for one in words)
    beside, over = dot.radius + 3, dot.radius + _LINE_HEIGHT / 2 + 1
    places = [(beside, 0, "start"), (-beside, 0, "end"), (0, -over, "middle"), (0, over, "middle")]
    places += [(0, down, anchor) for down in (-over, over) for anchor in ("start", "end")]
    for right, down, anchor in places:
        x, y = dot.x + right, dot.y + down
        left = x - width * {"start": 0, "middle": 0.5, "end": 1}[anchor]
        box = Box(left, y - _LINE_HEIGHT / 2, left + width, y + _LINE_HEIGHT / 2)
        is_inside = (
            box.left >= LEFT and box.right <= WIDTH and box.top >= 0 and box.bottom <= BOTTOM
        )
        if is_inside and not any(map(box.touches, taken)):
            taken.append(box)
            return Label(words, round(x, 1), round(y, 1), anchor)
    return None
