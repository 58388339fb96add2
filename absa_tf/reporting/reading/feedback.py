"""All that a report is about: whole reviews, each once, and the rows that are none."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from absa_tf.reporting.reading.duplicates import split_duplicates
from absa_tf.reporting.reading.reviews import Review


class Feedback(NamedTuple):
    """A row with an error is in `failed`, and in `reviews` too if part of it was answered."""

    reviews: list[Review]
    ratings_alone: list[Review]
    failed: list[Review]
    duplicates: list[Review]
    columns: list[str]
    has_topics: bool


def gather(parts: Iterable[Review], keeps_duplicates: bool = False) -> Feedback:
    parts = list(parts)
    rows = _joined(one for one in parts if one.texts and (one.mentions or not one.error))
    rows += [one for one in parts if not (one.texts or one.error)]
    rows, duplicates = (rows, []) if keeps_duplicates else split_duplicates(rows)
    return Feedback(
        reviews=[one for one in rows if one.texts],
        ratings_alone=[one for one in rows if not one.texts],
        failed=list({(one.place, one.error): one for one in parts if one.error}.values()),
        duplicates=duplicates,
        columns=list(dict.fromkeys(name for part in parts for name in part.columns)),
        has_topics=any(part.has_topics for part in parts),
    )


def _joined(parts: Iterable[Review]) -> list[Review]:
    """Each review once, with all of its texts. Joined files may give one number to several."""
    numbered: dict[tuple[str, int], list[Review]] = defaultdict(list)
    reviews = []
    for part in parts:
        whole = next(
            (one for one in numbered[part.source, part.number] if _is_part(part, one)), None
        )
        if whole is None:
            numbered[part.source, part.number].append(part)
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
