"""Any input file as a stream of rows, in constant memory."""

import functools
import gzip
import logging
import zlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path

from absa_tf.data.formats import annotations
from absa_tf.data.formats.grid import extra_header_rows, is_blank, is_total
from absa_tf.data.formats.parsing import parse
from absa_tf.data.rows.building import EMPTY_TEXT, WRONG_ENCODING, InputRow, ParsedRow, RowBuilder
from absa_tf.data.rows.columns import ColumnRoles, candidates, describe_roles, find_columns
from absa_tf.data.rows.nested import (
    IN_LIST,
    asked_fields,
    leaves,
    nested_fields,
    spread,
    spread_header,
)
from absa_tf.data.rows.options import DEFAULT_OPTIONS, ReadOptions
from absa_tf.data.rows.ratings import read_rating
from absa_tf.data.rows.repeats import with_whole_cells
from absa_tf.data.rows.text_columns import (
    TextColumns,
    default_question,
    find_text_columns,
    holds_sentence,
    usual_text_columns,
)
from absa_tf.errors import InputError

_WITH_COLUMNS = ("csv", "tsv", "xlsx", "jsonl", "json", "parquet")
_ASKING_ROLES = ("text", "aspect", "start", "end", "question", "rating")
_SAMPLE_ROWS = 200
_SAMPLE_CHARACTERS = 1_000_000
_MOST_NOTES = 50
_RATING_ONLY = "rows with a rating and no text"

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class InputFile:
    """An open file. Iterate over it, once, for its rows; empty rows are skipped.

    With several text columns there is an `InputRow` for each cell that has text.
    In JSON Lines, `header` lists the keys of the first rows, and later rows may bring others.
    `notes` counts what was skipped or assumed so far. `aspect_lists` is the column in which the
    first rows list their aspects, if they do. `questions` has each text column, with what its
    heading asks. `unread` are other columns of prose.
    """

    name: str
    format: str
    header: list[str]
    columns: ColumnRoles
    rows: Iterator[InputRow]
    notes: Counter[str]
    aspect_lists: str | None = None
    questions: Mapping[str, str | None] = field(default_factory=dict)
    unread: Sequence[str] = ()

    def __iter__(self) -> Iterator[InputRow]:
        return self.rows

    def describe(self, roles: Sequence[str]) -> list[str]:
        """Lines that say which columns play these roles; none for a format without columns."""
        lines = describe_roles(self.columns, roles, self.aspect_lists)
        if self.unread:
            names = ", ".join(map(repr, self.unread))
            lines.append(f"not read as text: {names} (--text-column chooses, and repeats)")
        return [f"{self.name}: {line}" for line in lines] * (self.format in _WITH_COLUMNS)


@contextmanager
def open_table(
    path: Path | str,
    options: ReadOptions = DEFAULT_OPTIONS,
    roles: Sequence[str] = _ASKING_ROLES,
    *,
    one_text: bool = False,
) -> Iterator[InputFile]:
    """Open a file of any supported format, or standard input for "-".

    A bad row carries its `problem`. Only a fault of the whole file raises `InputError`.
    The columns taken for `roles` are logged. `one_text` is for a file that `predict` wrote.
    """
    name = "standard input" if str(path) == "-" else str(path)
    notes: Counter[str] = Counter()
    with ExitStack() as stack:
        with _naming_faults(name):
            format, header, parsed_rows = parse(Path(path), options, notes, stack)
            first: list[ParsedRow] = []
            if format in _WITH_COLUMNS:
                parsed_rows = map(annotations.judged, parsed_rows)
                first = _sample(parsed_rows)
                if "label" not in header and any("label" in parsed.values for parsed in first):
                    header.append("label")
            else:
                options = DEFAULT_OPTIONS  # Column options are meant for the tables beside it.
            extra, headings = extra_header_rows(header, first)
            notes["extra header rows, skipped"] = extra
            del first[:extra]
            reads_lists = format in _WITH_COLUMNS and options.aspect_column != ""
            if one_text and (usual := candidates("text", header, options)):
                options = options.with_text("text" if "text" in header else usual[0])
            asked = asked_fields(header, first, options, len(first) == _SAMPLE_ROWS)
            fields = (nested_fields(first) if format in _WITH_COLUMNS else {}) | asked
            joined = {one: key for one, key in asked.items() if IN_LIST in one}
            holders = set(fields.values())
            seen = [spread(parsed, holders, joined) for parsed in first]
            seen_headings = {
                one: headings.get(one, one) for one in spread_header(header, first, fields)
            }
            texts, listed = _texts_and_lists(seen_headings, seen, options, reads_lists)
            # An object that holds nothing to read stays one cell, as it was typed.
            opened = {fields[one] for one in (*texts.read, *asked) if one in fields}
            fields = {one: key for one, key in fields.items() if key in opened}
            header = spread_header(header, first, fields)
            headings |= {one: one.rpartition(".")[2].removesuffix(IN_LIST) for one in fields}
            questions = {one: default_question(headings.get(one, one)) for one in texts.read}
            columns = _columns(header, questions, options)[0]
        parsed_rows = chain(first, parsed_rows)
        if opened:
            parsed_rows = (spread(parsed, opened, joined) for parsed in parsed_rows)
        if format in _WITH_COLUMNS and not (options.text_columns or columns.aspect or listed):
            judged = {
                one for one in seen_headings if any(not is_blank(e.values.get(one)) for e in seen)
            }
            judged |= {f"{one}{IN_LIST}" for one in (columns.label, columns.topic) if one}
            judged |= {*texts.read, columns.question or "", columns.topic or ""}
            parsed_rows = _noting_late_prose(parsed_rows, judged, notes)
        if {"aspect", "polarity"} <= set(header):
            parsed_rows = with_whole_cells(parsed_rows)
        rows = _rows(name, parsed_rows, header, questions, options, reads_lists, notes)
        table = InputFile(
            name, format, header, columns, rows, notes, listed, questions, texts.unread
        )
        for line in table.describe(roles) if roles else ():
            logger.info(line)
        yield table


