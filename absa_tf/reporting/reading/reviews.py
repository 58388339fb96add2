"""Reading back what was predicted: JSON Lines, a table, a data frame or `Prediction`s."""

import json
import math
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from pydantic import TypeAdapter

from absa_tf.data.input_file import InputFile, open_table
from absa_tf.data.rows.building import EMPTY_TEXT, InputRow, cell_text
from absa_tf.data.rows.formulas import unguard_formula
from absa_tf.data.rows.options import ReadOptions
from absa_tf.data.words.terms import find_term
from absa_tf.errors import InputError
from absa_tf.inference.frames import text_column
from absa_tf.inference.layout import (
    ANSWER_KEYS,
    ASPECT_COLUMNS,
    CELL_KEYS,
    FILING_COLUMNS,
    OPINION_COLUMNS,
    SCORE_PREFIX,
    TABLE_COLUMNS,
    Record,
    findings,
    input_columns,
    names_cell,
)
from absa_tf.records import Prediction, WordWeight
from absa_tf.reporting.reading.marks import Mark, marks

if TYPE_CHECKING:
    from pandas import DataFrame

_MALFORMED = (
    "an aspect needs a term, a polarity, and numbers for its offsets and scores, as `predict` "
    "writes them"
)
_ADDED_COLUMNS = (*OPINION_COLUMNS, "request", *FILING_COLUMNS, "presence")
_TRUE = ("true", "1", "1.0")
_FAULTS = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)
_STRICT_JSON = json.JSONDecoder(parse_constant=int)  # NaN is then an error.
_WORDS = TypeAdapter(list[WordWeight])


class Mention(NamedTuple):
    """An opinion, or an aspect without one. `confidence` is None if the file has none.

    `column` is the key, in the review's `texts`, of the text that `marks` are in.
    `found_theme` is for one that the user's topics left, and `reason` names what it says.
    """

    term: str
    phrase: str
    label: str
    confidence: float | None
    topic: str
    marks: list[Mark]
    column: str = ""
    is_request: bool = False
    found_theme: str = ""
    reason: str = ""

    @property
    def is_bare(self) -> bool:
        """Whether the aspect is its own opinion, as "Parking" is under "Cons"."""
        return bool(self.term) and self.term == self.phrase


class Review(NamedTuple):
    """One input row of `predict`. It is read in parts: one a text, or more from a sorted table.

    `texts` are by column, or under "" if the file has one. A rating alone has none.
    `source` names its file, if there are several.
    """

    number: int
    texts: dict[str, str]
    mentions: list[Mention]
    error: str | None
    columns: dict[str, Any]
    labels: list[str]
    has_topics: bool
    source: str = ""

    @property
    def place(self) -> str:
        return f"{self.source}, row {self.number:,}" if self.source else f"row {self.number:,}"


def read_files(paths: Sequence[Path], encoding: str | None = None) -> Iterator[Review]:
    if len({path.resolve() for path in paths}) < len(paths):
        raise InputError("a file of predictions is given twice; name each once")
    # The page is shared, so it names folders only where it must.
    has_namesakes = len({path.name for path in paths}) < len(paths)
    for path in paths:
        source = str(path) if has_namesakes else path.name
        for review in read_reviews(path, encoding):
            yield review._replace(source=source) if len(paths) > 1 else review


def read_reviews(path: Path, encoding: str | None = None) -> Iterator[Review]:
    untouched = None if encoding else _untouched_reviews(path)
    yield from _any_reviews(path, encoding) if untouched is None else untouched


def _untouched_reviews(path: Path) -> list[Review] | None:
    """JSON Lines just as `predict` wrote them, which need none of the slow checks. Else None."""
    if path.suffix.lower() != ".jsonl" or not path.is_file():
        return None
    reviews = []
    try:
        with path.open(encoding="utf-8") as lines:
            for number, line in enumerate(lines, 1):
                record = _STRICT_JSON.decode(line)
                if "\\ud" in line or not _is_untouched(record):  # It may be half a character.
                    return None
                reviews.append(_from_record(number, record, ""))
    except (InputError, RecursionError, *_FAULTS):
        return None
    return reviews or None


