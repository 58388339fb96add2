"""From a file's raw entry to a checked row: its text, its aspects and what is wrong with it."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from absa_tf.data.columns import Columns
from absa_tf.data.terms import find_term, folded_words, has_words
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


@dataclass(frozen=True)
class Row:
    """One row of a table.

    `values` holds every cell as typed, in types that JSON can hold. `aspects` are those that the
    row marks by offsets or by term, located, with their polarities as typed. A row with a
    `problem` has none.
    """

    line: int
    values: dict[str, Any]
    columns: Columns
    text: str
    aspects: tuple[Aspect, ...] = ()
    problem: str | None = None

    def cell(self, column: str | None) -> str:
        return _cell(self.values, column)


def build_row(entry: Entry, columns: Columns) -> Row:
    values = _printable(entry.values)
    problem = entry.problem if values == entry.values else WRONG_ENCODING
    given = values.get(columns.text)
    text = "" if given is None else str(given)
    aspects: tuple[Aspect, ...] = ()
    if problem is None:
        try:
            _check_text(given, text)
            aspects = _aspects(text, values, columns)
        except InputError as error:
            problem = str(error)
    return Row(entry.line, values, columns, text, aspects, problem)


def _printable(value: Any) -> Any:
    if isinstance(value, str):
        return value if value.isascii() else UNDECODED.sub("\ufffd", value)
    if isinstance(value, dict):
        return {_printable(key): _printable(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_printable(item) for item in value]
    return value


def _cell(values: Mapping[str, Any], column: str | None) -> str:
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


def _aspects(text: str, values: Mapping[str, Any], columns: Columns) -> tuple[Aspect, ...]:
    listed = values.get(columns.aspect) if columns.aspect else None
    if not isinstance(listed, list):
        listed = values.get("aspects")
    if isinstance(listed, list):
        return tuple(_listed_aspect(text, item) for item in listed)
    term, start, end, polarity = (
        _cell(values, name)
        for name in (columns.aspect, columns.start, columns.end, columns.polarity)
    )
    return (_locate(text, term, start, end, polarity),) if term or start or end else ()


def _listed_aspect(text: str, item: object) -> Aspect:
    fields = item if isinstance(item, dict) else {"term": item}
    term, start, end, polarity = (
        _cell(fields, name) for name in ("term", "start", "end", "polarity")
    )
    return _locate(text, term or _cell(fields, "aspect"), start, end, polarity)


def _locate(text: str, term: str, start: str, end: str, polarity: str) -> Aspect:
    if start or end:
        span = _checked_span(text, term, start, end)
    elif found := find_term(text, term):
        span = found
    else:
        raise InputError(
            f"the aspect {term!r:.80} is not in the text as whole words; "
            'correct it, give its start and end, or pass --aspect-column "" to ignore the column'
        )
    marked = text[span[0] : span[1]]
    if len(marked) > MAX_ASPECT_WORDS and len(folded_words(marked)) > MAX_ASPECT_WORDS:
        raise InputError(f"the aspect has more than {MAX_ASPECT_WORDS} words; mark a shorter span")
    return Aspect(marked, *span, polarity or None)


def _checked_span(text: str, term: str, start_cell: str, end_cell: str) -> tuple[int, int]:
    if term and not (start_cell and end_cell):
        start = _offset("start", start_cell) if start_cell else _offset("end", end_cell) - len(term)
        end = start + len(term)
    else:
        start, end = _offset("start", start_cell), _offset("end", end_cell)
    marked = text[start:end]
    if not 0 <= start < end <= len(text):
        cause = f"are no span of a text of {len(text)} characters"
    elif not has_words(marked):
        cause = "mark only blank space"
    elif term and marked != term and folded_words(marked) != folded_words(term):
        cause = f"mark {marked!r:.80}, not {term!r:.80}"
    else:
        return start, end
    found = find_term(text, term)
    hint = f"; the term is at {found[0]}-{found[1]}" if found else ""
    raise InputError(f"the offsets {start}-{end} {cause} (count from 0, end exclusive){hint}")


def _offset(role: str, cell: str) -> int:
    # Spreadsheets and data frames write 6 as 6.0 in a column that has gaps.
    with suppress(ValueError):
        number = float(cell.replace(",", "."))
        if number.is_integer():
            return int(number)
    raise InputError(
        f"the {role} offset {cell!r:.40} is not a whole number; "
        f'correct it, or pass --{role}-column "" if that column holds no offsets'
    )
