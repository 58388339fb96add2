"""Writing a table as CSV, TSV, xlsx or Parquet, with users' text kept as text."""

import codecs
import csv
import json
import logging
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import IO, Any, TypeAlias

from absa_tf.data.files import staged
from absa_tf.data.rows.formulas import guard_formula
from absa_tf.errors import InputError

Rows: TypeAlias = Iterable[list[Any]]
"""A header, then the rows."""

TABLE_EXTENSIONS = (".csv", ".tsv", ".xlsx", ".parquet")
XLSX_MAX_ROWS = 1_048_576
XLSX_MAX_COLUMNS = 16_384
XLSX_MAX_CHARACTERS = 32_767
"""In UTF-16 units, of which an emoji takes two."""

_NOT_FOR_XML = re.compile("[\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_CUT = " [cut]"
_PARQUET_BATCH_ROWS = 2_048

logger = logging.getLogger(__name__)


def write_table(path: Path, rows: Callable[[], Rows]) -> None:
    """Write in the format that `path` ends with. Parquet calls `rows` twice, first for types."""
    extension = path.suffix.lower()
    with staged(path) as draft, draft.open("wb") as stream:
        if extension == ".xlsx":
            _write_xlsx(stream, {"aspects": rows()})
        elif extension == ".parquet":
            _write_parquet(stream, rows)
        else:
            write_delimited(stream, rows(), "\t" if extension == ".tsv" else ",")


def check_width(path: Path | None, columns: int) -> None:
    """Refuse, before any work, an input whose own columns would not fit in the output."""
    if path and path.suffix.lower() == ".xlsx":
        _check_xlsx_width(columns)


def _check_xlsx_width(columns: int) -> None:
    if columns > XLSX_MAX_COLUMNS:
        raise InputError(f"xlsx holds {XLSX_MAX_COLUMNS:,} columns; write .csv or .parquet")


def write_workbook(path: Path, sheets: Mapping[str, Rows]) -> None:
    with staged(path) as draft, draft.open("wb") as stream:
        _write_xlsx(stream, sheets)


def write_delimited(stream: IO[bytes], rows: Rows, delimiter: str = ",") -> None:
    # Excel reads UTF-8 only after a byte order mark.
    text = codecs.getwriter("utf-8-sig")(stream, "replace")
    csv.writer(text, delimiter=delimiter).writerows(
        [guard_formula(cell) if isinstance(cell, str) else cell for cell in map(_flat, row)]
        for row in rows
    )


def _flat(value: Any) -> Any:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else value


def _write_xlsx(stream: IO[bytes], sheets: Mapping[str, Rows]) -> None:
    import openpyxl  # Slow to import, and most runs never need it.

    book = openpyxl.Workbook(write_only=True)
    cut = 0

    def as_cell(sheet: Any, value: Any) -> Any:
        nonlocal cut
        is_long_number = isinstance(value, int) and abs(value) >= 10**15  # Excel would round it.
        if not (isinstance(value, str) or is_long_number):
            return value
        text = _NOT_FOR_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", str(value))
        units = text.encode("utf-16-le", "replace")
        if len(units) > 2 * XLSX_MAX_CHARACTERS:
            cut += 1
            text = (
                units[: 2 * (XLSX_MAX_CHARACTERS - len(_CUT))].decode("utf-16-le", "ignore") + _CUT
            )
        cell = openpyxl.cell.WriteOnlyCell(sheet, text)
        cell.data_type = "s"
        if guard_formula(text) != text:
            cell.quotePrefix = True  # Keeps it text when someone edits the cell.
        return cell

    try:
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            sheet.freeze_panes = "A2"
            for number, row in enumerate(rows, 1):
                if number > XLSX_MAX_ROWS:
                    raise InputError(f"xlsx holds {XLSX_MAX_ROWS:,} rows; write .csv or .parquet")
                _check_xlsx_width(len(row))
                sheet.append([as_cell(sheet, _flat(value)) for value in row])
    finally:
        book.save(stream)  # The only way to have openpyxl remove its temporary file.
    if cut:
        logger.warning(
            f"{cut:,} cells pass xlsx's limit of {XLSX_MAX_CHARACTERS:,} characters and end in "
            "[cut]; every other format keeps them whole"
        )


def _write_parquet(stream: IO[bytes], rows: Callable[[], Rows]) -> None:
    import pyarrow.parquet  # Slow to import, and most runs never need it.

    schema = pyarrow.schema(_parquet_types(iter(rows())))
    as_text = [kind == pyarrow.string() for kind in schema.types]
    body = islice(rows(), 1, None)
    with pyarrow.parquet.ParquetWriter(stream, schema) as writer:
        while batch := list(islice(body, _PARQUET_BATCH_ROWS)):
            columns = [
                [str(_flat(cell)) if is_text and cell is not None else cell for cell in cells]
                for is_text, cells in zip(as_text, zip(*batch, strict=True), strict=True)
            ]
            writer.write_batch(pyarrow.record_batch(columns, schema=schema))


def _parquet_types(rows: Iterator[list[Any]]) -> dict[str, str]:
    """A column of numbers or of booleans keeps its type; any other mixture becomes text."""
    header = next(rows)
    seen: list[set[str]] = [set() for _ in header]
    names = {bool: "bool", int: "int64", float: "double"}
    for row in rows:
        for kinds, cell in zip(seen, row, strict=True):
            if cell is not None:
                is_huge = isinstance(cell, int) and abs(cell) >= 2**63
                kinds.add("string" if is_huge else names.get(type(cell), "string"))
    return {
        name: "double"
        if kinds == {"int64", "double"}
        else kinds.pop()
        if len(kinds) == 1
        else "string"
        for name, kinds in zip(header, seen, strict=True)
    }
