"""Which reviews a page quotes: a few that speak for each subject, and all the others that fit."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from absa_tf.reporting.counting.rankings import Subject
from absa_tf.reporting.counting.tallies import Tallies


def typical_mentions(
    tallies: Tallies, side: str, subjects: Sequence[Subject], count: int
) -> dict[str, list[int]]:
    """For each subject, the surest mentions of its commonest reasons, from different reviews."""
    fields = tallies.mention_fields
    candidates = defaultdict(list)
    for at, key in enumerate(zip(fields["side"], fields[tallies.subject], strict=True)):
        if key[0] == side:
            candidates[key[1]].append(at)

    def typical(subject: Subject) -> list[int]:
        reviews = {reason: count.reviews for reason, count in subject.reasons}

        def merit(at: int) -> tuple[int, bool, float]:
            mention = tallies.mentions[at]
            is_bare = mention.is_bare or not mention.phrase
            return reviews.get(fields["reason"][at], 0), not is_bare, mention.confidence or 0

        chosen: list[int] = []
        for at in sorted(candidates[subject.name], key=merit, reverse=True):
            repeats = (
                fields["review"][at] == fields["review"][other]
                or fields["reason"][at] == fields["reason"][other] != ""
                for other in chosen
            )
            if not any(repeats):
                chosen.append(at)
            if len(chosen) == count:
                break
        return chosen

    return {subject.name: typical(subject) for subject in subjects}


def quoting_order(tallies: Tallies) -> list[int]:
    """Every review, so that any first part of the list is a fair sample.

    On each side, every subject, aspect and group gets a number that grows with the root of its
    reviews, as do those with no finding. The choice is random, and the same on every run.
    """
    total = len(tallies.reviews)
    luck = np.random.default_rng(0).random(total)
    turns = np.full(total, np.inf)

    def take_turns(cells: np.ndarray, reviews: np.ndarray) -> None:
        cells, reviews = np.divmod(np.unique(cells * total + reviews), max(total, 1))
        order = np.lexsort((luck[reviews], cells))
        _, starts, sizes = np.unique(cells, return_index=True, return_counts=True)
        places = np.arange(len(cells)) - np.repeat(starts, sizes)
        np.minimum.at(turns, reviews[order], (places + 0.5) / np.sqrt(np.repeat(sizes, sizes)))

    sides = tallies.coded("side")
    for field in {tallies.subject, "aspect", *tallies.groups}:
        take_turns(tallies.coded(field).codes * len(sides.names) + sides.codes, tallies.review_of)
    silent = np.flatnonzero(tallies.has_no_finding)
    take_turns(tallies.is_low_rated[silent].astype(np.int64), silent)
    return np.lexsort((luck, turns)).tolist()
