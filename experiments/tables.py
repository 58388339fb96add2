"""Means over seeds, and whether a difference is more than the seeds' noise."""

import math
import statistics
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from scipy.stats import t as student

from experiments.plan import Run
from experiments.results import Results, Row


class Difference(NamedTuple):
    points: float
    margin: float
    """Half of the 95% interval."""

    def __str__(self) -> str:
        return f"{self.points:+z.1f} ± {self.margin:.1f}"

    @property
    def verdict(self) -> str:
        if abs(self.points) <= self.margin:
            return "within noise"
        return "holds" if self.points > 0 else "reversed"


class Summary:
    def __init__(self, runs: Sequence[Run], results: Results) -> None:
        self.runs = runs
        self._rows: dict[str, list[Row]] = {run.name: [] for run in runs}
        self._planned: dict[str, int] = defaultdict(int)
        for run in runs:
            self._planned[run.name] += 1
            if row := results.find(run):
                self._rows[run.name].append(row)

    def names(self, group: str) -> list[str]:
        return [name for name in self._rows if name.startswith(f"{group}/")]

    def rows(self, name: str) -> list[Row]:
        return self._rows[name]

    def done(self, *names: str) -> str:
        """The runs that have a result, and how many are planned if that is more."""
        done = sum(len(self._rows[name]) for name in names)
        planned = sum(self._planned[name] for name in names)
        return str(done) if done == planned else f"{done} of {planned}"

    def values(self, name: str, metric: str = "accuracy", split: str = "test") -> list[float]:
        return [row[split][metric] for row in self._rows[name] if metric in row.get(split, {})]

    def mean(self, name: str, metric: str = "accuracy", split: str = "test") -> float | None:
        values = self.values(name, metric, split)
        return statistics.mean(values) if values else None

    def cell(self, name: str, metric: str = "accuracy", split: str = "test") -> str:
        """The mean, with the standard deviation if there are several seeds."""
        values = self.values(name, metric, split)
        if not values:
            return ""
        spread = f" ± {statistics.stdev(values):.1f}" if len(values) > 1 else ""
        return f"{statistics.mean(values):.1f}{spread}"

    def shortfall(self, figures: Mapping[str, tuple[float, float]]) -> str:
        """How far the means are below `figures` on average, in accuracy and macro-F1."""
        gaps = [
            [
                published[at] - mean
                for name, published in figures.items()
                if (mean := self.mean(name, metric)) is not None
            ]
            for at, metric in enumerate(("accuracy", "macro_f1"))
        ]
        return " / ".join(f"{statistics.mean(one):.1f}" for one in gaps if one)

    def difference(
        self, better: str, worse: str, alike: Iterable[str], metric: str = "accuracy"
    ) -> Difference | None:
        """Two seeds say little about their own spread, so it is pooled over `alike`."""
        first, second = self.values(better, metric), self.values(worse, metric)
        groups = [values for name in alike if len(values := self.values(name, metric)) > 1]
        freedom = sum(len(values) - 1 for values in groups)
        if not (first and second and freedom):
            return None
        variance = sum(statistics.variance(one) * (len(one) - 1) for one in groups) / freedom
        error = math.sqrt(variance * (1 / len(first) + 1 / len(second)))
        points = statistics.mean(first) - statistics.mean(second)
        return Difference(points, student.ppf(0.975, freedom) * error)
