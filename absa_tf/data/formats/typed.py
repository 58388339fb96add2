"""Formats whose cells have types: xlsx and Parquet."""

import datetime
import math
import re
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import islice
from typing import IO, Any

from absa_tf.data.formats.grid import (
    HEAD_ROWS,
    find_header,
    header_names,
    header_score,
    is_blank,
    name_cells,
)
from absa_tf.data.rows.building import ParsedRow
from absa_tf.data.rows.columns import missing_column
from absa_tf.data.rows.options import ReadOptions
from absa_tf.errors import InputError

_PARQUET_BATCH_ROWS = 256


def read_parquet(stream: IO[bytes]) -> tuple[list[str], Iterator[ParsedRow]]:
    import pyarrow.parquet  # Slow to import, and most runs never need it.

    with _reading("Parquet"):
        file = pyarrow.parquet.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)

    def parsed_rows() -> Iterator[ParsedRow]:
        with _reading("Parquet"):
            batches = file.iter_batches(_PARQUET_BATCH_ROWS, use_threads=False)
            rows = (row for batch in batches for row in batch.to_pylist())
            for number, row in enumerate(rows, 1):
                yield ParsedRow(number, plain(row))

    return file.schema_arrow.names, parsed_rows()


def read_xlsx(
    stream: IO[bytes], options: ReadOptions, notes: Counter[str], stack: ExitStack
) -> tuple[list[str], Iterator[ParsedRow]]:
    import openpyxl  # Slow to import, and most runs never need it.

    with _reading("xlsx"), warnings.catch_warnings(action="ignore"):
        book = openpyxl.load_workbook(stream, read_only=True, data_only=True)
    stack.callback(book.close)
    sheets = [sheet for sheet in book.worksheets if options.sheet in (None, sheet.title)]
    if not sheets:
        raise InputError(f"no sheet {options.sheet!r}; choose from {', '.join(book.sheetnames)}")
    sheets.sort(key=lambda sheet: sheet.sheet_state != "visible")
    heads = {sheet.title: list(islice(_sheet_rows(sheet), HEAD_ROWS)) for sheet in sheets}
    if not any(heads.values()):
        raise InputError("the workbook is empty")
    headers = [
        (header_score(head[index][1], options), len(head[index][1]), title, index)
        for title, head in heads.items()
        if (index := find_header([cells for _, cells in head], options)) is not None
    ]
    if not headers:
        _, cells = next(filter(None, heads.values()))[0]
        names = [str(cell) for cell in cells if not is_blank(cell)]
        raise InputError(missing_column("text", names, options))
    *_, title, index = max(headers, key=lambda header: header[:2])
    cells = heads[title][index][1]
    notes["lines above the header, skipped"] += index
    notes[f"sheets besides {title!r}, not read (see --sheet)"] += sum(map(bool, heads.values())) - 1
    header = header_names(cells)
    rows = islice(_sheet_rows(book[title]), index + 1, None)
    return header, (ParsedRow(number, name_cells(header, row, None)) for number, row in rows)


def _sheet_rows(sheet: Any) -> Iterator[tuple[int, list[Any]]]:
    sheet.reset_dimensions()  # Some programs record a wrong size, which would cut the sheet short.
    with _reading("xlsx"):
        for number, row in enumerate(sheet.iter_rows(), 1):
            cells = [_shown(cell) for cell in row]
            if not all(map(is_blank, cells)):
                yield number, cells


def _shown(cell: Any) -> Any:
    value = cell.value
    if isinstance(value, str):
        # xlsx stores a control character, such as a carriage return, as _x000D_.
        return re.sub(r"_x(00[01][0-9A-F])_", lambda code: chr(int(code[1], 16)), value)
    if type(value) is int and re.fullmatch("00+", cell.number_format):
        return str(value).zfill(len(cell.number_format))
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    return plain(value)


def plain(value: Any) -> Any:
    """The value in types that JSON can hold."""
    match value:
        case None | str() | int():
            return value
        case float():
            return value if math.isfinite(value) else None
        case dict():
            return {key: plain(item) for key, item in value.items()}
        case list() | tuple():
            return [plain(item) for item in value]
        case bytes():
            return value.decode(errors="surrogateescape")
        case datetime.date() | datetime.time():
            return value.isoformat()
    return str(value)


@contextmanager
def _reading(kind: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # On a damaged file these libraries raise errors of any class.
        raise InputError(
            f"not a readable {kind} file ({error}); save it again, or name its format with --format"
        ) from error
