"""Keeping a CSV cell from being run as a formula, and reading such a cell back."""

import re

# Apostrophes are matched too, so that a cell which already starts with one can be restored.
_FORMULA = re.compile(r"'*(\s*[=+\-@]|[\t\r])")
_NEGATIVE_NUMBER = re.compile(r"-\d+([.,]\d+)?")


def guard_formula(cell: str) -> str:
    """Put an apostrophe before a cell that a spreadsheet would run. A number such as -5 is safe."""
    return f"'{cell}" if _FORMULA.match(cell) and not _NEGATIVE_NUMBER.fullmatch(cell) else cell


def unguard_formula(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
