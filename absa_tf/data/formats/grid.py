"""What CSV and spreadsheets share: a header somewhere near the top, then rows of cells."""

import re
from collections.abc import Sequence
from typing import Any

from absa_tf.data.rows.building import UNDECODED, WRONG_ENCODING, ParsedRow
from absa_tf.data.rows.columns import count_roles
from absa_tf.data.rows.options import ReadOptions
from absa_tf.data.rows.text_columns import is_text_heading
from absa_tf.errors import InputError

HEAD_ROWS = 50
"""How far into a file its format and its header are looked for."""

_NUMBER_OR_DATE = re.compile(r"[-+]?\d[\d.,:/ TZ+-]*([AP]M.{0,10}|UTC)?")
_SURVEY_MONKEY = ("Open-Ended Response", "Response")
_UNIT = re.compile(r"[-–—%#]|\(.{1,20}\)|\[.{1,20}\]")
_TOTAL = re.compile(r"((grand|sub) ?)?totals?:?|sum:?|average:?|mean:?", re.I)


def is_blank(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def is_value(cell: object) -> bool:
    """Whether it is a number or a date, which a heading seldom is."""
    return bool(_NUMBER_OR_DATE.fullmatch(str(cell).strip()[:50]))


def header_score(cells: Sequence[Any], options: ReadOptions) -> tuple[int, int]:
    """Higher for a likelier header: a title may name a role, but names fewer and is narrower."""
    names = [str(cell) for cell in cells if not is_blank(cell)]
    roles = count_roles(names, options)
    return roles, len(names) if roles else 0


def find_header(rows: Sequence[Sequence[Any]], options: ReadOptions) -> int | None:
    """The row that names the most roles, or else one that is shaped like a header."""
    scores = [header_score(cells, options) for cells in rows]
    named = scores.index(max(scores)) if any(roles for roles, _ in scores) else None
    shaped = _shaped_like_header(rows)
    # A row of data can have a cell such as "Feedback" too.
    if named is None or (shaped is not None and shaped < named and any(map(is_value, rows[named]))):
        return shaped
    return named


def _shaped_like_header(rows: Sequence[Sequence[Any]]) -> int | None:
    """The first row of words that asks a question, or that stands over numbers or dates."""
    filled = [[str(cell) for cell in cells if not is_blank(cell)] for cells in rows]
    width = max(map(len, filled), default=0)
    for index, names in enumerate(filled):
        if len(names) >= min(width, 2) and not any(map(is_value, names)):
            below = (cell for later in filled[index + 1 :] for cell in later)
            is_over_values = 2 * len(names) > width > 1 and any(map(is_value, below))
            if is_over_values or any(map(is_text_heading, names)):
                return index
        if len(names) == width:  # The data has begun.
            break
    return None


def header_names(cells: Sequence[Any]) -> list[str]:
    """The names as typed, except that blank and repeated ones are made distinct."""
    typed = ["" if is_blank(cell) else str(cell) for cell in cells]
    while typed and not typed[-1]:
        typed.pop()
    if UNDECODED.search("".join(typed)):
        raise InputError(WRONG_ENCODING)
    names: dict[str, None] = {}
    for position, name in enumerate(typed, 1):
        name = name or f"column_{position}"
        while name in names:
            name += "_"  # Roles ignore punctuation, so a repeated role is still seen as ambiguous.
        names[name] = None
    return list(names)


def extra_header_rows(
    header: Sequence[str], first: Sequence[ParsedRow]
) -> tuple[int, dict[str, str]]:
    """How many rows of questions, ids or units are under the header, and each column's heading."""
    headings = {name: name for name in header}
    if not first:
        return 0, headings
    second = {name: str(cell) for name, cell in first[0].values.items() if not is_blank(cell)}
    has_ids = [
        any(re.match(r'\s*\{\s*"ImportId"', str(cell)) for cell in parsed.values.values())
        for parsed in first[:2]
    ]
    if has_ids[0]:
        return 1, headings
    if any(has_ids) or second.get("ResponseId") == "Response ID":
        # Qualtrics names a column Q1, and puts its question below that. Authors can rename Q1.
        asked = {
            name: cell
            for name, cell in second.items()
            if re.match(r"Q(ID)?\d", name) or is_text_heading(cell)
        }
        return 1 + any(has_ids), headings | asked
    cells = second.values()
    if any(cell in _SURVEY_MONKEY for cell in cells) and header[0] not in second:
        # A question with several boxes heads only the first, and this row names each box.
        boxes = {name: cell for name, cell in second.items() if cell not in _SURVEY_MONKEY}
        return 1, headings | {
            name: cell if name.startswith("column_") else f"{name} {cell}"
            for name, cell in boxes.items()
        }
    is_units = len(header) > 1 and bool(cells) and all(map(_UNIT.fullmatch, cells))
    return int(is_units or _SURVEY_MONKEY[0] in cells), headings


def is_total(parsed: ParsedRow) -> bool:
    """Whether a row that has no text is a spreadsheet's sum of the others."""
    return any(_TOTAL.fullmatch(str(cell).strip()) for cell in parsed.values.values())


def name_cells(header: Sequence[str], cells: Sequence[Any], missing: str | None) -> dict[str, Any]:
    """Cells by column name. Those beyond the header are kept too, named by their position."""
    values = dict.fromkeys(header, missing) | dict(zip(header, cells, strict=False))
    for position, cell in enumerate(cells[len(header) :], len(header) + 1):
        if not is_blank(cell):
            values[f"column_{position}"] = cell
    return values
