"""From a file's raw entry to a checked row: its text, its aspects and what is wrong with it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from absa_tf.data.columns import Columns
from absa_tf.data.spans import locate
from absa_tf.data.terms import folded_words, has_words
from absa_tf.errors import InputError
from absa_tf.records import MAX_ASPECT_WORDS, MAX_TEXT_CHARACTERS, Aspect

# Bytes that do not decode arrive as lone surrogates, so that they spoil one row and not the file.
UNDECODED = re.compile("[\ud800-\udfff]")
WRONG_ENCODING = (
    "some bytes are not valid text; save the file as UTF-8, or name its encoding with "
    "--encoding (Excel uses cp1252 or utf-16)"
)


class Entry(NamedTuple):
    """What a format's parser yields."""

    line: int
    values: dict[str, Any]
    problem: str | None = None
    labels: dict[str, Any] | None = None
    """What the row marks, restated in the shape of `predict`'s output, if `values` has another."""


@dataclass(frozen=True)
class Row:
    """One row of a table.

    `values` holds every cell as typed, in types that JSON can hold. `aspects` are those that the
    row marks by offsets or by term, located, with their polarities as typed. A row with a
    `problem` has none. `labels` is where its lists of aspects and opinions are, if it has any.
    """

    line: int
    values: dict[str, Any]
    columns: Columns
    text: str
    aspects: tuple[Aspect, ...] = ()
    problem: str | None = None
    labels: Mapping[str, Any] = field(default_factory=dict, repr=False, compare=False)

    def cell(self, column: str | None) -> str:
        return cell_text(self.values, column)


def build_row(entry: Entry, columns: Columns) -> Row:
    values = _printable(entry.values)
    problem = entry.problem if values == entry.values else WRONG_ENCODING
    labels = values if entry.labels is None else entry.labels
    given = values.get(columns.text)
    text = "" if given is None else str(given)
    aspects: tuple[Aspect, ...] = ()
    if problem is None:
        try:
            _check_text(given, text)
            aspects = _aspects(text, values, labels, columns)
        except InputError as error:
            problem = str(error)
    return Row(entry.line, values, columns, text, aspects, problem, labels)


def _printable(value: Any) -> Any:
    if isinstance(value, str):
        return value if value.isascii() else UNDECODED.sub("\ufffd", value)
    if isinstance(value, dict):
        return {_printable(key): _printable(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_printable(item) for item in value]
    return value


def cell_text(values: Mapping[str, Any], column: str | None) -> str:
    value = None if column is None else values.get(column)
    return "" if value is None else str(value).strip()


def _check_text(given: object, text: str) -> None:
    if isinstance(given, list | dict):
        raise InputError("the text is a list or an object; give it as one string")
    if not has_words(text):
        raise InputError("the text is empty; fill it in or remove the row")
    if len(text) > MAX_TEXT_CHARACTERS:
        raise InputError(
            f"the text has {len(text):,} characters and the limit is {MAX_TEXT_CHARACTERS:,}; "
            "split it"
        )


def _aspects(
    text: str, values: Mapping[str, Any], labels: Mapping[str, Any], columns: Columns
) -> tuple[Aspect, ...]:
    listed = values.get(columns.aspect) if columns.aspect else None
    if not isinstance(listed, list):
        listed = labels.get("aspects")
    if isinstance(listed, list):
        return tuple(_listed_aspect(text, item) for item in listed)
    names = (columns.aspect, columns.start, columns.end, columns.polarity, columns.topic)
    cells = [cell_text(values, name) for name in names]
    return (_aspect(text, *cells),) if any(cells[:3]) else ()


def _listed_aspect(text: str, item: object) -> Aspect:
    fields = item if isinstance(item, dict) else {"term": item}
    term, *others = (
        cell_text(fields, name) for name in ("term", "start", "end", "polarity", "topic")
    )
    return _aspect(text, term or cell_text(fields, "aspect"), *others)


def _aspect(text: str, term: str, start: str, end: str, polarity: str, topic: str) -> Aspect:
    span = locate(text, term, start, end)
    marked = text[span[0] : span[1]]
    if len(marked) > MAX_ASPECT_WORDS and len(folded_words(marked)) > MAX_ASPECT_WORDS:
        raise InputError(f"the aspect has more than {MAX_ASPECT_WORDS} words; mark a shorter span")
    return Aspect(marked, *span, polarity or None, topic or None)
