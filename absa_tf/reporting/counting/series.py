"""Finding the stretch of time in which a share of complaints stands out most."""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

import numpy as np
from scipy.special import xlogy

from absa_tf.reporting.counting.shares import Share

_LONGEST_SPIKE = 3  # In periods.
_SPIKE_EDGE = 2.0  # Standard errors by which a spike stands above the time on each side of it.


class Stretch(NamedTuple):
    """Whole periods of one `unit`, with their reviews' first and last day.

    `until` is empty for one that runs to the newest review.
    """

    unit: str
    since: str
    until: str
    first: date
    last: date


class Series:
    """Running counts over the periods that have reviews. A window is its start and its stop."""

    def __init__(
        self, unit: str, days: list[date], names: dict[date, str], complains: np.ndarray
    ) -> None:
        self.unit, self.days, self.names = unit, days, names
        periods = np.array([names[day] for day in days])
        self.cuts = np.r_[0, np.flatnonzero(periods[1:] != periods[:-1]) + 1, len(days)]
        running = np.add.reduceat(complains, self.cuts[:-1], dtype=np.int64).cumsum(0)
        self.running = np.pad(running, ((1, 0), (0, 0)))  # (periods + 1, subjects)
        self.size = len(running)

    def lasting(self) -> np.ndarray:
        starts = np.arange(1, self.size)
        return np.c_[starts, np.full(len(starts), self.size)]

    def passing(self) -> np.ndarray:
        starts = np.arange(1, self.size)
        windows = np.vstack([np.c_[starts, starts + 1 + more] for more in range(_LONGEST_SPIKE)])
        return windows[windows[:, 1] < self.size]

    def clearest(
        self, windows: np.ndarray, columns: np.ndarray
    ) -> Iterator[tuple[int, tuple[Stretch, Share, Share]]]:
        if not (len(windows) and len(columns)):
            return
        start, stop = windows.T
        inside = self._counts(start, stop)
        before, after = self._counts(0 * start, start), self._counts(stop, 0 * stop + self.size)
        outside = before[0] + after[0], before[1] + after[1]
        is_spike = (_gap(inside, before) > _SPIKE_EDGE) & (_gap(inside, after) > _SPIKE_EDGE)
        is_rise = (after[1] == 0) & (_gap(inside, before) > 0)
        fit = np.where(
            is_spike | is_rise, log_likelihood(*inside) + log_likelihood(*outside), -np.inf
        )
        for column, at in zip(columns.tolist(), fit[:, columns].argmax(0), strict=True):
            if np.isfinite(fit[at, column]):
                share, baseline = (
                    Share(int(part[at, column]), int(whole[at, 0]))
                    for part, whole in (inside, outside)
                )
                yield column, (self._stretch(start[at], stop[at]), share, baseline)

    def _counts(self, start: np.ndarray, stop: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Complaints `(windows, subjects)`, and reviews `(windows, 1)`."""
        return self.running[stop] - self.running[start], (self.cuts[stop] - self.cuts[start])[
            :, None
        ]

    def _stretch(self, start: int, stop: int) -> Stretch:
        first, last = self.days[self.cuts[start]], self.days[self.cuts[stop] - 1]
        until = self.names[last] if stop < self.size else ""
        return Stretch(self.unit, self.names[first], until, first, last)


def _gap(one: tuple[np.ndarray, np.ndarray], other: tuple[np.ndarray, np.ndarray]) -> np.ndarray:
    """How many standard errors one share is above the other; NaN if nothing can be said."""
    (part, whole), (other_part, other_whole) = one, other
    with np.errstate(divide="ignore", invalid="ignore"):
        pooled = (part + other_part) / (whole + other_whole)
        error = np.sqrt(pooled * (1 - pooled) * (1 / whole + 1 / other_whole))
        return (part / whole - other_part / other_whole) / error


def log_likelihood(part: np.ndarray | int, whole: np.ndarray | int) -> np.ndarray:
    """Of these reviews at their own rate of complaints."""
    return xlogy(part, part) + xlogy(whole - part, whole - part) - xlogy(whole, whole)
