"""The days, weeks, months or years that a chart shows."""

from collections.abc import Callable, Sequence
from datetime import date, timedelta
from typing import NamedTuple

MAX_PERIODS = 36

UNITS: dict[str, Callable[[date], str]] = {
    "day": date.isoformat,
    "week": lambda day: (day - timedelta(day.weekday())).isoformat(),
    "month": lambda day: day.isoformat()[:7],
    "quarter": lambda day: f"{day.year} Q{(day.month + 2) // 3}",
    "year": lambda day: str(day.year),
}
# A share of the reviews at each end, and the days by which they may lie out in any case. Many rows
# can hold a placeholder such as 1970-01-01; only a few are mistyped by a year.
_STRAYS = [(0.25, 3_650), (0.02, 31)]


class Timeline(NamedTuple):
    """`names` has every period in order, quiet ones too. `strays` are too far out to chart."""

    unit: str
    names: list[str]
    periods: dict[date, str]
    first: date
    last: date
    strays: int


def split_into_periods(days: Sequence[date]) -> Timeline:
    """In the finest unit that fits a chart. `days` has one for each review."""
    kept = _without_strays(sorted(days))
    first, last = kept[0], kept[-1]
    if last.year - first.year < MAX_PERIODS:
        calendar = [first + timedelta(offset) for offset in range((last - first).days + 1)]
    else:  # The years in between, if empty, would fill the chart.
        calendar = kept
    unit = next(
        (unit for unit, name in UNITS.items() if len(set(map(name, calendar))) <= MAX_PERIODS),
        "year",
    )
    periods = {day: UNITS[unit](day) for day in calendar}
    names = list(dict.fromkeys(periods.values()))
    return Timeline(unit, names, periods, first, last, strays=len(days) - len(kept))


def _without_strays(days: list[date]) -> list[date]:
    """Drop the few days that lie further from the rest than the rest is long.

    The newest reviews matter most, so a late day is dropped only if it has not come yet.
    """
    tomorrow = date.today() + timedelta(1)  # It has come in some time zones.
    for share, least in _STRAYS:
        few = max(int(share * len(days)), 1)
        if len(days) > 2 * few + 1:
            first, last = days[few], days[-1 - few]
            reach = max((last - first).days, least)
            days = [
                day
                for day in days
                if (first - day).days <= reach and (day <= tomorrow or (day - last).days <= reach)
            ]
    return days
