"""Timing rivals in turns, so that a noisy machine slows them alike."""

import statistics
import time
from collections.abc import Callable, Mapping
from typing import NamedTuple

_SETTLE_SECONDS = 0.3  # Thread pools spin for a while after their work.


class Row(NamedTuple):
    work: str
    ours: str
    peer: str = ""
    ratio: str = ""


def in_turns(jobs: Mapping[str, Callable[[], object]], rounds: int) -> dict[str, list[float]]:
    """Each job's seconds in each round, after one round of warming up."""
    seconds: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(rounds + 1):
        for name, job in jobs.items():
            time.sleep(_SETTLE_SECONDS)
            start = time.perf_counter()
            job()
            seconds[name].append(time.perf_counter() - start)
    return {name: times[1:] for name, times in seconds.items()}


def ratio(above: list[float], below: list[float], scale: float = 1.0) -> str:
    """The median of the rounds' ratios, with their range."""
    ratios = [scale * top / bottom for top, bottom in zip(above, below, strict=True)]
    return f"{statistics.median(ratios):.2f}× ({min(ratios):.2f}-{max(ratios):.2f})"


def rate(count: float, seconds: list[float], unit: str) -> str:
    return f"{count / statistics.median(seconds):,.0f} {unit}/s"
