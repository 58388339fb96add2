"""A model's answers as a table to correct, which `train` reads back."""

from collections.abc import Iterator, Sequence
from typing import Any

from absa_tf.data.labelled.corrections import SUGGESTED
from absa_tf.data.rows.repeats import repeated
from absa_tf.data.words.terms import find_occurrences
from absa_tf.inference.layout import Record, findings


def sheet(records: Sequence[Record], has_topics: bool = False) -> Iterator[list[Any]]:
    """A header, then a row for each opinion and each aspect without one, or else for the review."""
    has_opinions = any("opinions" in record for record in records)
    is_shown = {
        "question": any(record.get("question") for record in records),
        "text": True,
        "aspect": True,
        "opinion": has_opinions,
        "polarity": True,
        "request": has_requests(records),
        "topic": has_topics,
        SUGGESTED: has_opinions,
        "start": True,
        "end": True,
        "opinion_start": has_opinions,
        "opinion_end": has_opinions,
    }
    header = [name for name in is_shown if is_shown[name]]
    yield header
    for record in records:
        text, pairs = record["text"], findings(record["aspects"], record.get("opinions", []))
        for at, pair in enumerate(pairs):
            cells = _labels(text, *pair) | {"question": record.get("question")}
            cells["text"] = repeated(text, len(pairs)) if at else text
            yield list(map(cells.get, header))


def has_requests(records: Sequence[Record]) -> bool:
    return any("request" in one for record in records for one in record.get("opinions", ()))


def _labels(text: str, aspect: Record, opinion: Record) -> Record:
    """One polarity a row, so that it is corrected once. An aspect takes that of its opinions."""
    if not (judged := opinion or aspect):
        return {}
    cells = {
        "aspect": aspect.get("term"),
        "opinion": opinion.get("text"),
        "polarity": judged["polarity"],
        "topic": judged.get("topic"),
        SUGGESTED: round(judged["confidence"], 2),
    }
    if "request" in opinion:
        cells["request"] = "yes" if opinion["request"] else "no"
    for prefix, one in (("", aspect), ("opinion_", opinion)):
        # Offsets go stale when the words are corrected, so they appear only where needed.
        if one and not _is_only_match(text, one["start"], one["end"]):
            cells |= {f"{prefix}start": one["start"], f"{prefix}end": one["end"]}
    return cells


def _is_only_match(text: str, start: int, end: int) -> bool:
    return find_occurrences(text, text[start:end]) == [(start, end)]
