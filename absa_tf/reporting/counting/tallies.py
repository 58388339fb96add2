"""Every mention, filed under its side, topic, aspect, phrase, period and groups, to be counted."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from absa_tf.reporting.counting.facts import Dates, Ratings, find_dates, find_ratings, group_names
from absa_tf.reporting.counting.names import aspect_names, general_names, spellings
from absa_tf.reporting.counting.periods import Timeline
from absa_tf.reporting.counting.phrases import phrase_names
from absa_tf.reporting.counting.scale import UNSURE, Label, Side, describe_labels, describe_sides
from absa_tf.reporting.options import ReportOptions
from absa_tf.reporting.reading.reviews import Mention, Review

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


@dataclass
class Tallies:
    """What a report counts from. A row with an error is in `reviews` only if part was answered.

    `mention_fields` has a value for each mention under review (an index), side, label, topic,
    aspect, term and phrase. `review_fields` has one for each review under period and each key of
    `groups`, which names the `--by` columns. `subject` is the field that leads: topic or aspect.
    Its `catch_alls` say nothing in particular, so they are shown beside a ranking and not in it.
    """

    reviews: list[Review]
    failed: list[Review]
    ratings_alone: list[Review]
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
    date_problem: str | None
    ratings: Ratings | None
    _counted: dict[tuple[str, ...], Counts] = field(default_factory=dict, repr=False)

    @property
    def ranked_sides(self) -> list[Side]:
        return [side for side in self.sides if side.is_ranked]

    @property
    def failed_rows(self) -> int:
        return len({row.number for row in self.failed})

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
    parts = list(parts)
    columns = list(dict.fromkeys(name for part in parts for name in part.columns))
    if parts:
        options.check_columns(columns)
    failed = list({(one.number, one.error): one for one in parts if one.error}.values())
    ratings_alone = [one for one in parts if not (one.texts or one.error)]
    reviews = _joined(one for one in parts if one.texts and (one.mentions or not one.error))
    mentions = [mention for review in reviews for mention in review.mentions]
    labels = describe_labels(dict.fromkeys(name for review in reviews for name in review.labels))
    sides = describe_sides(labels, options.neutral)

    terms = Counter(mention.term for mention in mentions if mention.term)
    aspects = aspect_names(terms, synonyms, options.grouping) | {"": NO_ASPECT}
    spelt = spellings(terms) | {"": ""}
    phrases = phrase_names(Counter(mention.phrase for mention in mentions if not mention.is_bare))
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
        "phrase": [BARE if one.is_bare else phrases[one.phrase] for one in mentions],
    }
    groups = {f"group{number}": column for number, column in enumerate(options.groups, 1)}
    review_fields = {key: group_names(reviews, column) for key, column in groups.items()}
    dates = find_dates(reviews, columns, options)
    review_fields["period"] = dates.periods
    answered = {review.number for review in reviews}
    unanswered = {one.number: one for one in failed if one.number not in answered}.values()
    ratings = find_ratings([*reviews, *ratings_alone, *unanswered], columns, options)
    _log_roles(options.groups, dates, ratings)
    has_topics = any(part.has_topics for part in parts)
    general = general_names(aspects, synonyms) if options.grouping else []
    return Tallies(
        reviews=reviews,
        failed=failed,
        ratings_alone=ratings_alone,
        mentions=mentions,
        mention_fields=fields,
        review_fields=review_fields,
        groups=groups,
        labels=labels,
        sides=[one for one in sides if one.is_ranked or one.name in fields["side"]],
        subject="topic" if has_topics else "aspect",
        catch_alls=[OTHER] if has_topics else [NO_ASPECT, *general],
        date_column=dates.column,
        timeline=dates.timeline,
        date_problem=dates.problem,
        ratings=ratings,
    )


def common_errors(failed: Iterable[Review]) -> list[tuple[str, list[int]]]:
    """Each message, the commonest first, with the rows that have it."""
    rows: dict[str, dict[int, None]] = defaultdict(dict)
    languages: Counter[str] = Counter()
    for review in failed:
        message = re.sub(r"^line \d+: ", "", str(review.error))
        languages.update(_LANGUAGE.findall(message))
        rows[_LANGUAGE.sub(_OTHER_LANGUAGE, message)][review.number] = None
    # Rows in all languages have one cause and one fix.
    counts = ", ".join(f"{code} {count:,}" for code, count in languages.most_common(8))
    named = f"{_OTHER_LANGUAGE} ({counts}{', …' * (len(languages) > 8)})"
    errors = [(message.replace(_OTHER_LANGUAGE, named), list(at)) for message, at in rows.items()]
    return sorted(errors, key=lambda item: -len(item[1]))


def _joined(parts: Iterable[Review]) -> list[Review]:
    """Each review once, with all of its texts. Joined files may give one number to several."""
    numbered: dict[int, list[Review]] = defaultdict(list)
    reviews = []
    for part in parts:
        whole = next((one for one in numbered[part.number] if _is_part(part, one)), None)
        if whole is None:
            numbered[part.number].append(part)
            reviews.append(part)
        else:
            whole.texts.update(part.texts)
            whole.mentions.extend(part.mentions)
            whole.labels.extend(part.labels)
    return reviews


def _is_part(part: Review, whole: Review) -> bool:
    ((column, text),) = part.texts.items()
    if column in whole.texts:
        return whole.texts[column] == text
    return {**part.columns, "question": None} == {**whole.columns, "question": None}


def _log_roles(groups: Sequence[str], dates: Dates, ratings: Ratings | None) -> None:
    found = {"date": [dates.column], "rating": [ratings and ratings.column], "groups": groups}
    taken = {role: " and ".join(map(repr, names)) for role, names in found.items() if any(names)}
    if taken:
        logger.info("columns: " + ", ".join(f"{role} = {name}" for role, name in taken.items()))
    if absent := [role for role in found if role not in taken]:
        logger.info(f"no column for: {', '.join(absent)}".replace("groups", "groups (see --by)"))
