"""CSV and TSV."""

import csv
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import NamedTuple

from absa_tf.data.columns import missing_column
from absa_tf.data.formats.grid import header_names, header_score, name_cells
from absa_tf.data.options import ReadOptions
from absa_tf.data.rows import Entry
from absa_tf.errors import InputError

# A file of one column has no delimiter, and its commas are often left unquoted.
_NO_DELIMITER = "\x1f"
# Far above the limit on a text, so that an overlong one is still parsed as one row.
_MAX_CELL_CHARACTERS = 10_000_000


class Layout(NamedTuple):
    """Where the header is, and how it is written."""

    score: tuple[int, int]
    position: int
    delimiter: str
    cells: list[str]


def find_layout(head: Sequence[str], options: ReadOptions) -> Layout | None:
    """The line and the delimiter that give the most convincing header."""
    layouts = []
    for index, line in enumerate(head):
        for delimiter in options.delimiter or ",;\t|":
            cells = _split(line, delimiter)
            layouts.append(Layout(header_score(cells, options), index, delimiter, cells))
    best = max(layouts, key=lambda layout: layout.score, default=None)
    return best if best and best.score[0] else None


def read_delimited(
    head: Sequence[str], rest: Iterable[str], options: ReadOptions, notes: Counter[str]
) -> tuple[list[str], Iterator[Entry]]:
    csv.field_size_limit(max(csv.field_size_limit(), _MAX_CELL_CHARACTERS))
    layout = find_layout(head, options)
    if layout is None:
        first = next(line for line in head if line.strip())
        cells = max((_split(first, delimiter) for delimiter in ",;\t"), key=len)
        raise InputError(missing_column("text", cells, options))
    notes["lines above the header, skipped"] += sum(
        bool(line.strip(layout.delimiter + " \r\n")) for line in head[: layout.position]
    )
    header = header_names(layout.cells)
    padded = f"{layout.delimiter} " in head[layout.position]
    lines = islice(enumerate(chain(head, rest), 1), layout.position + 1, None)
    return header, _entries(lines, header, layout, padded, options.quoting, notes)


def _split(line: str, delimiter: str) -> list[str]:
    # Only headers are split here, and none is this long.
    return next(csv.reader([line[:50_000]], delimiter=delimiter, skipinitialspace=True), [])


def _entries(
    lines: Iterator[tuple[int, str]],
    header: list[str],
    layout: Layout,
    padded: bool,
    quoting: str | None,
    notes: Counter[str],
) -> Iterator[Entry]:
    width = len(layout.cells)
    delimiter = layout.delimiter if width > 1 else _NO_DELIMITER
    records = _records(lines, delimiter, padded, 0 if quoting else width, notes)
    if quoting == "none":
        records = ((number, _unquoted(line, delimiter), None) for number, line in lines)
    for line, cells, problem in records:
        if not "".join(cells).strip() or (width > 1 and cells == layout.cells):
            continue
        if problem is None and "".join(cells[width:]).strip():
            problem = (
                f"the row has {len(cells)} cells and the header {width}; "
                f"put double quotes around a cell that holds {delimiter!r}"
            )
        yield Entry(line, name_cells(header, cells, ""), problem)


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
    # Prose has commas, so there it also takes a column of numbers to tell.
    columns = zip(*rows, strict=True)
    return delimiter == "\t" or any(all(map(str.isdecimal, column)) for column in columns)
