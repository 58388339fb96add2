"""Every mention, filed under its side, topic, aspect, phrase, period and groups, to be counted."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from absa_tf.data.rows import cell_text
from absa_tf.errors import InputError
from absa_tf.reporting.names import aspect_names, general_names, spellings
from absa_tf.reporting.options import ReportOptions
from absa_tf.reporting.periods import Timeline, find_date_column, parse_day, split_into_periods
from absa_tf.reporting.phrases import phrase_names
from absa_tf.reporting.reviews import Mention, Review
from absa_tf.reporting.scale import UNSURE, Label, Side, describe_labels, describe_sides

BLANK = "(blank)"
NO_ASPECT = "(no aspect named)"
OTHER = "other"

logger = logging.getLogger(__name__)


class Count(NamedTuple):
    reviews: int = 0
    mentions: int = 0


class Counts(dict[tuple[Any, ...], Count]):
    """From the most reviews down. What never occurs counts 0."""

    def __missing__(self, key: tuple[Any, ...]) -> Count:
        return Count()


@dataclass
class Tallies:
    """What a report counts from. A row with an error is in `reviews` only if it has a mention.

    `mention_fields` has a value for each mention under review (an index), side, label, topic,
    aspect, term and phrase. `review_fields` has one for each review under period and each key of
    `groups`, which names the `--by` columns. `subject` is the field that leads: topic or aspect.
    Its `catch_alls` say nothing in particular, so they are shown beside a ranking and not in it.
    """

    reviews: list[Review]
    failed: list[Review]
    mentions: list[Mention]
    mention_fields: dict[str, list[Any]]
    review_fields: dict[str, list[str]]
    groups: dict[str, str]
    labels: list[Label]
    sides: list[Side]
    subject: str
    catch_alls: list[str]
    date_column: str | None
    timeline: Timeline | None
    _counted: dict[tuple[str, ...], Counts] = field(default_factory=dict, repr=False)

    @property
    def ranked_sides(self) -> list[Side]:
        return [side for side in self.sides if side.is_ranked]

    @cached_property
    def phrase_sureness(self) -> dict[str, float]:
        """Each phrase's highest confidence, which settles the order of equally common ones."""
        sureness: dict[str, float] = {}
        for phrase, mention in zip(self.mention_fields["phrase"], self.mentions, strict=True):
            sureness[phrase] = max(sureness.get(phrase, 0), mention.confidence or 0)
        return sureness

    def count(self, *fields: str) -> Counts:
        """The reviews and the mentions under each combination of these fields' values."""
        if fields not in self._counted:
            keys = list(zip(*map(self.values, fields), strict=True))
            distinct = set(zip(keys, self.mention_fields["review"], strict=True))
            reviews, mentions = Counter(key for key, _ in distinct), Counter(keys)
            order = sorted(mentions, key=lambda key: (-reviews[key], -mentions[key], key))
            self._counted[fields] = Counts(
                {key: Count(reviews[key], mentions[key]) for key in order}
            )
        return self._counted[fields]

    def within(self, *fields: str) -> dict[tuple[Any, ...], list[tuple[str, Count]]]:
        """For each combination of the other fields, the last one's values, the commonest first."""
        nested = defaultdict(list)
        for key, count in self.count(*fields).items():
            if key[-1]:
                nested[key[:-1]].append((key[-1], count))
        return nested

    def sizes(self, *fields: str) -> Counter[tuple[str, ...]]:
        """How many reviews there are, with a mention or without, by periods or groups."""
        return Counter(zip(*(self.review_fields[name] for name in fields), strict=True))

    def values(self, name: str) -> Iterable[Any]:
        if name in self.mention_fields:
            return self.mention_fields[name]
        return map(self.review_fields[name].__getitem__, self.mention_fields["review"])


