"""The shape of the output: a record for each input row, and a table row for each aspect."""

import json
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import Any, TypeAlias

Record: TypeAlias = dict[str, Any]
"""An input row's columns, with `text`, `aspects` and `error`."""

ANSWER_KEYS = ("aspects", "error")
ASPECT_COLUMNS = {
    "aspect": "term",
    "start": "start",
    "end": "end",
    "polarity": "polarity",
    "confidence": "confidence",
}
TABLE_COLUMNS = ("row", *ASPECT_COLUMNS, "error", "words")
SCORE_PREFIX = "score_"

# JSON allows these unescaped, but many programs end a line at them.
_LINE_BREAKS = ("\x85", "\u2028", "\u2029")


def json_line(record: Record) -> bytes:
    line = json.dumps(record, ensure_ascii=False)
    for character in _LINE_BREAKS:
        line = line.replace(character, f"\\u{ord(character):04x}")
    return f"{line}\n".encode(errors="backslashreplace")


def free_name(name: str, ours: Collection[str], theirs: Collection[str]) -> str:
    """The name under which an input column survives beside our columns, whatever its case."""
    if name.strip().casefold() not in ours:
        return name
    while name in theirs:
        name = f"input_{name}"
    return name


def table_rows(
    records: Callable[[], Iterable[Record]], labels: Sequence[str]
) -> Iterator[list[Any]]:
    """A header, then a row for each aspect; a review with none gets one row of its own."""
    columns: dict[str, None] = {}
    scored = dict.fromkeys(labels)
    is_explained = False
    for record in records():  # Any line of JSON may bring a new column.
        columns.update((name, None) for name in record if name not in ANSWER_KEYS)
        for aspect in record["aspects"]:
            scored.update(dict.fromkeys(aspect["scores"]))
            is_explained |= "words" in aspect
    columns.setdefault("text")

    scores = [SCORE_PREFIX + label for label in scored]
    ours = {name.casefold() for name in (*TABLE_COLUMNS, *scores)}
    kept = [free_name(name, ours, columns) for name in columns]
    yield ["row", *kept, *ASPECT_COLUMNS, *scores, "error", *["words"] * is_explained]
    for number, record in enumerate(records(), 1):
        for aspect in record["aspects"] or [{"scores": {}}]:
            yield [
                number,
                *map(record.get, columns),
                *map(aspect.get, ASPECT_COLUMNS.values()),
                *map(aspect["scores"].get, scored),
                record["error"],
                *[_compact(aspect.get("words"))] * is_explained,
            ]


def _compact(words: list[dict[str, Any]] | None) -> list[list[float]] | None:
    if words is None:
        return None
    return [[word["start"], word["end"], round(word["weight"], 4)] for word in words]
