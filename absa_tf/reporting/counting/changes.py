"""Where and when complaints are commoner than chance explains."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from absa_tf.reporting.counting.periods import UNITS
from absa_tf.reporting.counting.scale import COMPLAINTS
from absa_tf.reporting.counting.series import Series, Stretch, log_likelihood
from absa_tf.reporting.counting.shares import Share
from absa_tf.reporting.counting.tallies import Tallies

FALSE_ALARM_RATE = 0.05
TESTED_SUBJECTS = 20
_FEWEST_COMPLAINTS = 3


class Change(NamedTuple):
    """A share of complaining reviews that is higher than its `baseline`.

    With a `stretch`, the baseline is the share at all other times; without, the other groups'.
    An empty `subject` means any complaint, and an empty `field` all reviews.
    """

    subject: str
    field: str
    group: str
    stretch: Stretch | None
    share: Share
    baseline: Share
    p_value: float = 1.0


class _Family(NamedTuple):
    """The `candidates` are the most striking of this many `comparisons`."""

    candidates: list[Change]
    comparisons: int


def find_changes(tallies: Tallies) -> list[Change]:
    """The surest first. Fisher's exact test, with Bonferroni's correction for every comparison."""
    ranked = [name for name, _ in tallies.within("side", tallies.subject)[COMPLAINTS,]]
    names = [name for name in ranked if name not in tallies.catch_alls][:TESTED_SUBJECTS]
    columns = [tallies.having(COMPLAINTS), *(tallies.having(COMPLAINTS, [one]) for one in names)]
    subjects, complains = ["", *names], np.stack(columns, axis=1)  # (reviews, subjects)
    families = [_between_groups(tallies, key, subjects, complains) for key in tallies.groups]
    if tallies.timeline:
        for key in ["", *tallies.groups]:
            families += _over_time(tallies, key, subjects, complains, tallies.timeline.unit)
    tested = [
        change
        for candidates, comparisons in families
        for change in _with_p_values(candidates, comparisons * len(families))
    ]
    # A rise and a spike of one subject in one group are two readings of the same reviews.
    surest: dict[tuple[str, str, str, bool], Change] = {}
    for one in sorted(tested, key=_evidence, reverse=True):
        if one.p_value < FALSE_ALARM_RATE:
            surest.setdefault((one.subject, one.field, one.group, bool(one.stretch)), one)
    return sorted(surest.values(), key=lambda change: change.p_value)


def _members(tallies: Tallies, field: str, reviews: Sequence[int]) -> dict[str, list[int]]:
    members = defaultdict(list)
    for at in reviews:
        members[tallies.review_fields[field][at] if field else ""].append(at)
    return {group: own for group, own in members.items() if len(own) >= _FEWEST_COMPLAINTS}


def _between_groups(
    tallies: Tallies, field: str, subjects: list[str], complains: np.ndarray
) -> _Family:
    members, totals = _members(tallies, field, range(len(complains))), complains.sum(0).tolist()
    candidates = []
    for group, own in members.items():
        counts = complains[own].sum(0).tolist()
        for subject, count, total in zip(subjects, counts, totals, strict=True):
            rest = Share(total - count, len(complains) - len(own))
            candidates.append(Change(subject, field, group, None, Share(count, len(own)), rest))
    return _Family(candidates, len(candidates))


def _over_time(
    tallies: Tallies, field: str, subjects: list[str], complains: np.ndarray, chart_unit: str
) -> list[_Family]:
    """For each subject and group, the clearest lasting rise, and the clearest spike that passed."""
    days = {
        at: day for at, day in enumerate(tallies.dates.days) if day and tallies.dates.periods[at]
    }
    # A bad week would vanish in a chart of quarters, so spikes are sought in finer units too.
    units = list(UNITS)[: list(UNITS).index(chart_unit) + 1]
    names = {unit: {day: UNITS[unit](day) for day in set(days.values())} for unit in units}
    candidates: dict[str, list[Change]] = {"rise": [], "spike": []}
    comparisons = dict.fromkeys(candidates, 0)
    for group, own in _members(tallies, field, sorted(days, key=days.__getitem__)).items():
        tested = np.flatnonzero(complains[own].sum(0) >= _FEWEST_COMPLAINTS)
        for unit in units if len(tested) else ():
            series = Series(unit, [days[at] for at in own], names[unit], complains[own])
            searches = {"spike": series.passing()}
            searches |= {"rise": series.lasting()} if unit == chart_unit else {}
            for kind, windows in searches.items():
                comparisons[kind] += len(windows) * len(tested)
                for column, best in series.clearest(windows, tested):
                    candidates[kind].append(Change(subjects[column], field, group, *best))
    return [_Family(candidates[kind], comparisons[kind]) for kind in candidates]


def _evidence(change: Change) -> float:
    return float(log_likelihood(*change.share) + log_likelihood(*change.baseline))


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
