"""Which subjects explain the difference between two periods."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from absa_tf.errors import InputError
from absa_tf.reporting.counting.drivers import Driver
from absa_tf.reporting.counting.scale import COMPLAINTS, PRAISE
from absa_tf.reporting.counting.shares import Z_95, Share
from absa_tf.reporting.counting.tallies import Tallies
from absa_tf.reporting.reading.compared_periods import Period

_MOST_SHIFTS = 100


class Shift(NamedTuple):
    """One subject and side in both periods. With a `driver`, the shares are of rated reviews."""

    subject: str
    side: str
    before: Share
    after: Share
    driver: Driver | None

    @property
    def growth(self) -> float:
        return self.after.rate - self.before.rate

    @property
    def contribution(self) -> float:
        """The points of the change in mean rating that it accounts for."""
        return self.driver.effect * self.growth if self.driver else 0.0

    @property
    def reach(self) -> float:
        """Half of the contribution's 95% interval, from the doubt in both shares and the effect."""
        if not self.driver:
            return 0.0
        effect_reach = (self.driver.high - self.driver.low) / 2
        return math.hypot(self.driver.effect * self._growth_reach, self.growth * effect_reach)

    @property
    def is_clear(self) -> bool:
        if self.driver:
            return abs(self.contribution) > self.reach
        return abs(self.growth) > self._growth_reach

    @property
    def _growth_reach(self) -> float:
        # Agresti and Caffo's interval, which also holds for a share of none or of all.
        padded = [Share(part + 1, whole + 2) for part, whole in (self.before, self.after)]
        return Z_95 * math.sqrt(sum(one.rate * (1 - one.rate) / one.whole for one in padded))


class Comparison(NamedTuple):
    """`reviews` and `means` are of both periods. The largest `shifts` come first."""

    periods: tuple[Period, Period]
    reviews: list[int]
    means: list[float] | None
    is_clear: bool
    shifts: list[Shift]

    @property
    def change(self) -> float:
        return self.means[1] - self.means[0] if self.means else 0.0

    @property
    def unexplained(self) -> float:
        return self.change - sum(one.contribution for one in self.shifts)


def compare(
    tallies: Tallies, periods: tuple[Period, Period], drivers: Sequence[Driver]
) -> Comparison:
    """A subject's part is its effect, from all the reviews, times the growth of its share."""
    members = [_reviews_in(tallies, period) for period in periods]
    rated = [one & ~np.isnan(tallies.rating_of) for one in members]
    ratings = [tallies.rating_of[one] for one in rated]
    means = [float(one.mean()) for one in ratings] if all(map(len, ratings)) else None
    effects: dict[tuple[str, str], Driver | None]
    if means and drivers:
        effects, counted = {(one.side, one.subject): one for one in drivers}, rated
    else:
        keys = [
            (side, name)
            for side, name in tallies.count("side", tallies.subject)
            if side in (COMPLAINTS, PRAISE) and name not in tallies.catch_alls
        ]
        effects, counted = dict.fromkeys(keys[:_MOST_SHIFTS]), members
    shifts = []
    for (side, name), driver in effects.items():
        has = tallies.having(side, [name])
        before, after = (Share(int(has[one].sum()), int(one.sum())) for one in counted)
        shifts.append(Shift(name, side, before, after, driver))
    shifts.sort(key=lambda one: (-abs(one.contribution), -abs(one.growth)))
    sizes = [int(one.sum()) for one in members]
    return Comparison(periods, sizes, means, _differ(*ratings), shifts)


def _differ(before: np.ndarray, after: np.ndarray) -> bool:
    """By Welch's test."""
    if min(len(before), len(after)) < 2:
        return False
    from scipy.stats import ttest_ind_from_stats  # Slow to import.

    moments = [
        figure for one in (before, after) for figure in (one.mean(), one.std(ddof=1), len(one))
    ]
    return bool(ttest_ind_from_stats(*moments, equal_var=False).pvalue < 0.05)


def _reviews_in(tallies: Tallies, period: Period) -> np.ndarray:
    if not tallies.timeline:
        cause = tallies.dates.problem or "no column of dates was found; name one with --date-column"
        raise InputError(f"--compare needs the reviews' dates: {cause}")
    days = tallies.dates.days
    is_inside = np.array([day is not None and period.first <= day <= period.last for day in days])
    if not is_inside.any():
        raise InputError(
            f"--compare: no review is dated in {period.name}; "
            f"choose periods from {tallies.timeline.first} to {tallies.timeline.last}"
        )
    return is_inside
