"""From a parsed row to a checked row: its text, its aspects and what is wrong with it."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from absa_tf.data.rows.columns import ColumnRoles
from absa_tf.data.rows.spans import Span, locate, locate_by_ordinal, whole_number
from absa_tf.data.words.terms import find_occurrences, find_term, folded_words, has_words
from absa_tf.errors import InputError
from absa_tf.records import MAX_ASPECT_WORDS, MAX_QUESTION_CHARACTERS, MAX_TEXT_CHARACTERS, Aspect

# Bytes that do not decode arrive as lone surrogates, so that they spoil one row and not the file.
UNDECODED = re.compile("[\ud800-\udfff]")
WRONG_ENCODING = (
    "some bytes are not valid text; save the file as UTF-8, or name its encoding with "
    "--encoding (Excel uses cp1252 or utf-16)"
)
EMPTY_TEXT = "the text is empty; fill it in or remove the row"
_ASPECT_ROLES = ("aspect", "start", "end", "polarity", "topic", "opinion", "opinion_start")


class ParsedRow(NamedTuple):
    """What a format's parser yields."""

    line: int
    values: dict[str, Any]
    problem: str | None = None
    labels: dict[str, Any] | None = None
    """What the row marks, restated in the shape of `predict`'s output, if `values` has another."""
    left_out: str | None = None
    """Set if the file says to ignore this row's labels. It names such rows in the log."""


@dataclass(frozen=True)
class InputRow:
    """One checked row of an input file.

    `values` holds every cell as typed, in types that JSON can hold. `aspects` are those that the
    row marks by offsets or by term, located, with their polarities as typed. A row with a
    `problem` has none. `labels` is where its lists of aspects and opinions are, if it has any.
    `located` keeps the good aspects of a row whose others are its `problem`, and `guessed` are
    those without offsets whose term the text has more than once. `number` is the review's
    position from 1, which its rows share if it has several texts.
    """

    line: int
    values: dict[str, Any]
    columns: ColumnRoles
    text: str
    aspects: tuple[Aspect, ...] = ()
    problem: str | None = None
    labels: Mapping[str, Any] = field(default_factory=dict, repr=False, compare=False)
    located: tuple[Aspect, ...] = field(default=(), repr=False, compare=False)
    guessed: tuple[Aspect, ...] = field(default=(), repr=False, compare=False)
    left_out: str | None = field(default=None, repr=False)
    number: int = field(default=0, repr=False, compare=False)

    def cell(self, column: str | None) -> str:
        return cell_text(self.values, column)


class RowBuilder:
    """Builds a file's rows in order: a term given again for the same text is its next match."""

    def __init__(self) -> None:
        self._text = ""
        self._times_given: Counter[tuple[str, ...]] = Counter()

    def build(self, parsed: ParsedRow, columns: ColumnRoles, number: int = 0) -> InputRow:
        values = _printable(parsed.values)
        problem = parsed.problem if values == parsed.values else WRONG_ENCODING
        labels = values if parsed.labels is None else parsed.labels
        given = values.get(columns.text)
        text = "" if given is None else str(given)
        if text != self._text:
            self._text, self._times_given = text, Counter()
        problem = problem or _text_problem(given, text)
        located, guessed, problems = [], [], []
        for fields in () if problem or parsed.left_out else _marks(values, parsed.labels, columns):
            try:
                span, is_guess = self._span(fields)
                located.append(_aspect(text, span, fields))
                guessed += located[-1:] * is_guess
            except InputError as error:
                problems.append(str(error))
        problem = problem or "; ".join(problems) or None
        aspects = () if problem else tuple(located)
        found = (tuple(located), tuple(guessed), parsed.left_out, number)
        return InputRow(parsed.line, values, columns, text, aspects, problem, labels, *found)

    def _span(self, fields: Mapping[str, Any]) -> tuple[Span, bool]:
        text, term = self._text, cell_text(fields, "term") or cell_text(fields, "aspect")
        start, end = cell_text(fields, "start"), cell_text(fields, "end")
        if ordinal := cell_text(fields, "ordinal"):
            return locate_by_ordinal(text, term, ordinal), False
        if start or end or len(matches := find_occurrences(text, term)) < 2:
            return locate(text, term, start, end), False
        near = whole_number(cell_text(fields, "opinion_start"))
        if near is None and (opinion := find_term(text, cell_text(fields, "opinion"))):
            near = opinion[0]
        if near is not None:
            return locate(text, term, "", "", near=near), False
        words = tuple(folded_words(term))
        self._times_given[words] += 1
        return matches[(self._times_given[words] - 1) % len(matches)], True


def _printable(value: Any) -> Any:
    if isinstance(value, str):
        return value if value.isascii() else UNDECODED.sub("\ufffd", value)
    if isinstance(value, dict):
        return {_printable(key): _printable(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_printable(item) for item in value]
    return value


def cell_text(values: Mapping[str, Any], column: str | None) -> str:
    value = None if column is None else values.get(column)
    return "" if value is None else str(value).strip()


def _text_problem(given: object, text: str) -> str | None:
    if isinstance(given, list | dict):
        return "the text is a list or an object; give it as one string"
    if not has_words(text):
        return EMPTY_TEXT
    if len(text) > MAX_TEXT_CHARACTERS:
        return (
            f"the text has {len(text):,} characters and the limit is {MAX_TEXT_CHARACTERS:,}; "
            "split it"
        )
    return None


def long_question(question: str) -> str | None:
    """The problem with a question that passes the limit."""
    if len(question) <= MAX_QUESTION_CHARACTERS:
        return None
    return (
        f"the question has {len(question):,} characters and the limit is "
        f"{MAX_QUESTION_CHARACTERS:,}; shorten it"
    )


def _marks(
    values: Mapping[str, Any], labels: Mapping[str, Any] | None, columns: ColumnRoles
) -> list[Mapping[str, Any]]:
    """The fields of each aspect, from a list or from the row's cells."""
    in_column = values.get(columns.aspect) if columns.aspect else None
    for listed in (labels and labels.get("aspects"), in_column, values.get("aspects")):
        if isinstance(listed, list):
            return [item if isinstance(item, dict) else {"term": item} for item in listed]
    fields = {role: cell_text(values, getattr(columns, role)) for role in _ASPECT_ROLES}
    return [fields] if fields["aspect"] or fields["start"] or fields["end"] else []


def _aspect(text: str, span: Span, fields: Mapping[str, Any]) -> Aspect:
    marked = text[span[0] : span[1]]
    if len(marked) > MAX_ASPECT_WORDS and len(folded_words(marked)) > MAX_ASPECT_WORDS:
        raise InputError(f"the aspect has more than {MAX_ASPECT_WORDS} words; mark a shorter span")
    polarity, topic = (cell_text(fields, name) or None for name in ("polarity", "topic"))
    return Aspect(marked, *span, polarity, topic)