def _is_untouched(record: Record) -> bool:
    text = record["text"]
    is_in_place = all(text[one["start"] : one["end"]] == one["term"] for one in record["aspects"])
    return isinstance(text, str) and is_in_place and "error" in record


def _any_reviews(path: Path, encoding: str | None) -> Iterator[Review]:
    options = ReadOptions(encoding=encoding, aspect_column="", start_column="", end_column="")
    with open_table(path, options, ["text"], one_text=True) as table:
        if "aspects" in table.header:
            for number, row in enumerate(table, 1):
                record = {k: v for k, v in row.values.items() if k != row.columns.text}
                record["text"] = row.text
                if _is_unreadable(row):
                    record |= {"aspects": [], "opinions": []}
                    record["error"] = row.cell("error") or row.problem
                yield _from_record(number, record, f"{table.name}:{row.line}")
        else:
            yield from _from_rows(table.name, table.header, table.columns.text, _restored(table))


def _is_unreadable(row: InputRow) -> bool:
    """A row with no text is a rating alone, unless it has an `error` of its own."""
    return bool(row.problem) and not (row.problem == EMPTY_TEXT and "error" in row.values)


def frame_reviews(frame: "DataFrame", text: Hashable | None = None) -> Iterator[Review]:
    """From what `predict_frame` returned."""
    text, header = str(text_column(frame, text)), list(map(str, frame.columns))
    cells = frame.astype(object).where(frame.notna(), None).itertuples(index=False, name=None)
    rows = (dict(zip(header, row, strict=True)) for row in cells)
    return _from_rows("the frame", header, text, enumerate(rows, 1))


def listed_reviews(predictions: Iterable[Prediction | Record]) -> Iterator[Review]:
    for number, one in enumerate(predictions, 1):
        record = one.to_dict() if isinstance(one, Prediction) else one
        if not isinstance(record, Mapping) or "aspects" not in record:
            raise InputError("a report is made from predictions: give it model.predict(texts)")
        yield _from_record(number, record, f"prediction {number}")


def _from_record(number: int, record: Record, place: str) -> Review:
    theirs = input_columns(record)  # For a model that finds none, "opinions" may be the user's.
    ours = ["text", *ANSWER_KEYS, *["opinions"] * ("opinions" not in theirs)]
    column = ""
    if names_cell(record):
        number, column = record["row"], cell_text(record, "column")
        ours += CELL_KEYS
    opinions = record.get("opinions") if "opinions" in ours else None
    columns = {name: value for name, value in record.items() if name not in ours}
    try:
        pairs = findings(record["aspects"] or [], opinions or [])
        return _review(number, column, record["text"], pairs, cell_text(record, "error"), columns)
    except _FAULTS:
        raise InputError(f"{place}: {_MALFORMED}") from None


def _restored(table: InputFile) -> Iterator[tuple[int, Record]]:
    def restored(value: Any) -> Any:
        is_guarded = isinstance(value, str) and table.format in ("csv", "tsv")
        return unguard_formula(value) if is_guarded else value

    for row in table:
        cells = {restored(name): restored(value) for name, value in row.values.items()}
        if _is_unreadable(row):
            cells |= dict.fromkeys(cells.keys() & {"aspect", "opinion"})
            cells["error"] = row.cell("error") or row.problem
        yield row.line, cells


def _from_rows(
    name: str, header: list[str], text_name: str, rows: Iterable[tuple[int, Record]]
) -> Iterator[Review]:
    if not {"aspect", "polarity"} <= set(header):
        raise InputError(
            f"{name} holds no predictions; make them first with predict, "
            "or both steps at once with: absa-tf analyze FILE --out report.html"
        )
    # A column with one of these names before ours is the user's own.
    added = [
        column
        for column in header[header.index("polarity") :]
        if column.startswith(SCORE_PREFIX) or column in _ADDED_COLUMNS
    ]
    ours = {text_name, *TABLE_COLUMNS, *added}
    has_cells = tuple(header[:2]) == CELL_KEYS
    if not has_cells:
        ours.remove("column")

    def place(row: tuple[int, Record]) -> tuple[Any, str, Any]:
        cells = row[1]
        return cells.get("row"), cell_text(cells, "column") * has_cells, cells.get(text_name)

    for (number, source, _), group in groupby(rows, place):
        lines, parts = zip(*group, strict=True)
        first = parts[0]
        text = "" if first.get(text_name) is None else str(first[text_name])
        number = int(number) if str(number).isdecimal() else lines[0]
        columns = {column: value for column, value in first.items() if column not in ours}
        try:
            pairs = [_pair(cells, added, text) for cells in parts]
            review = _review(number, source, text, pairs, cell_text(first, "error"), columns)
        except _FAULTS:
            raise InputError(f"{name}:{lines[0]}: {_MALFORMED}") from None
        yield review


