"""Dates as reviews carry them, and the days, weeks, months or years that a chart shows."""

import re
from collections.abc import Callable, Collection, Iterable
from datetime import UTC, date, datetime, timedelta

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


def split_into_periods(days: Collection[date]) -> tuple[str, dict[str, list[date]]]:
    """The finest unit that fits a chart, and each period's days. Quiet periods keep their place."""
    first, last = min(days), max(days)
    if last.year - first.year < MAX_PERIODS:
        calendar = [first + timedelta(offset) for offset in range((last - first).days + 1)]
    else:  # A placeholder such as 1900-01-01 must not fill the chart with empty years.
        calendar = sorted(days)
    unit = next(
        (unit for unit, name in _UNITS.items() if len(set(map(name, calendar))) <= MAX_PERIODS),
        "year",
    )
    periods: dict[str, list[date]] = {}
    for day in calendar:
        periods.setdefault(_UNITS[unit](day), []).extend([day] if day in days else [])
    return unit, periods
