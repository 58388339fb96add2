"""A report's lists: subjects by how many reviews judge them, and groups by their complaints."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from absa_tf.reporting.counting.shares import Share
from absa_tf.reporting.counting.tallies import NO_ASPECT, Count, Tallies

Listed = list[tuple[str, Count]]


class Subject(NamedTuple):
    """A topic or an aspect on one side. A catch-all has no `rank`.

    `terms` are a topic's aspects, or the terms that an aspect groups.
    """

    rank: int | None
    name: str
    share: Share
    mentions: int
    terms: Listed
    phrases: Listed
    reasons: Listed


class Request(NamedTuple):
    """Something that reviews ask for. `side` is the one that most of them are on."""

    subject: str
    name: str
    side: str
    reviews: int
    mentions: int


class Group(NamedTuple):
    """A value of a `--by` column. `subjects` are those of the first side, the commonest first."""

    name: str
    reviews: int
    shares: dict[str, Share]
    subjects: Listed


def rank_subjects(tallies: Tallies, side: str) -> list[Subject]:
    """By the number of reviews, however often each repeats itself. Catch-alls come last."""
    terms = tallies.within(
        "side", tallies.subject, "aspect" if tallies.subject == "topic" else "term"
    )
    phrases = tallies.within("side", tallies.subject, "phrase")
    reasons = tallies.within("side", tallies.subject, "reason")
    counted = tallies.within("side", tallies.subject)[side,]
    return [
        Subject(
            None if name in tallies.catch_alls else rank,
            name,
            Share(count.reviews, len(tallies.reviews)),
            count.mentions,
            [term for term in terms[side, name] if term[0] != NO_ASPECT],
            _surest_first(tallies, phrases[side, name]),
            _surest_first(tallies, reasons[side, name]),
        )
        for rank, (name, count) in enumerate(
            sorted(counted, key=lambda pair: pair[0] in tallies.catch_alls), 1
        )
    ]


def _surest_first(tallies: Tallies, listed: Listed) -> Listed:
    sureness = tallies.sureness
    return sorted(listed, key=lambda one: (-one[1].reviews, -sureness[one[0]]))


def rank_requests(tallies: Tallies) -> list[Request]:
    sides = tallies.within(tallies.subject, "request", "side")
    requests = [
        Request(subject, name, sides[subject, name][0][0], *count)
        for (subject, name), count in tallies.count(tallies.subject, "request").items()
        if name
    ]
    return sorted(requests, key=lambda one: (-one.reviews, -tallies.sureness[one.name]))


def mean_ratings(tallies: Tallies, field: str) -> dict[str, float]:
    """For each group or period that has a rated review."""
    rated = np.flatnonzero(~np.isnan(tallies.rating_of))
    ratings = defaultdict(list)
    for at, rating in zip(rated.tolist(), tallies.rating_of[rated].tolist(), strict=True):
        ratings[tallies.review_fields[field][at]].append(rating)
    return {name: sum(own) / len(own) for name, own in ratings.items()}


def rank_groups(tallies: Tallies, field: str) -> list[Group]:
    """Every group, by the least share of complaints that its reviews bear out: 47 of 47 lead."""
    counts, lead = tallies.count(field, "side"), tallies.sides[0].name
    subjects = tallies.within(field, "side", tallies.subject)
    groups = [
        Group(
            name,
            size,
            {side.name: Share(counts[name, side.name].reviews, size) for side in tallies.sides},
            [pair for pair in subjects[name, lead] if pair[0] not in tallies.catch_alls],
        )
        for (name,), size in tallies.sizes(field).items()
    ]
    return sorted(groups, key=lambda one: (-one.shares[lead].interval[0], -one.reviews, one.name))


def trends(tallies: Tallies, side: str, *fields: str) -> dict[tuple[str, ...], dict[str, Share]]:
    """For each group of `fields`, a side's share in each period that has reviews."""
    counts = tallies.count("side", *fields, "period")
    shares: dict[tuple[str, ...], dict[str, Share]] = defaultdict(dict)
    for key, size in sorted(tallies.sizes(*fields, "period").items()):
        if key[-1]:
            shares[key[:-1]][key[-1]] = Share(counts[side, *key].reviews, size)
    return shares