def _pair(cells: Record, added: list[str], text: str) -> tuple[Record, Record]:
    """A table's row as the aspect and the opinion that it was written from."""

    def fields(columns: Mapping[str, str]) -> Record:
        filled = {field: cell_text(cells, column) for column, field in columns.items()}
        return {field: cell for field, cell in filled.items() if cell}

    filed = {name: cell_text(cells, name) for name in FILING_COLUMNS if name in added}
    aspect, opinion = {}, {}
    if cell_text(cells, "aspect"):
        aspect = fields(ASPECT_COLUMNS) | filed
        aspect |= fields({"presence": "presence"}) if "presence" in added else {}
        scores = (column for column in added if column.startswith(SCORE_PREFIX))
        aspect["scores"] = fields({column: column.removeprefix(SCORE_PREFIX) for column in scores})
        if cell_text(cells, "words").endswith("]]"):  # Not when xlsx had to cut it.
            aspect["words"] = [
                {"word": text[start:end], "start": start, "end": end, "weight": weight}
                for start, end, weight in json.loads(cell_text(cells, "words"))
            ]
    if "opinion" in added and cell_text(cells, "opinion"):
        opinion = fields(OPINION_COLUMNS) | filed
        opinion["request"] = "request" in added and cell_text(cells, "request").lower() in _TRUE
    return aspect, opinion


def _review(
    number: int,
    column: str,
    text: str,
    pairs: list[tuple[Record, Record]],
    error: str,
    columns: Record,
) -> Review:
    mentions = [_mention(column, text, *pair) for pair in pairs if any(pair)]
    labels = dict.fromkeys(label for aspect, _ in pairs for label in aspect.get("scores", ()))
    labels |= dict.fromkeys(mention.label for mention in mentions)
    has_topics = any("topic" in part for pair in pairs for part in pair)
    texts = {column: text} if text else {}
    return Review(number, texts, mentions, error or None, columns, list(labels), has_topics)


def _mention(column: str, text: str, aspect: Record, opinion: Record) -> Mention:
    verdict = opinion or aspect
    term, phrase = aspect["term"] if aspect else "", opinion["text"] if opinion else ""
    # A complaint stays a complaint, however doubtful the word that it is about.
    chances = (verdict.get("confidence"), None if opinion else aspect.get("presence"))
    doubts = [one for one in chances if one is not None]
    span, is_in_place = _located(text, term, aspect)
    words = _WORDS.validate_python(aspect["words"]) if is_in_place and aspect.get("words") else []
    return Mention(
        term=term.strip(),
        phrase=phrase.strip(),
        label=verdict["polarity"].strip(),
        confidence=min(filter(math.isfinite, map(float, doubts)), default=None),
        topic=(verdict.get("topic") or "").strip(),
        marks=marks(span, _located(text, phrase, opinion)[0], words),
        column=column,
        is_request=opinion.get("request") is True,
        found_theme=(verdict.get("found_theme") or "").strip(),
        reason=(opinion.get("reason") or "").strip(),
    )


def _located(text: str, words: str, fields: Record) -> tuple[tuple[int, int], bool]:
    start, end = int(float(fields.get("start", 0))), int(float(fields.get("end", 0)))
    if start >= 0 and text[start:end].strip() == words.strip():
        return (start, min(end, len(text))), True
    # The text was edited in a spreadsheet, so the offsets would mark the wrong words.
    return find_term(text, words) or (0, 0), False
