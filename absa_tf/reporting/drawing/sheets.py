"""A report's tables as a workbook, or as a file each."""

from functools import partial
from pathlib import Path

from absa_tf.bulk.spreadsheets import write_table, write_workbook
from absa_tf.reporting.counting.figures import Figures
from absa_tf.reporting.counting.tables import TABLES


def table_files(path: Path) -> list[Path]:
    """What `write_tables` writes: one workbook, or tables-rankings.csv and so on for tables.csv."""
    if path.suffix.lower() == ".xlsx":
        return [path]
    return [path.with_name(f"{path.stem}-{name}{path.suffix}") for name in TABLES]


def write_tables(path: Path, figures: Figures) -> None:
    if path.suffix.lower() == ".xlsx":
        write_workbook(path, {name: rows(figures) for name, rows in TABLES.items()})
        return
    for file, rows in zip(table_files(path), TABLES.values(), strict=True):
        write_table(file, partial(rows, figures))
