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


def with_whole_cells(parsed_rows: Iterable[ParsedRow]) -> Iterator[ParsedRow]:
    """Undo `repeated`. In a table that was sorted since, a row waits for the one it refers to."""
    wholes: dict[tuple[str, ...], str] = {}

    def key(parsed: ParsedRow, name: str) -> tuple[str, ...]:
        start = unguard_formula(parsed.values[name])[:_KEPT_START]
        return cell_text(parsed.values, "row"), name, start

    def restored(parsed: ParsedRow) -> ParsedRow | None:
        short = [name for name, cell in parsed.values.items() if _is_reference(cell)]
        if not all(key(parsed, name) in wholes for name in short):
            return None
        whole = {name: wholes[key(parsed, name)] for name in short}
        return parsed._replace(values=parsed.values | whole)

    waiting = []
    for parsed in parsed_rows:
        for name, cell in parsed.values.items():
            if isinstance(cell, str) and len(cell) > _LONG_CELL:
                wholes[key(parsed, name)] = cell
        if whole := restored(parsed):
            yield whole
        else:
            waiting.append(parsed)
    for parsed in waiting:
        yield restored(parsed) or parsed._replace(problem=_WHOLE_IS_MISSING)


def _is_reference(cell: object) -> bool:
    is_marked = isinstance(cell, str) and cell.endswith(_AS_ABOVE)
    return is_marked and len(unguard_formula(str(cell))) == _KEPT_START + len(_AS_ABOVE)
