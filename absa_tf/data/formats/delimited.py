"""CSV and TSV."""

import csv
import io
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import accumulate, chain, islice
from typing import NamedTuple

from absa_tf.data.formats.grid import (
    find_header,
    header_names,
    header_score,
    is_blank,
    is_value,
    name_cells,
)
from absa_tf.data.rows.building import ParsedRow
from absa_tf.data.rows.columns import missing_column
from absa_tf.data.rows.options import ReadOptions
from absa_tf.errors import InputError

# A file of one column has no delimiter, and its commas are often left unquoted.
_NO_DELIMITER = "\x1f"
# Far above the limit on a text, so that an overlong one is still parsed as one row.
_MAX_CELL_CHARACTERS = 10_000_000
_MAX_HEADER_CHARACTERS = 1_000_000
_HEADER_LINES = 10


class CsvHeader(NamedTuple):
    """Where the header is, and how it is written. It takes `lines` from `position` on."""

    score: tuple[int, int]
    position: int
    lines: int
    delimiter: str
    cells: list[str]
    is_over_values: bool


def find_csv_header(head: Sequence[str], options: ReadOptions) -> CsvHeader | None:
    """The line and the delimiter that give the most convincing header."""
    records = list(_joined(head))
    csv_headers = []
    for delimiter in options.delimiter or ",;\t|":
        rows = [_split("".join(lines), delimiter) for _, lines in records]
        if (index := find_header(rows, options)) is not None:
            (position, lines), cells = records[index], rows[index]
            below = [row for row in rows[index + 1 :] if row]
            is_over_values = all(len(row) == len(cells) > 1 for row in below[:-1]) and any(
                is_value(cell) for row in below for cell in row
            )
            score = header_score(cells, options)[0], sum(not is_blank(cell) for cell in cells)
            csv_headers.append(
                CsvHeader(score, position, len(lines), delimiter, cells, is_over_values)
            )
    return max(csv_headers, key=lambda csv_header: csv_header.score, default=None)


def read_delimited(
    head: Sequence[str], rest: Iterable[str], options: ReadOptions, notes: Counter[str]
) -> tuple[list[str], Iterator[ParsedRow]]:
    csv_header = find_csv_header(head, options)
    if csv_header is None:
        first = next(line for line in head if line.strip())
        cells = max((_split(first, delimiter) for delimiter in ",;\t"), key=len)
        raise InputError(missing_column("text", cells, options))
    notes["lines above the header, skipped"] += sum(
        bool(line.strip(csv_header.delimiter + " \r\n")) for line in head[: csv_header.position]
    )
    header = header_names(csv_header.cells)
    padded = f"{csv_header.delimiter} " in head[csv_header.position]
    lines = islice(enumerate(chain(head, rest), 1), csv_header.position + csv_header.lines, None)
    return header, _parsed_rows(lines, header, csv_header, padded, options.quoting, notes)


def _joined(head: Sequence[str]) -> Iterator[tuple[int, Sequence[str]]]:
    """Each record's position and lines. A quoted heading may span several lines."""
    position = 0
    while position < len(head):
        quotes = accumulate(line.count('"') for line in head[position : position + _HEADER_LINES])
        count = next((lines for lines, seen in enumerate(quotes, 1) if seen % 2 == 0), 1)
        yield position, head[position : position + count]
        position += count


def _split(record: str, delimiter: str) -> list[str]:
    csv.field_size_limit(max(csv.field_size_limit(), _MAX_CELL_CHARACTERS))
    lines = io.StringIO(record[:_MAX_HEADER_CHARACTERS], newline="")
    return next(csv.reader(lines, delimiter=delimiter, skipinitialspace=True), [])


def _parsed_rows(
    lines: Iterator[tuple[int, str]],
    header: list[str],
    csv_header: CsvHeader,
    padded: bool,
    quoting: str | None,
    notes: Counter[str],
) -> Iterator[ParsedRow]:
    width = len(csv_header.cells)
    delimiter = csv_header.delimiter if width > 1 else _NO_DELIMITER
    records = _records(lines, delimiter, padded, 0 if quoting else width, notes)
    if quoting == "none":
        records = ((number, _unquoted(line, delimiter), None) for number, line in lines)
    for line, cells, problem in records:
        if not "".join(cells).strip() or (width > 1 and cells == csv_header.cells):
            continue
        if problem is None and "".join(cells[width:]).strip():
            problem = (
                f"the row has {len(cells)} cells and the header {width}; "
                f"put double quotes around a cell that holds {delimiter!r}"
            )
        yield ParsedRow(line, name_cells(header, cells, ""), problem)


def _records(
    lines: Iterator[tuple[int, str]], delimiter: str, padded: bool, width: int, notes: Counter[str]
) -> Iterator[tuple[int, list[str], str | None]]:
    """Parse strictly. A stray quote spoils its own line; those it swallowed are parsed again."""
    taken: list[tuple[int, str]] = []
    again: deque[tuple[int, str]] = deque()

    def take() -> str | None:
        numbered = again.popleft() if again else next(lines, None)
        if numbered is None:
            return None
        taken.append(numbered)
        return numbered[1]

    while True:
        reader = csv.reader(
            iter(take, None), delimiter=delimiter, skipinitialspace=padded, strict=True
        )
        problem = 'a quoted cell is not closed; write a quote inside quotes as ""'
        with suppress(csv.Error):
            for cells in reader:
                if len(taken) > 1 and _are_rows([line for _, line in taken], delimiter, width):
                    problem = (
                        f"a quote would join the rows from here to line {taken[-1][0]}"
                        "; pass --quoting none if quotes are text, or --quoting standard if not"
                    )
                    break
                yield taken[0][0], cells, None
                taken.clear()
            else:
                return
        number, line = taken[0]
        again.extendleft(reversed(taken[1:]))
        taken.clear()
        # Without commas to protect, many programs quote nothing, so the quote is part of the text.
        literal = delimiter in ("\t", _NO_DELIMITER)
        notes["rows whose opening quote is read as text (see --quoting)"] += literal
        yield number, _unquoted(line, delimiter), None if literal else problem


def _unquoted(line: str, delimiter: str) -> list[str]:
    return line.rstrip("\r\n").split(delimiter)


def _are_rows(lines: Sequence[str], delimiter: str, width: int) -> bool:
    """Whether the lines of one quoted record are likelier rows that two stray quotes joined."""
    rows = [_unquoted(line, delimiter) for line in lines if line.strip()]
    if width < 2 or any(len(row) != width for row in rows):
        return False
    # Lines of prose can have equally many commas by chance, so CSV also needs a numeric column.
    columns = zip(*rows, strict=True)
    return delimiter == "\t" or any(all(map(str.isdecimal, column)) for column in columns)
