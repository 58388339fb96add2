"""Reading back what `predict` wrote, as JSON Lines or as a table."""

import json
import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from absa_tf.bulk.spreadsheets import unguard_formula
from absa_tf.data.options import ReadOptions
from absa_tf.data.tables import Row, Table, open_table
from absa_tf.data.terms import find_term
from absa_tf.errors import InputError
from absa_tf.inference.layout import ANSWER_KEYS, ASPECT_COLUMNS, SCORE_PREFIX, TABLE_COLUMNS
from absa_tf.records import AspectPrediction

_ASPECTS = TypeAdapter(list[AspectPrediction])
_OPTIONAL = {"start": 0, "end": 0, "confidence": math.nan, "scores": {}}


class Review(NamedTuple):
    """One input row of `predict`. `is_repeat` marks its later parts in a table sorted since."""

    number: int
    text: str
    aspects: list[AspectPrediction]
    error: str | None
    columns: dict[str, Any]
    is_repeat: bool = False

    def cell(self, column: str) -> str:
        """The value in a column, whatever the case of its name."""
        wanted = column.strip().casefold()
        alike = (v for name, v in self.columns.items() if name.strip().casefold() == wanted)
        value = self.columns[column] if column in self.columns else next(alike, None)
        return "" if value is None else str(value).strip()


def read_reviews(
    path: Path, encoding: str | None = None, is_again: bool = False
) -> Iterator[Review]:
    options = ReadOptions(encoding=encoding, aspect_column="", start_column="", end_column="")
    with open_table(path, options, () if is_again else ["text"]) as table:
        if "aspects" in table.header:
            yield from _from_records(table)
        elif {"aspect", "polarity"} <= set(table.header):
            yield from _from_aspect_rows(table)
        else:
            raise InputError(
                f"{table.name} holds no predictions; make them first with: "
                "absa-tf predict RUN FILE --out predictions.jsonl"
            )


def _from_records(table: Table) -> Iterator[Review]:
    for number, row in enumerate(table, 1):
        ours = (row.columns.text, *ANSWER_KEYS)
        columns = {name: value for name, value in row.values.items() if name not in ours}
        try:
            found = [] if row.problem else _checked(row.text, row.values.get("aspects") or [])
        except (TypeError, ValueError):
            raise _not_an_aspect(table, row) from None
        yield Review(number, row.text, found, row.cell("error") or row.problem, columns)


def _from_aspect_rows(table: Table) -> Iterator[Review]:
    def restored(value: Any) -> Any:
        is_guarded = isinstance(value, str) and table.format in ("csv", "tsv")
        return unguard_formula(value) if is_guarded else value

    # A score column before ours is the user's own.
    after = table.header[table.header.index("polarity") :]
    scores = [name for name in after if name.startswith(SCORE_PREFIX)]
    ours = {table.columns.text, *TABLE_COLUMNS, *scores}
    seen: set[int] = set()
    for identity, group in groupby(table, lambda row: hash((row.cell("row"), row.text))):
        rows = list(group)
        first, text = rows[0], restored(rows[0].text)
        found = []
        for row in rows:
            if row.cell("aspect") and not row.problem:
                try:
                    fields = _aspect_fields(row, scores, text)
                    found += _checked(text, [fields | {"term": restored(fields["term"])}])
                except (TypeError, ValueError):
                    raise _not_an_aspect(table, row) from None
        is_repeat = identity in seen
        seen.add(identity)
        yield Review(
            number=int(first.cell("row")) if first.cell("row").isdecimal() else first.line,
            text=text,
            aspects=found,
            error=first.cell("error") or first.problem,
            columns={restored(k): restored(v) for k, v in first.values.items() if k not in ours},
            is_repeat=is_repeat,
        )


def _aspect_fields(row: Row, scores: list[str], text: str) -> dict[str, Any]:
    fields: dict[str, Any] = {
        field: row.cell(column) for column, field in ASPECT_COLUMNS.items() if row.cell(column)
    }
    fields["scores"] = {
        name.removeprefix(SCORE_PREFIX): row.cell(name) for name in scores if row.cell(name)
    }
    if row.cell("words").endswith("]]"):  # Not when xlsx had to cut it.
        fields["words"] = [
            {"word": text[start:end], "start": start, "end": end, "weight": weight}
            for start, end, weight in json.loads(row.cell("words"))
        ]
    return fields


def _checked(text: str, listed: list[dict[str, Any]]) -> list[AspectPrediction]:
    aspects = _ASPECTS.validate_python([_OPTIONAL | fields for fields in listed])
    return [_located(text, aspect) for aspect in aspects]


def _located(text: str, aspect: AspectPrediction) -> AspectPrediction:
    if text[aspect.start : aspect.end].strip() == aspect.term.strip():
        return aspect
    # The text was edited in a spreadsheet, so the offsets would mark the wrong words.
    start, end = find_term(text, aspect.term) or (0, 0)
    return replace(aspect, start=start, end=end, words=None)


def _not_an_aspect(table: Table, row: Row) -> InputError:
    return InputError(
        f"{table.name}:{row.line}: an aspect needs a term, a polarity, and numbers for its "
        "offsets and scores, as `predict` writes them"
    )
