"""What the reviews' other columns say about them: their groups, their dates and their ratings."""

import logging
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from absa_tf.data.rows.building import cell_text
from absa_tf.data.rows.columns import candidates
from absa_tf.data.rows.options import ReadOptions
from absa_tf.data.rows.ratings import read_rating
from absa_tf.data.words.terms import fold
from absa_tf.errors import InputError
from absa_tf.reporting.counting.names import unescaped
from absa_tf.reporting.counting.periods import Timeline, split_into_periods
from absa_tf.reporting.options import ReportOptions
from absa_tf.reporting.reading.dates import date_columns, read_days
from absa_tf.reporting.reading.reviews import Review

BLANK = "(blank)"
_SCALE_TOPS = (1, 5, 7, 10, 100)

logger = logging.getLogger(__name__)


class Dates(NamedTuple):
    """`days` and `periods` have one for each review. `problem` says why there is no `timeline`."""

    periods: list[str]
    days: list[date | None]
    column: str | None = None
    timeline: Timeline | None = None
    problem: str | None = None


class Ratings(NamedTuple):
    """Those of all rows, with text or without. `unreadable` counts cells that hold no number.

    `by_row` has one or None for each row, and the reviews with text come first.
    """

    column: str
    values: list[float]
    unreadable: int
    by_row: list[float | None]

    @property
    def low(self) -> float:
        """The highest rating that is a low one: 2 of 5, or 4 of 10."""
        ordered = sorted(self.values)
        usual = ordered[len(ordered) * 19 // 20]
        # A few tens among ratings out of 5 are strays, and not the scale.
        highest = usual if 1 < usual <= 5 else ordered[-1]
        return 2 * next((top for top in _SCALE_TOPS if highest <= top), highest) / 5


def cell(review: Review, column: str) -> str:
    """The value in a column, whatever the case of its name."""
    if column in review.columns:
        return cell_text(review.columns, column)
    wanted = column.strip().casefold()
    alike = (name for name in review.columns if name.strip().casefold() == wanted)
    return cell_text(review.columns, next(alike, None))


def group_names(reviews: Sequence[Review], column: str) -> list[str]:
    """Each review's group. Spellings of one name are one group, under the commonest of them."""
    cells = [cell(review, column) for review in reviews]
    tidied = {one: " ".join(unescaped(one).split()) for one in set(cells)}
    typed = [tidied[one] for one in cells]
    counts = Counter(typed)

    def merit(name: str) -> tuple[int, ...]:
        is_tidy = unicodedata.is_normalized("NFKC", name) and not name.endswith((".", ".0"))
        return counts[name], is_tidy, name not in (name.upper(), name.lower())

    best: dict[str, str] = {}
    for name in sorted(counts, key=merit, reverse=True):
        best.setdefault(_group_key(name), name)
    names = {name: best[_group_key(name)] or BLANK for name in counts}
    return [names[name] for name in typed]


def _group_key(name: str) -> str:
    spaced = re.sub(r"(?<=[^\W\d_])[-_ ]+(?=[^\W\d_])", " ", fold(name))
    return re.sub(r"(?<=\w)\.$", "", re.sub(r"^(\d+)\.0$", r"\1", spaced))


def find_dates(reviews: Sequence[Review], columns: Sequence[str], options: ReportOptions) -> Dates:
    """Dates that were asked for must be read. Others cost only the trends if they cannot be."""
    if options.date_column is None:
        cells = {name: [cell_text(one.columns, name) for one in reviews] for name in columns}
        likely = date_columns(cells, options.date_format)
    else:
        likely = [options.date_column] if options.date_column else []
    problems = []
    for column in likely if reviews else ():
        try:
            days = read_days(column, [cell(one, column) for one in reviews], options.date_format)
        except InputError as error:
            problems.append(str(error))
            continue
        timeline = split_into_periods(list(filter(None, days)))
        periods = [timeline.periods.get(day, "") if day else "" for day in days]
        return Dates(periods, days, column, timeline)
    if options.date_format and reviews and not problems:
        problems.append(f"no column has dates like {options.date_format!r}; give --date-column")
    if problems and (options.date_column or options.date_format):
        raise InputError(problems[0])
    if problems:
        logger.warning(f"no trends: {problems[0]}")
    return Dates([""] * len(reviews), [None] * len(reviews), problem=next(iter(problems), None))


def find_ratings(
    rows: Sequence[Review], columns: Sequence[str], options: ReportOptions
) -> Ratings | None:
    for column in candidates("rating", columns, ReadOptions(rating_column=options.rating_column)):
        cells = [cell(row, column) for row in rows]
        numbers = {typed: read_rating(typed) for typed in set(cells)}
        by_row = [numbers[typed] for typed in cells]
        if values := [one for one in by_row if one is not None]:
            return Ratings(column, values, sum(map(bool, cells)) - len(values), by_row)
        if options.rating_column and any(cells):
            raise InputError(
                f"{column!r} holds no ratings such as 4; choose another --rating-column"
            )
    return None
