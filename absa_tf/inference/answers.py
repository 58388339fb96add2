"""From texts to `Prediction`s through the model's signatures, in this process or over gRPC."""

import abc
import base64
import copy
import json
from collections.abc import Callable, Hashable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple, Self, TypeAlias

import numpy as np

from absa_tf.data.topics import Topics, TopicSource, read_topics, topic_centres
from absa_tf.errors import InputError
from absa_tf.inference.abilities import Abilities
from absa_tf.inference.frames import answer_frame
from absa_tf.inference.languages import language_errors
from absa_tf.inference.outputs import (
    analysis,
    from_record,
    given_aspect,
    opinions_about,
    output_rows,
)
from absa_tf.inference.padding import fits_padded, is_padded
from absa_tf.inference.queries import Query, checked_questions, checked_texts, list_queries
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
WITH_QUESTION = "_with_question"
"""Ends the name of a signature's twin, which also takes `question`."""
WITH_TOPICS = "_with_topics"
"""Ends the name of another twin, which takes `topics`, and `question` if the model reads one."""
NAME_VECTORS = "name_vectors"
"""The signature that gives the vectors of topics' names and examples."""
_TAKE_TOPICS = ("serving_default", "classify_span", "analyze", "records")


class _Input(NamedTuple):
    text: str
    question: str


