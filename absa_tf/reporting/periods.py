"""Dates as reviews carry them, and the days, weeks, months or years that a chart shows."""

import re
from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, date, datetime, timedelta
from typing import NamedTuple

MAX_PERIODS = 36

_DATE_NAME = re.compile(
    r"(review ?|unix ?review ?)?(date|time|date ?time|timestamp)|(created|posted|published)( ?at)?"
)
_UNITS: dict[str, Callable[[date], str]] = {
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


def find_date_column(columns: Iterable[str]) -> str | None:
    """The first column with a usual name for a date."""
    return next(
        (name for name in columns if _DATE_NAME.fullmatch(name.lower().replace("_", " ").strip())),
        None,
    )


def parse_day(cell: str, date_format: str | None = None) -> date | None:
    """Read `date_format`, or else ISO 8601 or Unix time. 01/02/2024 is never guessed at."""
    try:
        if date_format:
            return datetime.strptime(cell, date_format).date()
        if re.fullmatch(r"\d{9,10}(\.\d+)?|\d{12,13}", cell):
            seconds = float(cell) / (1000 if float(cell) >= 1e11 else 1)
            return datetime.fromtimestamp(seconds, UTC).date()
        is_month = re.fullmatch(r"\d{4}-\d\d", cell)
        return datetime.fromisoformat(f"{cell}-01" if is_month else cell.replace("/", "-")).date()
    except ValueError:
        return None


def split_into_periods(days: Sequence[date]) -> Timeline:
    """In the finest unit that fits a chart. `days` has one for each review."""
    kept = _without_strays(sorted(days))
    first, last = kept[0], kept[-1]
    if last.year - first.year < MAX_PERIODS:
        calendar = [first + timedelta(offset) for offset in range((last - first).days + 1)]
    else:  # The years in between, if empty, would fill the chart.
        calendar = kept
    unit = next(
        (unit for unit, name in _UNITS.items() if len(set(map(name, calendar))) <= MAX_PERIODS),
        "year",
    )
    periods = {day: _UNITS[unit](day) for day in calendar}
    names = list(dict.fromkeys(periods.values()))
    return Timeline(unit, names, periods, first, last, strays=len(days) - len(kept))


def _without_strays(days: list[date]) -> list[date]:
    """Drop the few days that lie further from the rest than the rest is long."""
    for share, least in _STRAYS:
        few = max(int(share * len(days)), 1)
        if len(days) > 2 * few + 1:
            first, last = days[few], days[-1 - few]
            reach = max((last - first).days, least)
            days = [day for day in days if max((first - day).days, (day - last).days) <= reach]
    return days