def tally(parts: Iterable[Review], options: ReportOptions, synonyms: Mapping[str, str]) -> Tallies:
    rows = _joined(parts)
    columns = list(dict.fromkeys(name for row in rows for name in row.columns))
    options.check_columns(columns)
    reviews = [row for row in rows if row.mentions or not row.error]
    mentions = [mention for review in reviews for mention in review.mentions]
    labels = describe_labels(dict.fromkeys(name for review in reviews for name in review.labels))
    sides = describe_sides(labels, options.neutral)

    terms = Counter(mention.term for mention in mentions if mention.term)
    aspects = aspect_names(terms, synonyms, options.grouping) | {"": NO_ASPECT}
    spelt = spellings(terms) | {"": ""}
    phrases = phrase_names(Counter(mention.phrase for mention in mentions))
    side_of = {label: side.name for side in sides for label in side.labels}

    def side(mention: Mention) -> str:
        is_doubted = mention.confidence is not None and mention.confidence < options.min_confidence
        is_fragment = not (mention.term or phrases[mention.phrase]) and options.min_confidence > 0
        return UNSURE if is_doubted or is_fragment else side_of[mention.label]

    fields: dict[str, list[Any]] = {
        "review": [at for at, review in enumerate(reviews) for _ in review.mentions],
        "side": list(map(side, mentions)),
        "label": [mention.label for mention in mentions],
        "topic": [mention.topic or OTHER for mention in mentions],
        "aspect": [aspects[mention.term] for mention in mentions],
        "term": [spelt[mention.term] for mention in mentions],
        "phrase": [phrases[mention.phrase] for mention in mentions],
    }
    groups = {f"group{number}": column for number, column in enumerate(options.groups, 1)}
    review_fields = {
        key: [cell(review, column) or BLANK for review in reviews] for key, column in groups.items()
    }
    date_column = options.date_column or find_date_column(columns)
    timeline, review_fields["period"] = _periods(reviews, date_column, options)
    has_topics = any(review.has_topics for review in reviews)
    general = general_names(aspects, synonyms) if options.grouping else []
    return Tallies(
        reviews=reviews,
        failed=[row for row in rows if row.error],
        mentions=mentions,
        mention_fields=fields,
        review_fields=review_fields,
        groups=groups,
        labels=labels,
        sides=[one for one in sides if one.is_ranked or one.name in fields["side"]],
        subject="topic" if has_topics else "aspect",
        catch_alls=[OTHER] if has_topics else [NO_ASPECT, *general],
        date_column=date_column if timeline else None,
        timeline=timeline,
    )


def cell(review: Review, column: str) -> str:
    """The value in a column, whatever the case of its name."""
    wanted = column.strip().casefold()
    alike = (name for name in review.columns if name.strip().casefold() == wanted)
    return cell_text(review.columns, column if column in review.columns else next(alike, None))


def common_errors(failed: Iterable[Review]) -> list[tuple[str, list[int]]]:
    """Each message, the commonest first, with the rows that have it."""
    rows = defaultdict(list)
    for review in failed:
        rows[re.sub(r"^line \d+: ", "", str(review.error))].append(review.number)
    return sorted(rows.items(), key=lambda item: -len(item[1]))


def _joined(parts: Iterable[Review]) -> list[Review]:
    whole: dict[tuple[int, str], Review] = {}
    for part in parts:
        first = whole.setdefault((part.number, part.text), part)
        if first is not part:
            first.mentions.extend(part.mentions)
            first.labels.extend(part.labels)
    return list(whole.values())


def _periods(
    reviews: list[Review], column: str | None, options: ReportOptions
) -> tuple[Timeline | None, list[str]]:
    days = [
        parse_day(cell(one, column), options.date_format) if column else None for one in reviews
    ]
    if any(days):
        logger.info(f"columns: date = {column!r}")
        timeline = split_into_periods(list(filter(None, days)))
        return timeline, [timeline.periods.get(day, "") if day else "" for day in days]
    if column and reviews:
        problem = f"no date in {column!r} could be read: give --date-format, such as %d/%m/%Y"
        if options.date_column or options.date_format:
            raise InputError(problem)
        logger.warning(problem)
    return None, [""] * len(reviews)
