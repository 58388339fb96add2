"""The shape of the output: a record for each text, and a table row for each finding."""

import json
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import islice, takewhile
from typing import Any, TypeAlias

from absa_tf.data.rows.repeats import repeated

Record: TypeAlias = dict[str, Any]
"""An input row's columns, with `text`; then `aspects`, any `opinions`, and `error`.

If a row has several texts, each has a record, which starts with `row` and `column`.
"""

CELL_KEYS = ("row", "column")
ANSWER_KEYS = ("aspects", "error")
ASPECT_COLUMNS = {
    "aspect": "term",
    "start": "start",
    "end": "end",
    "polarity": "polarity",
    "confidence": "confidence",
}
OPINION_COLUMNS = {
    "opinion": "text",
    "opinion_start": "start",
    "opinion_end": "end",
    "opinion_polarity": "polarity",
    "opinion_confidence": "confidence",
}
TABLE_COLUMNS = (*CELL_KEYS, *ASPECT_COLUMNS, "error", "words")
FILING_COLUMNS = ("topic", "topic_confidence", "found_theme", "reason")
"""Each is the opinion's, or else the aspect's, and appears only if some finding has it."""
SCORE_PREFIX = "score_"

# JSON allows these unescaped, but many programs end a line at them.
_LINE_BREAKS = ("\x85", "\u2028", "\u2029")


def json_line(record: Record) -> bytes:
    line = json.dumps(record, ensure_ascii=False)
    for character in _LINE_BREAKS:
        line = line.replace(character, f"\\u{ord(character):04x}")
    return f"{line}\n".encode(errors="backslashreplace")


def reserved_names(added: Iterable[str]) -> set[str]:
    """The names that an input column cannot keep in a table with these `added` columns."""
    return {name.casefold() for name in (*TABLE_COLUMNS, *added)}


def free_name(name: str, ours: Collection[str], theirs: Collection[str]) -> str:
    """The name under which an input column survives beside our columns, whatever its case."""
    if name.strip().casefold() not in ours:
        return name
    while name in theirs:
        name = f"input_{name}"
    return name


def input_columns(record: Record) -> Record:
    return dict(takewhile(lambda item: item[0] != "aspects", record.items()))


def names_cell(record: Record) -> bool:
    """Whether it is one of a review's several texts, and so starts with `row` and `column`."""
    return tuple(islice(record, 2)) == CELL_KEYS and type(record["row"]) is int


def table_rows(
    records: Callable[[], Iterable[Record]],
    labels: Sequence[str],
    *,
    opinions: bool = False,
    topics: bool = False,
) -> Iterator[list[Any]]:
    """A header, then a row for each opinion and each aspect without one, or else for the review."""
    columns: dict[str, None] = {}
    scored = dict.fromkeys(labels)
    fields = {"topic"} if topics else set()
    has_cells = False
    for record in records():  # Any line of JSON may bring a new column.
        is_cell = names_cell(record)
        has_cells |= is_cell
        columns.update(dict.fromkeys(list(input_columns(record))[len(CELL_KEYS) * is_cell :]))
        fields.update(*record["aspects"], *(record["opinions"] if opinions else ()))
        for aspect in record["aspects"]:
            scored.update(dict.fromkeys(aspect["scores"]))
    columns.setdefault("text")

    scores = [SCORE_PREFIX + label for label in scored]
    is_explained = "words" in fields
    judged = dict(OPINION_COLUMNS) if opinions else {}
    judged |= {"request": "request"} if "request" in fields else {}
    filed = [name for name in FILING_COLUMNS if name in fields]
    added = [*judged, *filed, *["presence"] * opinions]
    ours = reserved_names([*scores, *added])
    kept = [free_name(name, ours, columns) for name in columns]
    place = CELL_KEYS if has_cells else CELL_KEYS[:1]
    yield [*place, *kept, *ASPECT_COLUMNS, *added, *scores, "error", *["words"] * is_explained]
    for number, record in enumerate(records(), 1):
        pairs = findings(record["aspects"], record["opinions"] if opinions else [])
        whole = [*map(record.get, columns), record["error"]]
        later = [repeated(cell, len(pairs)) for cell in whole]
        for at, (aspect, opinion) in enumerate(pairs):
            *cells, error = later if at else whole
            yield [
                *(map(record.get, CELL_KEYS) if has_cells else [number]),
                *cells,
                *map(aspect.get, ASPECT_COLUMNS.values()),
                *map(opinion.get, judged.values()),
                *map((opinion or aspect).get, filed),
                *[aspect.get("presence")] * opinions,
                *map(aspect.get("scores", {}).get, scored),
                error,
                *[_compact(aspect.get("words"))] * is_explained,
            ]


def findings(aspects: list[Record], opinions: list[Record]) -> list[tuple[Record, Record]]:
    """The aspect and the opinion of each of a review's rows. Either, or both, may be empty."""
    about: dict[int | None, list[Record]] = {}
    for opinion in opinions:
        about.setdefault(opinion["aspect"], []).append(opinion)
    pairs = [(one, each) for at, one in enumerate(aspects) for each in about.get(at, [{}])]
    return pairs + [({}, each) for each in about.get(None, [])] or [({}, {})]


def _compact(words: list[dict[str, Any]] | None) -> list[list[float]] | None:
    if words is None:
        return None
    return [[word["start"], word["end"], round(word["weight"], 4)] for word in words]
