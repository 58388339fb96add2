"""The two periods of `--compare`."""

import re
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from absa_tf.errors import InputError

# The year comes first, so that the order of day and month is never a guess.
_PERIOD = re.compile(r"\d{4}([- ]?Q[1-4]|-\d\d?(-\d\d?)?)?", re.IGNORECASE)
_FORMS = "2024, 2024-Q1, 2024-03, 2024-03-31, or a range such as 2024-01..2024-06"


class Period(NamedTuple):
    name: str
    first: date
    last: date


def read_periods(typed: Sequence[str]) -> tuple[Period, Period]:
    if isinstance(typed, str) or len(typed) != 2:
        raise InputError(f"--compare takes two periods, each like {_FORMS}")
    one, other = (_period(str(name).strip()) for name in typed)
    if one.first <= other.last and other.first <= one.last:
        raise InputError(f"--compare: {one.name} and {other.name} overlap; choose two that do not")
    return one, other


def _period(name: str) -> Period:
    import pandas  # Slow to import.

    ends = name.split("..")
    try:
        if len(ends) <= 2 and all(map(_PERIOD.fullmatch, ends)):
            start, end = (pandas.Period(one.replace(" ", "")) for one in (ends[0], ends[-1]))
            if start.start_time <= end.end_time:
                return Period(name, start.start_time.date(), end.end_time.date())
    except ValueError:
        pass
    raise InputError(f"--compare: {name!r} is no period; write {_FORMS}")
