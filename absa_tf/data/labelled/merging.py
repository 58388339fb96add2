"""Rows of one text become one `Example`."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from absa_tf.records import CONFLICT, Aspect, Example, Opinion


def merge_examples(examples: Iterable[Example]) -> list[Example]:
    by_text: dict[tuple[str, str], list[Example]] = defaultdict(list)
    for example in examples:
        by_text[example.text, example.question].append(example)
    return [_merged(parts) for parts in by_text.values()]


def agreed(polarities: Iterable[str | None]) -> str | None:
    distinct = set(polarities) - {None}
    return CONFLICT if len(distinct) > 1 else next(iter(distinct), None)


def _merged(parts: Sequence[Example]) -> Example:
    marks_opinions = any(part.marks_opinions for part in parts)
    # If opinions are marked, rows with the same span are one aspect with several opinions.
    # Otherwise each row stays an aspect of its own, which is how the benchmarks count them.
    groups: dict[tuple[int, ...], list[Aspect]] = defaultdict(list)
    linked = []
    for number, part in enumerate(parts):
        keys = [
            (aspect.start, aspect.end, *(() if marks_opinions else (number, index)))
            for index, aspect in enumerate(part.aspects)
        ]
        for key, aspect in zip(keys, part.aspects, strict=True):
            groups[key].append(aspect)
        linked += [(one, None if one.aspect is None else keys[one.aspect]) for one in part.opinions]
    places = {key: place for place, key in enumerate(sorted(groups))}
    opinions = [replace(one, aspect=places[key] if key else None) for one, key in linked]
    return Example(
        parts[0].text,
        tuple(_one_aspect(groups[key]) for key in places),
        tuple(sorted(opinions, key=_position)),
        marks_opinions,
        any(part.marks_unjudged for part in parts),
        parts[0].question,
    )


def _one_aspect(repeats: Sequence[Aspect]) -> Aspect:
    topic = next((aspect.topic for aspect in repeats if aspect.topic), None)
    return replace(repeats[0], polarity=agreed(one.polarity for one in repeats), topic=topic)


def _position(opinion: Opinion) -> tuple[int, ...]:
    """A sort key: by offsets and then by aspect, with a missing value last in each."""
    words = (opinion.start is None, opinion.start or 0, opinion.end or 0)
    return *words, opinion.aspect is None, opinion.aspect or 0