def _sample(parsed_rows: Iterator[ParsedRow]) -> list[ParsedRow]:
    """The first rows, by which the columns are judged."""
    sample, characters = [], 0
    for parsed in parsed_rows:
        sample.append(parsed)
        characters += sum(len(cell) for cell in parsed.values.values() if isinstance(cell, str))
        if len(sample) == _SAMPLE_ROWS or characters > _SAMPLE_CHARACTERS:
            break
    return sample


def _noting_late_prose(
    parsed_rows: Iterator[ParsedRow], judged: set[str], notes: Counter[str]
) -> Iterator[ParsedRow]:
    """Count the sentences in lists, and in columns that the first rows gave no way to judge."""
    for parsed in parsed_rows:
        for key, value in parsed.values.items():
            cells = leaves(key, value)
            names = (one for one, cell in cells if one not in judged and holds_sentence(one, cell))
            # Objects keyed by ids would bring new names without end.
            for name in dict.fromkeys(one if len(notes) < _MOST_NOTES else key for one in names):
                notes[f"cells of {name!r} not read as text (see --text-column)"] += 1
        yield parsed


def _texts_and_lists(
    headings: Mapping[str, str], first: list[ParsedRow], options: ReadOptions, reads_lists: bool
) -> tuple[TextColumns, str | None]:
    """The text columns, and the column that lists aspects. Labels belong to a single text."""
    header, rows = list(headings), [parsed.values for parsed in first]
    texts = find_text_columns(headings, rows, options)
    usual = [] if options.text_columns else usual_text_columns(header, rows, options)
    columns = find_columns(header, options.with_text((usual or texts.read)[0]))
    lists = (annotations.span_column(values, columns) for values in rows if reads_lists)
    listed = next(filter(None, lists), "aspects" if "aspects" in header else None)
    marked_by = columns.aspect or columns.start or listed
    if len(usual) == 1 and (marked_by or columns.polarity or columns.label):
        others = [name for name in texts.read if name not in (*usual, columns.opinion)]
        return TextColumns(usual, [] if marked_by else others + texts.unread), listed
    if marked_by and len(texts.read) > 1:
        raise InputError(
            f"the aspects in {marked_by!r} belong to one text, and there are several: "
            f"{' and '.join(map(repr, texts.read))}. Choose one with --text-column, "
            'or ignore the aspects with --aspect-column ""'
        )
    return texts, listed


def _columns(
    header: Sequence[str], questions: Mapping[str, str | None], options: ReadOptions
) -> list[ColumnRoles]:
    """The roles, once for each text column."""
    first, *others = questions
    shared = find_columns([one for one in header if one not in others], options.with_text(first))
    texts = tuple(questions) if others else ()
    return [replace(shared, text=one, texts=texts, heading=questions[one]) for one in questions]


def _rows(
    name: str,
    parsed_rows: Iterator[ParsedRow],
    header: list[str],
    questions: Mapping[str, str | None],
    options: ReadOptions,
    reads_lists: bool,
    notes: Counter[str],
) -> Iterator[InputRow]:
    known, builder = frozenset(header), RowBuilder()

    @functools.lru_cache(maxsize=64)
    def columns_with(later_keys: tuple[str, ...]) -> list[ColumnRoles]:
        return _columns([*header, *later_keys], questions, options)

    number = 0
    with _naming_faults(name):
        for parsed in parsed_rows:
            try:
                columns = columns_with(tuple(key for key in parsed.values if key not in known))
            except InputError as error:
                columns, parsed = columns_with(()), parsed._replace(problem=str(error))
            parsed = annotations.restated(parsed, columns[0]) if reads_lists else parsed
            cells = [builder.build(parsed, one, number + 1) for one in columns]
            filled = [row for row in cells if row.problem != EMPTY_TEXT]
            if not filled and is_total(parsed):
                notes["rows of totals, skipped"] += 1
                continue
            number += 1
            if parsed.problem:  # Its cells may be in the wrong columns, so it fails once.
                filled = filled[:1]
            yield from filled or [_without_text(cells[0])]


def _without_text(row: InputRow) -> InputRow:
    if read_rating(row.cell(row.columns.rating)) is None:
        return row
    return replace(row, text="", problem=None, left_out=_RATING_ONLY)


@contextmanager
def _naming_faults(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    except UnicodeError:
        raise InputError(f"{name}: {WRONG_ENCODING}") from None
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{name}: not a whole gzip file ({error}); copy it again") from None
    except OSError as error:
        raise InputError(f"{name}: {error.strerror or error}") from None
