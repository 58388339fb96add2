"""Every mention, filed under its side, topic, aspect, phrase, period and groups, to be counted."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from absa_tf.reporting.counting.facts import Dates, Ratings, find_dates, find_ratings, group_names
from absa_tf.reporting.counting.names import aspect_names, general_names, spellings
from absa_tf.reporting.counting.periods import Timeline
from absa_tf.reporting.counting.phrases import phrase_names
from absa_tf.reporting.counting.scale import UNSURE, Label, Side, describe_labels, describe_sides
from absa_tf.reporting.options import ReportOptions
from absa_tf.reporting.reading.feedback import Feedback
from absa_tf.reporting.reading.reviews import Mention, Review
from absa_tf.themes import OVERALL

BARE = "(named on its own)"
NO_ASPECT = "(no aspect named)"
OTHER = "other"
_LANGUAGE = re.compile(r"the language '(\w+)'")
_OTHER_LANGUAGE = "another language"

logger = logging.getLogger(__name__)


class Count(NamedTuple):
    reviews: int = 0
    mentions: int = 0


class Counts(dict[tuple[Any, ...], Count]):
    """From the most reviews down. What never occurs counts 0."""

    def __missing__(self, key: tuple[Any, ...]) -> Count:
        return Count()


class Coded(NamedTuple):
    """A field's `names` in order, and for each of its values an index into them."""

    names: list[Any]
    codes: np.ndarray


