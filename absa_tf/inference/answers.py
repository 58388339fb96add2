"""From texts to `Prediction`s through the model's signatures, in this process or over gRPC."""

import abc
import operator
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from absa_tf.errors import InputError
from absa_tf.records import (
    MAX_REQUEST_ROWS,
    MAX_TEXT_CHARACTERS,
    AspectPrediction,
    AspectQueries,
    AspectQuery,
    Prediction,
    WordWeight,
)

Arrays: TypeAlias = dict[str, np.ndarray]

OK = "ok"
CANNOT_EXTRACT = (
    "this model cannot find aspects: name them (an aspect column, --aspect or aspects=), "
    "or train an encoder preset such as encoder-small"
)
_ANSWER = ("start", "end", "polarity", "confidence", "scores")
_OFFSET_LIMIT = 2**62


class _Question(NamedTuple):
    """One row of a request: a text's index and what is asked of it."""

    row: int
    query: AspectQuery | None = None


class SignatureAnalyzer(abc.ABC):
    """`predict`, for anything that can run the SavedModel signatures."""

    rows_per_call = MAX_REQUEST_ROWS
    characters_per_call = 500_000
    repeat_cost = 1.0
    """The share of a text's size that each further aspect of it adds to a call."""

    @property
    @abc.abstractmethod
    def labels(self) -> list[str]:
        """The polarities, in the order of the model's scores."""

    @property
    @abc.abstractmethod
    def extracts(self) -> bool:
        """Whether the model finds aspects by itself."""

    @abc.abstractmethod
    def run_signature(self, name: str, inputs: Arrays) -> Arrays:
        """Run one signature. Strings are object arrays of UTF-8 bytes; integers are int64."""

    def predict(
        self, texts: Sequence[str], aspects: AspectQueries | None = None, *, explain: bool = False
    ) -> list[Prediction]:
        """One `Prediction` for each text, in order. A bad text gets an `error`, not an exception.

        Args:
            texts: The reviews.
            aspects: For each text a term, or a list of terms and `(start, end)` spans, or None
                to have the model find its aspects. An empty list asks nothing.
            explain: Whether each aspect gets its word weights.
        """
        texts = _checked_texts(texts)
        questions = _questions(len(texts), aspects)
        unmarked = [question for question in questions if question.query is None]
        if unmarked and not self.extracts:
            raise InputError(CANNOT_EXTRACT)

        found: list[list[AspectPrediction]] = [[] for _ in texts]
        errors: list[list[str]] = [[] for _ in texts]
        extra: list[dict[str, Any]] = [{} for _ in texts]
        for (index, query), row in zip(questions, self._ask(texts, questions), strict=True):
            status = row["status"].decode()
            if status != OK:
                errors[index].append(status if query is None else f"{query!r}: {status}")
            elif query is None:
                answers = zip(
                    *(row[name][: row["count"]].tolist() for name in _ANSWER), strict=True
                )
                found[index] = [self._aspect(texts[index], *answer) for answer in answers]
                extra[index] = _other_outputs(row)
            else:
                found[index].append(self._aspect(texts[index], *(row[name] for name in _ANSWER)))
        if explain:
            found = self._explained(texts, found)
        return [
            Prediction(text, answers, "; ".join(reasons) or None, extra=other)
            for text, answers, reasons, other in zip(texts, found, errors, extra, strict=True)
        ]

    def _aspect(
        self, text: str, start: int, end: int, polarity: bytes, confidence: float, scores: Any
    ) -> AspectPrediction:
        by_label = dict(zip(self.labels, map(float, scores), strict=True))
        return AspectPrediction(
            text[start:end], start, end, polarity.decode(), confidence, by_label
        )

    def _explained(
        self, texts: list[str], found: list[list[AspectPrediction]]
    ) -> list[list[AspectPrediction]]:
        spans = [_Question(i, (one.start, one.end)) for i, row in enumerate(found) for one in row]
        rows = self._run("explain", texts, spans)

        def with_words(text: str, aspect: AspectPrediction) -> AspectPrediction:
            row = next(rows)
            columns = (row[name][: row["count"]].tolist() for name in ("start", "end", "weight"))
            words = [
                WordWeight(text[start:end], start, end, weight)
                for start, end, weight in zip(*columns, strict=True)
            ]
            return replace(aspect, words=words)

        return [[with_words(texts[i], one) for one in row] for i, row in enumerate(found)]

    def _ask(self, texts: list[str], questions: list[_Question]) -> Iterator[dict[str, Any]]:
        """Each question's output row, in order, with like questions sharing requests."""
        kinds = {type(None): "analyze", str: "serving_default", tuple: "classify_span"}
        rows = {
            kind: self._run(name, texts, [one for one in questions if type(one.query) is kind])
            for kind, name in kinds.items()
        }
        return (next(rows[type(question.query)]) for question in questions)

    def _run(
        self, name: str, texts: list[str], questions: list[_Question]
    ) -> Iterator[dict[str, Any]]:
        for chunk in self._chunks(texts, questions):
            inputs = {"text": _utf8([texts[question.row] for question in chunk])}
            queries: list[Any] = [question.query for question in chunk]
            if name == "serving_default":
                inputs["aspect"] = _utf8(queries)
            elif name != "analyze":
                inputs["start"], inputs["end"] = np.array(queries, np.int64).T.copy()
            outputs = self.run_signature(name, inputs)
            columns = [array.tolist() if array.ndim == 1 else array for array in outputs.values()]
            for values in zip(*columns, strict=True):
                yield dict(zip(outputs, values, strict=True))

    def _chunks(self, texts: list[str], questions: list[_Question]) -> Iterator[list[_Question]]:
        chunk: list[_Question] = []
        characters = 0
        for question in questions:
            size = len(texts[question.row])
            if chunk and chunk[-1].row == question.row:
                size = int(size * self.repeat_cost)
            if isinstance(question.query, str):
                size += len(question.query)
            is_full = (
                len(chunk) == self.rows_per_call or characters + size > self.characters_per_call
            )
            if chunk and is_full:
                yield chunk
                chunk, characters = [], 0
            chunk.append(question)
            characters += size
        if chunk:
            yield chunk