class SignatureAnalyzer(abc.ABC):
    """`predict`, for anything that can run the SavedModel signatures."""

    rows_per_call = MAX_REQUEST_ROWS
    characters_per_call = 500_000
    repeat_cost = 0.005  # The graph reads a repeated text once, so a repeat is only a copy.
    """The share of a text's size that each further aspect of it adds to a call."""
    overlapped_characters: int | None = None
    """If set, calls of about this size run two at once: one tokenizes while the other encodes."""

    abilities: Abilities
    _topics: Topics | None = None
    _encoded_topics: bytes | None = None

    @property
    def labels(self) -> list[str]:
        return list(self.abilities.labels)

    @property
    def extracts(self) -> bool:
        return self.abilities.extracts

    @property
    def finds_opinions(self) -> bool:
        return self.abilities.finds_opinions

    @property
    def reads_questions(self) -> bool:
        return self.abilities.reads_questions

    @property
    def embeds(self) -> bool:
        return self.abilities.embeds

    @property
    def languages(self) -> tuple[str, ...]:
        return self.abilities.languages

    @property
    def topics(self) -> list[str]:
        return list(self._topics or ())

    @property
    def has_topics(self) -> bool:
        return bool(self._topics) or self.abilities.has_topics

    @property
    def topic_floor(self) -> float:
        """The cosine that a vector of `embed` needs to get a topic. A server is asked for it."""
        outputs = self.run_signature("embed", {"text": encode_texts([""])})
        return float(outputs["topic_floor"][0])

    def with_topics(self, topics: TopicSource) -> Self:
        """The same model with other topics: names, a dict of example phrases, or a YAML file."""
        checked = read_topics(topics)
        encoded, other = self.topics_input(checked), copy.copy(self)
        other._topics, other._encoded_topics = checked, encoded
        return other

    def topics_input(self, topics: Topics) -> bytes:
        """One row of the signatures' input `topics`, as `graph/topic_matching.py` describes it."""
        if not self.abilities.takes_topics:
            raise InputError(
                "a BiLSTM model cannot match topics, nor can an earlier release's export; "
                "use reviews-small or an encoder preset's run, exported again if it is served"
            )
        centres = topic_centres(topics, lambda names: self._vectors(NAME_VECTORS, names))
        return b"\n".join(
            b"%s\t%s" % (name.encode(), base64.urlsafe_b64encode(centre.astype("<f4").tobytes()))
            for name, centre in zip(topics, centres, strict=True)
        )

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
        questions: str | Sequence[str | None] | None = None,
        check_language: bool = True,
    ) -> list[Prediction]:
        """One `Prediction` for each text, in order. A bad text gets an `error`, not an exception.

        Args:
            texts: The reviews.
            aspects: For each text a term, or a list of terms and `(start, end)` spans, or None
                to have the model find its aspects. An empty list asks nothing.
            explain: Whether each aspect gets its word weights.
            opinions: False spares the second pass that finds the opinions about given aspects.
            questions: What the texts answer, such as "What should we improve?": one for all, or
                one (or None) for each text.
            check_language: False answers even a text in a language that the model never learned.
        """
        texts = checked_texts(texts)
        queries = list_queries(len(texts), aspects)
        inputs = list(map(_Input, texts, checked_questions(len(texts), questions)))
        if any(query.aspect is None for query in queries) and not self.extracts:
            raise InputError(CANNOT_EXTRACT)
        if any(one.question for one in inputs) and not self.reads_questions:
            raise InputError(
                "this model did not learn to read questions; leave them out, or use reviews-small"
            )

        labels, found = self.labels, [Prediction(text) for text in texts]
        foreign = language_errors(texts, self.languages if check_language else ())
        errors = [[error] if error else [] for error in foreign]
        queries = [query for query in queries if not foreign[query.row]]
        wholes = self._analyses(inputs, [one for one in queries if one.aspect is None], labels)
        rows = self._ask(inputs, [one for one in queries if one.aspect is not None])
        for index, query in queries:
            if query is None:
                found[index] = next(wholes)
                errors[index] += filter(None, [found[index].error])
            elif (status := (row := next(rows))["status"].decode()) != OK:
                errors[index].append(f"{query!r}: {status}")
            else:
                found[index].aspects.append(given_aspect(texts[index], row, labels))
        if opinions and self.finds_opinions:
            asked = {index for index, query in queries if query and found[index].aspects}
            again = [Query(index) for index in sorted(asked)]
            for (index, _), whole in zip(again, self._analyses(inputs, again, labels), strict=True):
                found[index].opinions.extend(opinions_about(found[index].aspects, whole))
        listed = [one.aspects for one in found]
        if explain:
            listed = self._explained(inputs, listed)
        flags: dict[str, Any] = {"finds_opinions": opinions and self.finds_opinions}
        flags["has_topics"] = self.has_topics
        return [
            replace(one, aspects=answers, error="; ".join(reasons) or None, **flags)
            for one, answers, reasons in zip(found, listed, errors, strict=True)
        ]

    def embed(self, phrases: Sequence[str]) -> np.ndarray:
        """A unit vector for each phrase or topic name, `(phrases, dim)`: like meanings lie close.

        One that has no words, or more than `MAX_PHRASE_WORDS`, gets zeros.
        """
        if not self.embeds:
            raise InputError("this model did not learn topics; use one such as reviews-small")
        return self._vectors("embed", phrases)

    def _vectors(self, signature: str, phrases: Sequence[str]) -> np.ndarray:
        rows = [_Input(phrase, "") for phrase in checked_texts(phrases)]
        outputs = self._run(signature, rows, [Query(row) for row in range(len(rows))])
        return np.array([output["vector"] for output in outputs], np.float32)

    def predict_frame(
        self,
        frame: "DataFrame",
        text: Hashable | None = None,
        *,
        aspect: Hashable | None = None,
        explain: bool = False,
        question: str | None = None,
    ) -> "DataFrame":
        """The rows of `predict`'s tables, under the frame's own index and beside its columns.

        A review with no aspect, or with an `error`, keeps one row.

        Args:
            frame: A pandas DataFrame, which is left unchanged.
            text: The column with the reviews. One with a usual name is found without it.
            aspect: A column of what to ask, as in `predict`. In an empty cell, aspects are found.
            explain: Whether each aspect gets its word weights.
            question: What the texts answer. By default it is their column's name, unless that is
                a usual one such as "Review". "" asks none.
        """
        return answer_frame(self, frame, text, aspect, explain, question)

    def _explained(
        self, inputs: list[_Input], found: list[list[AspectPrediction]]
    ) -> list[list[AspectPrediction]]:
        spans = [Query(i, (one.start, one.end)) for i, row in enumerate(found) for one in row]
        rows = self._run("explain", inputs, spans)

        def with_words(text: str, aspect: AspectPrediction) -> AspectPrediction:
            row = next(rows)
            columns = (row[name][: row["count"]].tolist() for name in ("start", "end", "weight"))
            words = [
                WordWeight(text[start:end], start, end, weight)
                for start, end, weight in zip(*columns, strict=True)
            ]
            return replace(aspect, words=words)

        return [[with_words(inputs[i].text, one) for one in row] for i, row in enumerate(found)]

    def _analyses(
        self, inputs: list[_Input], queries: list[Query], labels: list[str]
    ) -> Iterator[Prediction]:
        """All that the model finds in each query's text."""
        rows = self._run("records" if self.abilities.uses_records else "analyze", inputs, queries)
        for query, row in zip(queries, rows, strict=True):
            text = inputs[query.row].text
            if "record" in row:
                yield from_record(text, json.loads(row["record"]))
            elif (status := row["status"].decode()) == OK:
                yield analysis(text, row, labels)
            else:
                yield Prediction(text, error=status)

    def _ask(self, inputs: list[_Input], queries: list[Query]) -> Iterator[dict[str, Any]]:
        """Each query's output row, in order, with like queries sharing requests."""
        kinds = {str: "serving_default", tuple: "classify_span"}
        rows: dict[type, Iterator[dict[str, Any]]] = {
            kind: self._run(name, inputs, [one for one in queries if type(one.aspect) is kind])
            for kind, name in kinds.items()
        }
        return (next(rows[type(query.aspect)]) for query in queries)

    def _run(self, name: str, rows: list[_Input], queries: list[Query]) -> Iterator[dict[str, Any]]:
        def call(chunk: list[Query]) -> Arrays:
            texts, questions = zip(*(rows[query.row] for query in chunk), strict=True)
            inputs = {"text": encode_texts(texts)}
            aspects: list[Any] = [query.aspect for query in chunk]
            if name == "serving_default":
                inputs["aspect"] = encode_texts(aspects)
            elif aspects[0] is not None:
                inputs["start"], inputs["end"] = np.array(aspects, np.int64).T.copy()
            twin = WITH_QUESTION if any(questions) else ""
            if self._encoded_topics and name in _TAKE_TOPICS:
                twin, inputs["topics"] = WITH_TOPICS, np.array([self._encoded_topics], object)
            if twin and self.reads_questions:
                inputs["question"] = encode_texts(questions)
            return self.run_signature(name + twin, inputs)

        chunks = list(self._chunks(rows, queries, is_padded(name)))
        is_overlapped = self.overlapped_characters and len(chunks) > 1
        for outputs in _two_at_once(call, chunks) if is_overlapped else map(call, chunks):
            yield from output_rows(outputs)

    def _chunks(
        self, rows: list[_Input], queries: list[Query], pads: bool
    ) -> Iterator[list[Query]]:
        chunk: list[Query] = []
        characters = longest = 0
        for query in queries:
            size = sum(map(len, rows[query.row]))
            if is_repeat := bool(chunk) and chunk[-1].row == query.row:
                size = int(size * self.repeat_cost)
            if isinstance(query.aspect, str):
                size += len(query.aspect)
            is_full = (
                len(chunk) == self.rows_per_call or characters + size > self.characters_per_call
            )
            is_full |= pads and not fits_padded(len(chunk) + 1, max(longest, size))
            if self.overlapped_characters and not is_repeat:
                is_full |= characters >= self.overlapped_characters
            if chunk and is_full:
                yield chunk
                chunk, characters, longest = [], 0, 0
            chunk.append(query)
            characters, longest = characters + size, max(longest, size)
        if chunk:
            yield chunk


def _two_at_once(call: Callable[[Any], Arrays], chunks: list) -> Iterator[Arrays]:
    with ThreadPoolExecutor(2) as pool:
        yield from map_on(pool, call, chunks)


def encode_texts(texts: Sequence[str]) -> np.ndarray:
    # A lone surrogate becomes invalid UTF-8, which the graph reports for that row alone. One
    # character past the limit is enough to be refused, so an enormous text is never sent whole.
    encoded = {
        text: text[: MAX_TEXT_CHARACTERS + 1].encode("utf-8", "surrogatepass")
        for text in set(texts)
    }
    return np.array([encoded[text] for text in texts], dtype=object)
