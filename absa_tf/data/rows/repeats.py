"""A table repeats a review on each of its rows, but a long one is written only once."""

from collections.abc import Iterable, Iterator
from typing import Any

from absa_tf.data.rows.building import ParsedRow, cell_text
from absa_tf.data.rows.formulas import unguard_formula

MAX_REPEATED_CHARACTERS = 100_000
_LONG_CELL = 1_000
_KEPT_START = 100
_AS_ABOVE = " [as above]"
_WHOLE_IS_MISSING = (
    f"a cell ends in{_AS_ABOVE}, but the row with all of its text is gone; put that text back"
)


def repeated(cell: Any, times: int) -> Any:
    """What stands for `cell` on the later rows of a review that has this many."""
    length = len(cell) if isinstance(cell, str) else 0
    is_costly = length > _LONG_CELL and length * times > MAX_REPEATED_CHARACTERS
    return cell[:_KEPT_START] + _AS_ABOVE if is_costly else cell


def with_whole_cells(entries: Iterable[ParsedRow]) -> Iterator[ParsedRow]:
    """Undo `repeated`. In a table that was sorted since, a row waits for the one it refers to."""
    wholes: dict[tuple[str, ...], str] = {}

    def key(entry: ParsedRow, name: str) -> tuple[str, ...]:
        start = unguard_formula(entry.values[name])[:_KEPT_START]
        return cell_text(entry.values, "row"), name, start

    def restored(entry: ParsedRow) -> ParsedRow | None:
        short = [name for name, cell in entry.values.items() if _is_reference(cell)]
        if not all(key(entry, name) in wholes for name in short):
            return None
        whole = {name: wholes[key(entry, name)] for name in short}
        return entry._replace(values=entry.values | whole)

    waiting = []
    for entry in entries:
        for name, cell in entry.values.items():
            if isinstance(cell, str) and len(cell) > _LONG_CELL:
                wholes[key(entry, name)] = cell
        if whole := restored(entry):
            yield whole
        else:
            waiting.append(entry)
    for entry in waiting:
        yield restored(entry) or entry._replace(problem=_WHOLE_IS_MISSING)


def _is_reference(cell: object) -> bool:
    is_marked = isinstance(cell, str) and cell.endswith(_AS_ABOVE)
    return is_marked and len(unguard_formula(str(cell))) == _KEPT_START + len(_AS_ABOVE)
