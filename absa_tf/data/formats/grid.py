"""What CSV and spreadsheets share: a header somewhere near the top, then rows of cells."""

import re
from collections.abc import Sequence
from typing import Any

from absa_tf.data.columns import count_roles
from absa_tf.data.options import ReadOptions
from absa_tf.data.rows import UNDECODED, WRONG_ENCODING, Entry
from absa_tf.errors import InputError

HEAD_ROWS = 50
"""How far into a file its format and its header are looked for."""


def is_blank(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def header_score(cells: Sequence[Any], options: ReadOptions) -> tuple[int, int]:
    """Higher for a likelier header: a title may name a role, but names fewer and is narrower."""
    names = [str(cell) for cell in cells if not is_blank(cell)]
    roles = count_roles(names, options)
    return roles, len(names) if roles else 0


def header_names(cells: Sequence[Any]) -> list[str]:
    """The names as typed, except that blank and repeated ones are made distinct."""
    typed = ["" if is_blank(cell) else str(cell) for cell in cells]
    while typed and not typed[-1]:
        typed.pop()
    if UNDECODED.search("".join(typed)):
        raise InputError(WRONG_ENCODING)
    names: list[str] = []
    for position, name in enumerate(typed, 1):
        name = name or f"column_{position}"
        while name in names:
            name += "_"  # Roles ignore punctuation, so a repeated role is still seen as ambiguous.
        names.append(name)
    return names


def extra_header_rows(first: Sequence[Entry]) -> int:
    """How many rows of questions and ids Qualtrics has put under the header."""
    for count, entry in enumerate(first[:2], 1):
        if any(re.match(r'\s*\{\s*"ImportId"', str(cell)) for cell in entry.values.values()):
            return count
    return sum(entry.values.get("ResponseId") == "Response ID" for entry in first[:1])


def name_cells(header: Sequence[str], cells: Sequence[Any], missing: str | None) -> dict[str, Any]:
    """Cells by column name. Those beyond the header are kept too, named by their position."""
    values = dict.fromkeys(header, missing) | dict(zip(header, cells, strict=False))
    for position, cell in enumerate(cells[len(header) :], len(header) + 1):
        if not is_blank(cell):
            values[f"column_{position}"] = cell
    return values