def _other_outputs(row: dict[str, Any]) -> dict[str, Any]:
    """The spans of each kind but aspects, as a list of their fields."""
    kinds = [name.removesuffix("count") for name in row if name.endswith("_count")]
    return {kind.removesuffix("_"): _spans(row, kind) for kind in kinds}


def _spans(row: dict[str, Any], prefix: str) -> list[dict[str, Any]]:
    columns = {
        name.removeprefix(prefix): values[: row[f"{prefix}count"]].tolist()
        for name, values in sorted(row.items())
        if name.startswith(prefix) and isinstance(values, np.ndarray)
    }
    return [
        {
            key: one.decode() if isinstance(one, bytes) else one
            for key, one in zip(columns, values, strict=True)
        }
        for values in zip(*columns.values(), strict=True)
    ]


def _utf8(texts: list[str]) -> np.ndarray:
    # A lone surrogate becomes invalid UTF-8, which the graph reports for that row alone. One
    # character past the limit is enough to be refused, so an enormous text is never sent whole.
    encoded = {
        text: text[: MAX_TEXT_CHARACTERS + 1].encode("utf-8", "surrogatepass")
        for text in set(texts)
    }
    return np.array([encoded[text] for text in texts], dtype=object)


def _checked_texts(texts: Sequence[str]) -> list[str]:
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


def _is_missing(cell: object) -> bool:
    """None, NaN or pandas' NA: what a data frame holds for an empty cell."""
    if isinstance(cell, float | np.floating):
        return bool(np.isnan(cell))
    return cell is None or type(cell).__name__ in ("NAType", "NaTType")


def _questions(count: int, aspects: AspectQueries | None) -> list[_Question]:
    if aspects is None:
        return [_Question(index) for index in range(count)]
    if isinstance(aspects, str) or len(aspects) != count:
        raise InputError(
            f"aspects needs one entry for each of the {count} texts, such as "
            "aspects=[['pizza', 'service']] for one text"
        )
    return [
        _Question(index, query) for index, entry in enumerate(aspects) for query in _queries(entry)
    ]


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
