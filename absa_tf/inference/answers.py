"""From texts to `Prediction`s through the model's signatures, in this process or over gRPC."""

import abc
from collections.abc import Callable, Hashable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from absa_tf.errors import InputError
from absa_tf.inference.frames import answer_frame
from absa_tf.inference.outputs import analysis, given_aspect, opinions_about
from absa_tf.inference.questions import Question, checked_texts, list_questions
from absa_tf.inference.threads import map_on
from absa_tf.records import (
    MAX_REQUEST_ROWS,
    MAX_TEXT_CHARACTERS,
    AspectPrediction,
    AspectQueries,
    Prediction,
    WordWeight,
)

if TYPE_CHECKING:
    from pandas import DataFrame

Arrays: TypeAlias = dict[str, np.ndarray]

OK = "ok"
CANNOT_EXTRACT = (
    "this model cannot find aspects: name them (an aspect column, --aspect or aspects=), "
    "or train an encoder preset such as encoder-small"
)


class SignatureAnalyzer(abc.ABC):
    """`predict`, for anything that can run the SavedModel signatures."""

    rows_per_call = MAX_REQUEST_ROWS
    characters_per_call = 500_000
    repeat_cost = 1.0
    """The share of a text's size that each further aspect of it adds to a call."""
    overlapped_characters: int | None = None
    """If set, calls of about this size run two at once: one tokenizes while the other encodes."""

    @property
    @abc.abstractmethod
    def labels(self) -> list[str]:
        """The polarities, in the order of the model's scores."""

    @property
    @abc.abstractmethod
    def extracts(self) -> bool:
        """Whether the model finds aspects by itself."""

    @property
    def finds_opinions(self) -> bool:
        return False

    @property
    def has_topics(self) -> bool:
        return False

    @abc.abstractmethod
    def run_signature(self, name: str, inputs: Arrays) -> Arrays:
        """Run one signature. Strings are object arrays of UTF-8 bytes; integers are int64."""

    def predict(
        self,
        texts: Sequence[str],
        aspects: AspectQueries | None = None,
        *,
        explain: bool = False,
        opinions: bool = True,
    ) -> list[Prediction]:
        """One `Prediction` for each text, in order. A bad text gets an `error`, not an exception.

        Args:
            texts: The reviews.
            aspects: For each text a term, or a list of terms and `(start, end)` spans, or None
                to have the model find its aspects. An empty list asks nothing.
            explain: Whether each aspect gets its word weights.
            opinions: False spares the second pass that finds the opinions about given aspects.
        """
        texts = checked_texts(texts)
        questions = list_questions(len(texts), aspects)
        unmarked = [question for question in questions if question.query is None]
        if unmarked and not self.extracts:
            raise InputError(CANNOT_EXTRACT)

        labels, found = self.labels, [Prediction(text) for text in texts]
        errors: list[list[str]] = [[] for _ in texts]
        for (index, query), row in zip(questions, self._ask(texts, questions), strict=True):
            status = row["status"].decode()
            if status != OK:
                errors[index].append(status if query is None else f"{query!r}: {status}")
            elif query is None:
                found[index] = analysis(texts[index], row, labels)
            else:
                found[index].aspects.append(given_aspect(texts[index], row, labels))
        if opinions and self.finds_opinions:
            asked = {index for index, query in questions if query and found[index].aspects}
            again = [Question(index) for index in sorted(asked)]
            for (index, _), row in zip(again, self._run("analyze", texts, again), strict=True):
                whole = analysis(texts[index], row, labels)
                found[index].opinions.extend(opinions_about(found[index].aspects, whole))
        listed = [one.aspects for one in found]
        if explain:
            listed = self._explained(texts, listed)
        flags: dict[str, Any] = {"finds_opinions": opinions and self.finds_opinions}
        flags["has_topics"] = self.has_topics
        return [
            replace(one, aspects=answers, error="; ".join(reasons) or None, **flags)
            for one, answers, reasons in zip(found, listed, errors, strict=True)
        ]

    def predict_frame(
        self,
        frame: "DataFrame",
        text: Hashable | None = None,
        *,
        aspect: Hashable | None = None,
        explain: bool = False,
    ) -> "DataFrame":
        """The rows of `predict`'s tables, under the frame's own index and beside its columns.

        A review with no aspect, or with an `error`, keeps one row.

        Args:
            frame: A pandas DataFrame, which is left unchanged.
            text: The column with the reviews. One with a usual name is found without it.
            aspect: A column of what to ask, as in `predict`. In an empty cell, aspects are found.
            explain: Whether each aspect gets its word weights.
        """
        return answer_frame(self, frame, text, aspect, explain)

    def _explained(
        self, texts: list[str], found: list[list[AspectPrediction]]
    ) -> list[list[AspectPrediction]]:
        spans = [Question(i, (one.start, one.end)) for i, row in enumerate(found) for one in row]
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

    def _ask(self, texts: list[str], questions: list[Question]) -> Iterator[dict[str, Any]]:
        """Each question's output row, in order, with like questions sharing requests."""
        kinds = {type(None): "analyze", str: "serving_default", tuple: "classify_span"}
        rows = {
            kind: self._run(name, texts, [one for one in questions if type(one.query) is kind])
            for kind, name in kinds.items()
        }
        return (next(rows[type(question.query)]) for question in questions)

    def _run(
        self, name: str, texts: list[str], questions: list[Question]
    ) -> Iterator[dict[str, Any]]:
        def call(chunk: list[Question]) -> Arrays:
            inputs = {"text": _utf8([texts[question.row] for question in chunk])}
            queries: list[Any] = [question.query for question in chunk]
            if name == "serving_default":
                inputs["aspect"] = _utf8(queries)
            elif name != "analyze":
                inputs["start"], inputs["end"] = np.array(queries, np.int64).T.copy()
            return self.run_signature(name, inputs)

        chunks = list(self._chunks(texts, questions))
        is_overlapped = self.overlapped_characters and len(chunks) > 1
        for outputs in _two_at_once(call, chunks) if is_overlapped else map(call, chunks):
            columns = [array.tolist() if array.ndim == 1 else array for array in outputs.values()]
            for values in zip(*columns, strict=True):
                yield dict(zip(outputs, values, strict=True))

    def _chunks(self, texts: list[str], questions: list[Question]) -> Iterator[list[Question]]:
        chunk: list[Question] = []
        characters = 0
        for question in questions:
            size = len(texts[question.row])
            if is_repeat := bool(chunk) and chunk[-1].row == question.row:
                size = int(size * self.repeat_cost)
            if isinstance(question.query, str):
                size += len(question.query)
            is_full = (
                len(chunk) == self.rows_per_call or characters + size > self.characters_per_call
            )
            if self.overlapped_characters and not is_repeat:
                is_full |= characters >= self.overlapped_characters
            if chunk and is_full:
                yield chunk
                chunk, characters = [], 0
            chunk.append(question)
            characters += size
        if chunk:
            yield chunk


def _two_at_once(call: Callable[[Any], Arrays], chunks: list) -> Iterator[Arrays]:
    with ThreadPoolExecutor(2) as pool:
        yield from map_on(pool, call, chunks)


def _utf8(texts: list[str]) -> np.ndarray:
    # A lone surrogate becomes invalid UTF-8, which the graph reports for that row alone. One
    # character past the limit is enough to be refused, so an enormous text is never sent whole.
    encoded = {
        text: text[: MAX_TEXT_CHARACTERS + 1].encode("utf-8", "surrogatepass")
        for text in set(texts)
    }
    return np.array([encoded[text] for text in texts], dtype=object)
