"""Where and when complaints are commoner than chance explains."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from absa_tf.reporting.counting.scale import COMPLAINTS
from absa_tf.reporting.counting.tallies import Tallies

FALSE_ALARM_RATE = 0.05
TESTED_SUBJECTS = 20
_FEWEST_COMPLAINTS = 3
_Z = 1.96


class Share(NamedTuple):
    """Some reviews, out of a number of them."""

    part: int
    whole: int

    @property
    def rate(self) -> float:
        return self.part / self.whole if self.whole else 0.0

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's, at 95%."""
        part, whole = self
        middle = part + _Z**2 / 2
        reach = _Z * math.sqrt(part * (1 - self.rate) + _Z**2 / 4)
        return max(middle - reach, 0) / (whole + _Z**2), min((middle + reach) / (whole + _Z**2), 1)


class Change(NamedTuple):
    """A share of complaining reviews that is higher than its `baseline`.

    With `since`, the baseline is the same reviews' share before that period; without, the other
    groups'. An empty `subject` means any complaint, and an empty `field` all reviews.
    """

    subject: str
    field: str
    group: str
    since: str
    share: Share
    baseline: Share
    p_value: float = 1.0


def find_changes(tallies: Tallies) -> list[Change]:
    """The surest first. Fisher's exact test, with Bonferroni's correction for every comparison."""
    ranked = [name for name, _ in tallies.within("side", tallies.subject)[COMPLAINTS,]]
    subjects = ["", *[name for name in ranked if name not in tallies.catch_alls][:TESTED_SUBJECTS]]
    families = [_between_groups(tallies, field, subjects) for field in tallies.groups]
    if tallies.timeline:
        periods = tallies.timeline.names
        families += [_over_time(tallies, key, subjects, periods) for key in ["", *tallies.groups]]
    tested = [
        change
        for candidates, comparisons in families
        for change in _with_p_values(candidates, comparisons * len(families))
    ]
    found = [change for change in tested if change.p_value < FALSE_ALARM_RATE]
    return sorted(found, key=lambda change: change.p_value)


def _complaints(
    tallies: Tallies, subjects: Sequence[str], *fields: str
) -> Iterator[tuple[str, tuple[str, ...], int]]:
    """Each subject, values of `fields` and number of reviews that complain."""
    for key, count in tallies.count("side", *fields).items():
        if key[0] == COMPLAINTS:
            yield "", key[1:], count.reviews
    for key, count in tallies.count("side", tallies.subject, *fields).items():
        if key[0] == COMPLAINTS and key[1] in subjects:
            yield key[1], key[2:], count.reviews


def _between_groups(tallies: Tallies, field: str, subjects: list[str]) -> tuple[list[Change], int]:
    sizes = tallies.sizes(field)
    totals = {subject: count for subject, _, count in _complaints(tallies, subjects)}
    candidates = []
    for subject, group, count in _complaints(tallies, subjects, field):
        rest = Share(totals[subject] - count, len(tallies.reviews) - sizes[group])
        candidates.append(Change(subject, field, group[0], "", Share(count, sizes[group]), rest))
    return candidates, len(subjects) * sum(size >= _FEWEST_COMPLAINTS for size in sizes.values())


def _over_time(
    tallies: Tallies, field: str, subjects: list[str], periods: list[str]
) -> tuple[list[Change], int]:
    """For each subject and group, the period from which its share rose most clearly."""
    fields = [field, "period"] if field else ["period"]
    sizes = tallies.sizes(*fields)
    series: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    for subject, (*group, period), count in _complaints(tallies, subjects, *fields):
        series[subject, *group][period] = count * bool(period)
    candidates, comparisons = [], 0
    for (subject, *group), counts in series.items():
        filled = [period for period in periods if sizes[*group, period]]
        if counts.total() < _FEWEST_COMPLAINTS or len(filled) < 2:
            continue
        running = np.cumsum([(counts[period], sizes[*group, period]) for period in filled], axis=0)
        before, after = running[:-1].T, (running[-1] - running[:-1]).T
        rise = after[0] / after[1] - before[0] / before[1]
        at = int(np.argmax(rise / np.sqrt(1 / after[1] + 1 / before[1])))
        shares = Share(*after[:, at].tolist()), Share(*before[:, at].tolist())
        candidates.append(Change(subject, field, "".join(group), filled[at + 1], *shares))
        comparisons += len(filled) - 1
    return candidates, comparisons


def _with_p_values(candidates: list[Change], comparisons: int) -> list[Change]:
    higher = [
        one
        for one in candidates
        if one.share.part >= _FEWEST_COMPLAINTS and one.share.rate > one.baseline.rate
    ]
    if not higher:
        return []
    from scipy.stats import hypergeom  # Slow to import.

    part, whole, other_part, other_whole = np.transpose(
        [one.share + one.baseline for one in higher]
    )
    chances = hypergeom.sf(part - 1, whole + other_whole, part + other_part, whole) * comparisons
    return [one._replace(p_value=p) for one, p in zip(higher, chances.tolist(), strict=True)]
