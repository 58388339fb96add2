"""A report's lists: subjects by how many reviews judge them, and groups by their complaints."""

from collections import defaultdict
from typing import NamedTuple

from absa_tf.reporting.counting.changes import Share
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
    sureness = tallies.phrase_sureness
    counted = tallies.within("side", tallies.subject)[side,]
    return [
        Subject(
            None if name in tallies.catch_alls else rank,
            name,
            Share(count.reviews, len(tallies.reviews)),
            count.mentions,
            [term for term in terms[side, name] if term[0] != NO_ASPECT],
            sorted(phrases[side, name], key=lambda one: (-one[1].reviews, -sureness[one[0]])),
        )
        for rank, (name, count) in enumerate(
            sorted(counted, key=lambda pair: pair[0] in tallies.catch_alls), 1
        )
    ]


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
