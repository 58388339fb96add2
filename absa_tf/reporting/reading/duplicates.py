"""Which rows repeat a review, as against those of different people who wrote the same word."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from absa_tf.data.rows.building import cell_text
from absa_tf.data.rows.columns import column_key
from absa_tf.reporting.reading.reviews import Review

_DISTINCTIVE_BYTES = 60  # About twelve English words, or twenty Chinese characters.
_ID_NAMES = ("id", "uuid", "reviewid", "responseid", "commentid", "ticketid")
_DAY = re.compile(r"\d+[-./]\d+[-./]\d+(T00:00:00)?")  # Even a quiet one can have two reviews.
_ID_UNIQUENESS, _ID_FEWEST_ROWS = 0.95, 20


class _Content(NamedTuple):
    texts: frozenset[tuple[str, str]]
    cells: frozenset[tuple[str, str]]


def split_duplicates(rows: Sequence[Review]) -> tuple[list[Review], list[Review]]:
    """Each review's first row, and its repeats.

    A repeat has the same texts and cells as an earlier row, and more in common with it than chance
    explains: a long text, or an identifier.
    """
    contents = list(map(_content, rows))
    identifiers = _identifiers(set(contents))
    firsts, repeats, seen = [], [], set()
    for row, content in zip(rows, contents, strict=True):
        if content in seen and _is_distinctive(content, identifiers):
            repeats.append(row)
        else:
            firsts.append(row)
            seen.add(content)
    return firsts, repeats


def _content(row: Review) -> _Content:
    cells = ((name, cell_text(row.columns, name)) for name in row.columns)
    return _Content(frozenset(row.texts.items()), frozenset(cell for cell in cells if cell[1]))


def _identifiers(contents: Collection[_Content]) -> set[str]:
    """The columns that tell nearly all rows apart, such as an id, an author or a time."""
    columns: dict[str, Counter[str]] = defaultdict(Counter)
    for content in contents:
        for name, value in content.cells:
            columns[name][value] += 1
    return {
        name
        for name, values in columns.items()
        if len(values) >= _ID_UNIQUENESS * values.total()
        and not all(map(_DAY.fullmatch, values))
        and (len(values) >= _ID_FEWEST_ROWS or column_key(name) in _ID_NAMES)
    }


def _is_distinctive(content: _Content, identifiers: Collection[str]) -> bool:
    size = sum(len(text.encode(errors="replace")) for _, text in content.texts)
    return size >= _DISTINCTIVE_BYTES or any(name in identifiers for name, _ in content.cells)
