"""Which reviews a page quotes: a few that speak for each subject, and all the others that fit."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from absa_tf.reporting.counting.rankings import Subject
from absa_tf.reporting.counting.tallies import Tallies


def typical_mentions(
    tallies: Tallies, side: str, subjects: Sequence[Subject], count: int
) -> dict[str, list[int]]:
    """For each subject, the surest mentions of its commonest phrases, from different reviews."""
    fields = tallies.mention_fields
    candidates = defaultdict(list)
    for at, key in enumerate(zip(fields["side"], fields[tallies.subject], strict=True)):
        candidates[key].append(at)

    def typical(subject: Subject) -> list[int]:
        reviews = {phrase: count.reviews for phrase, count in subject.phrases}

        def merit(at: int) -> tuple[int, float]:
            return reviews.get(fields["phrase"][at], 0), tallies.mentions[at].confidence or 0

        chosen: list[int] = []
        for at in sorted(candidates[side, subject.name], key=merit, reverse=True):
            repeats = (
                fields["review"][at] == fields["review"][other]
                or fields["phrase"][at] == fields["phrase"][other] != ""
                for other in chosen
            )
            if len(chosen) < count and not any(repeats):
                chosen.append(at)
        return chosen

    return {subject.name: typical(subject) for subject in subjects}


def quoting_order(tallies: Tallies) -> list[int]:
    """The reviews that have a mention, so that any first part of the list is a fair sample.

    On each side, every subject, aspect and group gets a number that grows with the root of its
    reviews. The choice is random, and the same on every run.
    """
    fields = tallies.mention_fields
    luck = np.random.default_rng(0).random(len(tallies.reviews))
    turns = np.full(len(tallies.reviews), np.inf)
    for field in {tallies.subject, "aspect", *tallies.groups}:
        members = defaultdict(set)
        for *key, review in zip(
            fields["side"], tallies.values(field), fields["review"], strict=True
        ):
            members[tuple(key)].add(review)
        for cell in members.values():
            drawn = sorted(cell, key=luck.__getitem__)
            turn = (np.arange(len(drawn)) + 0.5) / np.sqrt(len(drawn))
            turns[drawn] = np.minimum(turns[drawn], turn)
    return sorted(set(fields["review"]), key=lambda review: (turns[review], luck[review]))
