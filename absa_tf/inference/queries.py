"""What a caller asks of `predict`, checked and listed as one query a row."""

import operator
from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from absa_tf.errors import InputError
from absa_tf.records import MAX_QUESTION_CHARACTERS, AspectQueries, AspectQuery

_OFFSET_LIMIT = 2**62


class Query(NamedTuple):
    """One row of a request: a text's index and what is asked of it."""

    row: int
    aspect: AspectQuery | None = None


def checked_texts(texts: Sequence[str]) -> list[str]:
    if isinstance(texts, str | bytes):
        raise InputError("predict takes a list of texts: write predict([text])")
    if isinstance(texts, Mapping) or hasattr(texts, "columns"):
        raise InputError(
            'predict takes texts, not a table: write predict(frame["Review"]) '
            'or predict_frame(frame, text="Review")'
        )
    checked = ["" if _is_missing(text) else text for text in texts]
    for index, text in enumerate(checked):
        if not isinstance(text, str):
            raise InputError(f"texts[{index}] is {type(text).__name__}; every text must be a str")
    return checked


def checked_questions(count: int, questions: str | Sequence[str | None] | None) -> list[str]:
    """A question for each text; an empty one where there is none."""
    given = [questions] * count if questions is None or isinstance(questions, str) else questions
    checked = ["" if _is_missing(question) else question for question in given]
    if len(checked) != count:
        raise InputError(f"questions needs one str for all, or one for each of the {count} texts")
    for question in checked:
        if not isinstance(question, str) or len(question) > MAX_QUESTION_CHARACTERS:
            raise InputError(
                f"a question is a str of at most {MAX_QUESTION_CHARACTERS} characters; "
                f"shorten or replace {question!r:.60}"
            )
    return [str(question).strip() for question in checked]


def _is_missing(cell: object) -> bool:
    """None, NaN or pandas' NA: what a data frame holds for an empty cell."""
    if isinstance(cell, float | np.floating):
        return bool(np.isnan(cell))
    return cell is None or type(cell).__name__ in ("NAType", "NaTType")


def list_queries(count: int, aspects: AspectQueries | None) -> list[Query]:
    if aspects is None:
        return [Query(index) for index in range(count)]
    if isinstance(aspects, str) or len(aspects) != count:
        raise InputError(
            f"aspects needs one entry for each of the {count} texts, such as "
            "aspects=[['pizza', 'service']] for one text"
        )
    return [Query(index, query) for index, entry in enumerate(aspects) for query in _queries(entry)]


def _queries(entry: Any) -> list[AspectQuery | None]:
    if _is_missing(entry):
        return [None]
    try:
        is_single = isinstance(entry, str) or (len(entry) == 2 and isinstance(entry[0], Integral))
        return [_query(query) for query in ([entry] if is_single else entry)]
    except (TypeError, ValueError):
        raise InputError(f"an aspect is a term or a (start, end) pair; got {entry!r}") from None


def _query(query: Any) -> AspectQuery:
    if isinstance(query, str):
        return str(query)
    start, end = (max(-_OFFSET_LIMIT, min(operator.index(at), _OFFSET_LIMIT)) for at in query)
    return start, end