@dataclass
class Tallies:
    """What a report counts from.

    `mention_fields` has a value for each mention under review (an index), side, label, topic,
    aspect, term, phrase, and reason or request. `review_fields` has one for each review under
    period and each key of `groups`, which names the `--by` columns. `subject` is the field that
    leads: topic or aspect. Its `catch_alls` say nothing in particular, so they are shown beside a
    ranking and not in it. `found_themes` are the topics that were found beside the user's own.
    """

    reviews: list[Review]
    failed: list[Review]
    ratings_alone: list[Review]
    duplicates: int
    mentions: list[Mention]
    mention_fields: dict[str, list[Any]]
    review_fields: dict[str, list[str]]
    groups: dict[str, str]
    labels: list[Label]
    sides: list[Side]
    subject: str
    catch_alls: list[str]
    found_themes: set[str]
    dates: Dates
    ratings: Ratings | None
    _counted: dict[tuple[str, ...], Counts] = field(default_factory=dict, repr=False)
    _coded: dict[str, Coded] = field(default_factory=dict, repr=False)

    @property
    def timeline(self) -> Timeline | None:
        return self.dates.timeline

    @property
    def ranked_sides(self) -> list[Side]:
        return [side for side in self.sides if side.is_ranked]

    @property
    def failed_rows(self) -> int:
        return len({row.place for row in self.failed})

    @cached_property
    def review_of(self) -> np.ndarray:
        """Each mention's review."""
        return np.array(self.mention_fields["review"], np.int64)

    @cached_property
    def rating_of(self) -> np.ndarray:
        """Each review's rating, or NaN."""
        size = len(self.reviews)
        return np.array(self.ratings.by_row[:size] if self.ratings else [None] * size, float)

    @cached_property
    def is_low_rated(self) -> np.ndarray:
        return self.rating_of <= (self.ratings.low if self.ratings else 0)

    @cached_property
    def has_no_finding(self) -> np.ndarray:
        return np.array([not review.mentions for review in self.reviews], bool)

    @cached_property
    def sureness(self) -> dict[str, float]:
        """Each phrase's and reason's highest confidence, which orders equally common ones."""
        sureness: dict[str, float] = {}
        for wording in ("phrase", "reason", "request"):
            for name, mention in zip(self.mention_fields[wording], self.mentions, strict=True):
                if (mention.confidence or 0) >= sureness.get(name, 0):
                    sureness[name] = mention.confidence or 0
        return sureness

    def coded(self, name: str) -> Coded:
        """A field of the mentions, or of their reviews, with a code for each mention."""
        if name not in self._coded:
            values = self.mention_fields.get(name, self.review_fields.get(name, []))
            index = {value: code for code, value in enumerate(sorted(set(values)))}
            codes = np.fromiter(map(index.__getitem__, values), np.int64, len(values))
            codes = codes if name in self.mention_fields else codes[self.review_of]
            self._coded[name] = Coded(list(index), codes)
        return self._coded[name]

    def count(self, *fields: str) -> Counts:
        """The reviews and the mentions under each combination of these fields' values."""
        if fields not in self._counted:
            self._counted[fields] = self._count(list(map(self.coded, fields)))
        return self._counted[fields]

    def _count(self, fields: list[Coded]) -> Counts:
        keys = np.zeros(len(self.mentions), np.int64)
        for names, codes in fields:  # Numbered anew each time, so that no key overflows.
            _, first, keys = np.unique(
                keys * len(names) + codes, return_index=True, return_inverse=True
            )
        mentions = np.bincount(keys)
        distinct = np.unique(keys * len(self.reviews) + self.review_of)
        reviews = np.bincount(distinct // max(len(self.reviews), 1))
        order = np.lexsort((-mentions, -reviews))
        values = [[names[code] for code in codes[first[order]].tolist()] for names, codes in fields]
        counts = map(Count, reviews[order].tolist(), mentions[order].tolist())
        return Counts(zip(zip(*values, strict=True), counts, strict=True))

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

    def having(self, side: str, subjects: Collection[str] | None = None) -> np.ndarray:
        """For each review, whether it has a mention on this side: of any subject, or of these."""
        is_chosen = self._is_among("side", [side])
        if subjects is not None:
            is_chosen &= self._is_among(self.subject, subjects)
        return np.bincount(self.review_of[is_chosen], minlength=len(self.reviews)) > 0

    def _is_among(self, name: str, values: Collection[str]) -> np.ndarray:
        names, codes = self.coded(name)
        return np.array([one in values for one in names], bool)[codes]


def tally(feedback: Feedback, options: ReportOptions, synonyms: Mapping[str, str]) -> Tallies:
    reviews, columns = feedback.reviews, feedback.columns
    mentions = [mention for review in reviews for mention in review.mentions]
    labels = describe_labels(dict.fromkeys(name for review in reviews for name in review.labels))
    sides = describe_sides(labels, options.neutral)
    terms = Counter(mention.term for mention in mentions if mention.term)
    aspects = aspect_names(terms, synonyms, options.grouping) | {"": NO_ASPECT}
    spelt = spellings(terms) | {"": ""}
    fields: dict[str, list[Any]] = {
        "review": [at for at, review in enumerate(reviews) for _ in review.mentions],
        "label": [mention.label for mention in mentions],
        "topic": [mention.topic or mention.found_theme or OTHER for mention in mentions],
        "aspect": [aspects[mention.term] for mention in mentions],
        "term": [spelt[mention.term] for mention in mentions],
    }
    fields |= _sides_and_wordings(mentions, sides, options.min_confidence, feedback.has_topics)
    groups = {f"group{number}": column for number, column in enumerate(options.groups, 1)}
    review_fields = {key: group_names(reviews, column) for key, column in groups.items()}
    dates = find_dates(reviews, columns, options)
    review_fields["period"] = dates.periods
    answered = {review.place for review in reviews} if feedback.failed else set()
    unanswered = {one.place: one for one in feedback.failed if one.place not in answered}.values()
    ratings = find_ratings([*reviews, *feedback.ratings_alone, *unanswered], columns, options)
    _log_roles(options.groups, dates, ratings)
    if feedback.has_topics:
        names = dict.fromkeys(fields["topic"])
        catch_alls = [OTHER, *(name for name in names if name.casefold() == OVERALL)]
    else:
        catch_alls = [NO_ASPECT, *(general_names(aspects, synonyms) if options.grouping else [])]
    return Tallies(
        reviews=reviews,
        failed=feedback.failed,
        ratings_alone=feedback.ratings_alone,
        duplicates=len(feedback.duplicates),
        mentions=mentions,
        mention_fields=fields,
        review_fields=review_fields,
        groups=groups,
        labels=labels,
        sides=[one for one in sides if one.is_ranked or one.name in fields["side"]],
        subject="topic" if feedback.has_topics else "aspect",
        catch_alls=catch_alls,
        found_themes={one.found_theme for one in mentions if feedback.has_topics} - {""},
        dates=dates,
        ratings=ratings,
    )


def _sides_and_wordings(
    mentions: Sequence[Mention], sides: Sequence[Side], min_confidence: float, has_topics: bool
) -> dict[str, list[str]]:
    """A mention has a reason or a request. If the predictions name none, it is its phrase."""
    names = phrase_names(Counter(mention.phrase for mention in mentions if not mention.is_bare))
    side_of = {label: side.name for side in sides for label in side.labels}
    fields: dict[str, list[str]] = {"side": [], "phrase": [], "reason": [], "request": []}
    for mention in mentions:
        phrase = BARE if mention.is_bare else names[mention.phrase]
        is_doubted = mention.confidence is not None and mention.confidence < min_confidence
        is_unsure = is_doubted or (not (mention.term or phrase) and min_confidence > 0)
        reason = (mention.reason if has_topics else "") or phrase
        is_request = mention.is_request and not is_unsure
        fields["side"].append(UNSURE if is_unsure else side_of[mention.label])
        fields["phrase"].append(phrase)
        fields["reason"].append("" if is_request else reason)
        fields["request"].append(reason if is_request else "")
    return fields


def common_errors(failed: Iterable[Review]) -> list[tuple[str, list[str]]]:
    """Each message, the commonest first, with the rows that have it."""
    rows: dict[str, dict[str, None]] = defaultdict(dict)
    languages: Counter[str] = Counter()
    for review in failed:
        message = re.sub(r"^line \d+: ", "", str(review.error))
        languages.update(_LANGUAGE.findall(message))
        row = f"{review.source}:{review.number}" if review.source else str(review.number)
        rows[_LANGUAGE.sub(_OTHER_LANGUAGE, message)][row] = None
    # Rows in all languages have one cause and one fix.
    counts = ", ".join(f"{code} {count:,}" for code, count in languages.most_common(8))
    named = f"{_OTHER_LANGUAGE} ({counts}{', …' * (len(languages) > 8)})"
    errors = [(message.replace(_OTHER_LANGUAGE, named), list(at)) for message, at in rows.items()]
    return sorted(errors, key=lambda item: -len(item[1]))


def _log_roles(groups: Sequence[str], dates: Dates, ratings: Ratings | None) -> None:
    found = {"date": [dates.column], "rating": [ratings and ratings.column], "groups": groups}
    taken = {role: " and ".join(map(repr, names)) for role, names in found.items() if any(names)}
    if taken:
        logger.info("columns: " + ", ".join(f"{role} = {name}" for role, name in taken.items()))
    if absent := [role for role in found if role not in taken]:
        logger.info(f"no column for: {', '.join(absent)}".replace("groups", "groups (see --by)"))
