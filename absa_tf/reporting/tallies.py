"""Exact counts over every review: overall, for each value of a column, and over time."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from absa_tf.errors import InputError
from absa_tf.reporting.names import aspect_names
from absa_tf.reporting.periods import find_date_column, parse_day, split_into_periods
from absa_tf.reporting.reviews import Review
from absa_tf.reporting.scale import Label, Split, describe_labels

MAX_GROUPS = 100
BLANK = "(blank)"

logger = logging.getLogger(__name__)


class Group(NamedTuple):
    """Some of the reviews, with their aspects from the most mentioned down."""

    name: str
    reviews: int
    split: Split
    aspects: dict[str, Split]


@dataclass(frozen=True)
class Summary:
    """Everything that a report counts. `names` maps each term to its aspect."""

    labels: list[Label]
    names: dict[str, str]
    whole: Group
    without_aspects: int
    errors: int
    breakdowns: dict[str, list[Group]]
    date_column: str | None
    period_unit: str | None
    periods: list[Group]

    @property
    def undated(self) -> int:
        return self.whole.reviews - sum(period.reviews for period in self.periods)

    def groups_mentioning(self, aspect: str, column: str) -> list[tuple[str, Split]]:
        groups = self.breakdowns[column]
        found = [(group.name, group.aspects[aspect]) for group in groups if aspect in group.aspects]
        return sorted(found, key=lambda pair: -pair[1].total())

    def trend(self, aspect: str) -> list[Split]:
        return [period.aspects.get(aspect, Counter()) for period in self.periods]


@dataclass(slots=True)
class _Tally:
    reviews: int = 0
    mentions: Counter[tuple[str, str]] = field(default_factory=Counter)

    def add(self, review: Review) -> None:
        self.reviews += not review.is_repeat
        self.mentions.update((aspect.term, aspect.polarity) for aspect in review.aspects)


def summarise(
    reviews: Iterable[Review],
    *,
    by: Sequence[str] = (),
    date_column: str | None = None,
    date_format: str | None = None,
    synonyms: Mapping[str, str] | None = None,
) -> Summary:
    """Count in one pass, holding no text."""
    whole = _Tally()
    values: dict[str, dict[str, _Tally]] = {column: defaultdict(_Tally) for column in by}
    days: dict[date, _Tally] = defaultdict(_Tally)
    labels: dict[str, None] = {}
    columns: dict[str, None] = {}
    without_aspects = errors = 0
    dated_by = date_column
    for review in reviews:
        whole.add(review)
        errors += bool(review.error) and not review.is_repeat
        without_aspects += not (review.aspects or review.error)
        for aspect in review.aspects:
            labels.update(dict.fromkeys([*aspect.scores, aspect.polarity]))
        if review.columns.keys() - columns.keys():
            columns.update(dict.fromkeys(review.columns))
            dated_by = dated_by or find_date_column(columns)
        for column, tallies in values.items():
            tallies[review.cell(column) or BLANK].add(review)
        if dated_by and (day := parse_day(review.cell(dated_by), date_format)):
            days[day].add(review)

    _check_columns([*by, *filter(None, [date_column])], list(columns))
    if days:
        logger.info(f"columns: date = {dated_by!r}")
    elif dated_by:
        problem = f"no date in {dated_by!r} could be read: give --date-format, such as %d/%m/%Y"
        if date_column or date_format:
            raise InputError(problem)
        logger.warning(problem)

    terms: Counter[str] = Counter()
    for (term, _), count in whole.mentions.items():
        terms[term] += count
    names = aspect_names(terms, synonyms or {})
    unit, periods = split_into_periods(days) if days else (None, {})
    return Summary(
        labels=describe_labels(labels),
        names=names,
        whole=_group("All", [whole], names),
        without_aspects=without_aspects,
        errors=errors,
        breakdowns={column: _largest(tallies, names) for column, tallies in values.items()},
        date_column=dated_by if days else None,
        period_unit=unit,
        periods=[_group(name, map(days.__getitem__, of), names) for name, of in periods.items()],
    )


def _check_columns(wanted: list[str], columns: list[str]) -> None:
    present = {column.strip().casefold() for column in columns}
    for column in wanted:
        if column.strip().casefold() not in present:
            raise InputError(
                f"the predictions have no column {column!r}; "
                f"besides the text they have: {', '.join(columns) or 'none'}"
            )


def _largest(tallies: dict[str, _Tally], names: dict[str, str]) -> list[Group]:
    ranked = sorted(tallies, key=lambda value: (-tallies[value].reviews, value))
    shown = len(ranked) if len(ranked) <= MAX_GROUPS + 1 else MAX_GROUPS
    groups = [_group(value, [tallies[value]], names) for value in ranked[:shown]]
    if rest := [tallies[value] for value in ranked[shown:]]:
        groups.append(_group(f"({len(rest):,} others)", rest, names))
    return groups


def _group(name: str, tallies: Iterable[_Tally], names: dict[str, str]) -> Group:
    reviews = 0
    split: Split = Counter()
    aspects: dict[str, Split] = defaultdict(Counter)
    for tally in tallies:
        reviews += tally.reviews
        for (term, label), count in tally.mentions.items():
            aspects[names[term]][label] += count
            split[label] += count
    ranked = sorted(aspects.items(), key=lambda item: (-item[1].total(), item[0]))
    return Group(name, reviews, split, dict(ranked))
