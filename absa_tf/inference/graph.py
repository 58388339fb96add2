"""Text to result as `tf.function`s: the Predictor runs them and the SavedModel holds them.

Every input and output has the batch as its first dimension and nothing asserts, so a server may
merge callers' rows. A refused row has a `status`, offsets of -1, no polarity and zero scores.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

import tensorflow as tf

from absa_tf.inference.answers import NAME_VECTORS, OK, WITH_QUESTION, WITH_TOPICS
from absa_tf.inference.batching import in_batches
from absa_tf.inference.json_records import json_records
from absa_tf.inference.listing import Listing, filled, listed, own_soft_targets, own_spans, padded
from absa_tf.inference.padding import TOO_WIDE
from absa_tf.inference.requests import (
    Targets,
    Texts,
    accept_answers,
    accept_texts,
    is_too_wide,
    locate_spans,
    locate_terms,
)
from absa_tf.inference.topic_matching import TopicLists, with_topics
from absa_tf.models import AspectModel
from absa_tf.records import MAX_PHRASE_WORDS
from absa_tf.tasks.task import ASPECT, SpansByKind, TensorDict
from absa_tf.tasks.topics import TopicVectors, text_vectors
from absa_tf.text import Features, Featurizer, Spans, Windows, flat

Question: TypeAlias = tf.Tensor | None
"""None for a model that does not read questions."""


class InferenceGraph:
    def __init__(self, model: AspectModel, featurizer: Featurizer) -> None:
        self._model, self._featurizer, settings = model, featurizer, model.settings
        self.stored_topics: bytes | None = None
        """The topics of a request that brings none. Set it before anything is traced."""
        self._takes_topics = settings.encoder == "transformer"
        # The other tasks describe the aspects, so those are found first.
        self._tasks = sorted(model.tasks, key=lambda task: task.finds != ASPECT)
        # Several signatures share each of these, so it is traced once for them all.
        self._list, self._describe, self._terms, self._spans = (
            tf.function(method, autograph=False)
            for method in (self._list_spans, self._describe_targets, self._by_term, self._by_span)
        )

        span = {"text": tf.string, "start": tf.int64, "end": tf.int64}
        self.signatures = {"labels": _signature(self._list_labels, text=tf.string)}
        if settings.languages:
            self.signatures["languages"] = _signature(self._list_languages, text=tf.string)
        self._add("serving_default", self._classify_term, text=tf.string, aspect=tf.string)
        self._add("classify_span", self._classify_span, **span)
        self._add("explain", self._explain, has_topics=False, **span)
        if self._tasks[0].finds == ASPECT:
            self._add("analyze", self._analyze, text=tf.string)
            self._add("records", self._records, text=tf.string)
        if self._takes_topics:
            self._tasks.append(TopicVectors(model))
            self.signatures[NAME_VECTORS] = _signature(self._embed, text=tf.string)
        if settings.topics is True:
            self.signatures["embed"] = self.signatures[NAME_VECTORS]
        self.teach = _signature(self._teach, text=tf.string, question=tf.string, topics=tf.string)
        """The outputs of `analyze`, and each task's soft targets. It is not exported."""

    def _add(
        self, name: str, method: Callable[..., TensorDict], has_topics: bool = True, **dtypes: Any
    ) -> None:
        """Signatures have no optional inputs, so `name` gets a twin for each that it can take."""
        question = {"question": tf.string} if self._model.settings.questions is True else {}

        def answer(topics: tf.Tensor | None = None, **inputs: tf.Tensor) -> TensorDict:
            inputs.setdefault("question", tf.zeros_like(inputs["text"]) if question else None)
            if has_topics:
                inputs["lists"] = self._topic_lists(topics, inputs["text"])
            return method(**inputs)

        self.signatures[name] = _signature(answer, **dtypes)
        if question:
            self.signatures[name + WITH_QUESTION] = _signature(answer, **dtypes, **question)
        if has_topics and self._takes_topics:
            twin = _signature(answer, **dtypes, **question, topics=tf.string)
            self.signatures[name + WITH_TOPICS] = twin

    def _topic_lists(self, topics: tf.Tensor | None, text: tf.Tensor) -> TopicLists | None:
        if topics is None and self.stored_topics:
            topics = tf.constant([self.stored_topics])
        if topics is None or not self._takes_topics:
            return None
        return TopicLists.parse(topics, tf.size(text), self._model.encoder.output_dim)

    def _list_labels(self, text: tf.Tensor) -> TensorDict:
        return {"labels": tf.tile([self._model.labels], [tf.size(text), 1])}

    def _list_languages(self, text: tf.Tensor) -> TensorDict:
        return {"languages": tf.tile([self._model.settings.languages], [tf.size(text), 1])}

    def _embed(self, text: tf.Tensor) -> TensorDict:
        texts = accept_texts(text, self._featurizer)
        first, stop = texts.words.row_words[:-1], texts.words.row_words[1:]
        is_long = stop - first > MAX_PHRASE_WORDS
        status = tf.where(is_long, f"text is longer than {MAX_PHRASE_WORDS} words", texts.status)
        rows = flat.where(tf.equal(status, OK))

        def run(batch: tf.Tensor, features: Features) -> TensorDict:
            return {"row": flat.take(rows, batch), "vector": text_vectors(self._model, features)}

        found = self._read(texts, flat.take(first, rows), flat.take(stop, rows), run)
        # This puts the rows back in order, and leaves zeros for the refused ones.
        vectors = tf.math.unsorted_segment_sum(found["vector"], found["row"], tf.size(text))
        floor = tf.fill(tf.shape(text), self._model.settings.topic_floor)
        return {"vector": vectors, "topic_floor": floor, "status": status}

    def _accept(self, text: tf.Tensor, question: Question) -> Texts:
        if question is None:
            return accept_texts(text, self._featurizer)
        return accept_answers(text, question, self._featurizer)

    def _distinct(self, text: tf.Tensor, question: Question) -> tuple[Texts, tf.Tensor]:
        """The distinct pairs of a text and a question, and which of them each row has."""
        key = tf.cast(tf.unique(text).idx, tf.int64) * 2**32
        key += 0 if question is None else tf.cast(tf.unique(question).idx, tf.int64)
        distinct, row = tf.unique(key)
        first = tf.math.unsorted_segment_min(tf.range(tf.size(row)), row, tf.size(distinct))
        question = None if question is None else flat.take(question, first)
        return self._accept(flat.take(text, first), question), row

    def _classify_term(self, text: tf.Tensor, lists: TopicLists | None, **more: Any) -> TensorDict:
        return self._filed_rows(self._terms(_usable(text, lists), **more), lists)

    def _classify_span(self, text: tf.Tensor, lists: TopicLists | None, **more: Any) -> TensorDict:
        return self._filed_rows(self._spans(_usable(text, lists), **more), lists)

    def _filed_rows(self, columns: TensorDict, lists: TopicLists | None) -> TensorDict:
        row, floor = tf.range(tf.size(columns["status"])), self._model.settings.topic_floor
        columns = with_topics(columns, row, lists, floor, confidence=False)
        return columns | ({"status": lists.checked(columns["status"])} if lists else {})

    def _by_term(self, text: tf.Tensor, aspect: tf.Tensor, question: Question) -> TensorDict:
        texts, row = self._distinct(text, question)
        return self._answer(texts, locate_terms(texts, row, aspect, self._featurizer))

    def _by_span(
        self, text: tf.Tensor, start: tf.Tensor, end: tf.Tensor, question: Question
    ) -> TensorDict:
        texts, row = self._distinct(text, question)
        return self._answer(texts, locate_spans(texts, row, start, end))

    def _answer(self, texts: Texts, targets: Targets) -> TensorDict:
        is_ok = tf.equal(targets.status, OK)
        return _without_word_columns(self._describe(texts, targets)[0]) | {
            "start": tf.cast(tf.where(is_ok, targets.start, -1), tf.int64),
            "end": tf.cast(tf.where(is_ok, targets.end, -1), tf.int64),
            "status": targets.status,
        }

    def _explain(
        self, text: tf.Tensor, start: tf.Tensor, end: tf.Tensor, question: Question
    ) -> TensorDict:
        texts, row = self._distinct(text, question)
        targets = locate_spans(texts, row, start, end)
        columns, first, stop = self._describe(texts, targets)
        starts, ends = texts.words.offsets()
        return {
            "count": tf.cast(stop - first, tf.int64),
            "start": tf.cast(flat.padded(starts, first, stop, -1), tf.int64),
            "end": tf.cast(flat.padded(ends, first, stop, -1), tf.int64),
            "weight": columns["weight"],
            "status": targets.status,
        }

    def _describe_targets(
        self, texts: Texts, targets: Targets
    ) -> tuple[TensorDict, tf.Tensor, tf.Tensor]:
        """For each row: what the tasks say of its aspect, and the range of words that they read."""
        asked = flat.where(tf.equal(targets.status, OK))
        first, stop = flat.take(targets.first, asked), flat.take(targets.stop, asked)
        aspect_begin, aspect_end = self._windows(texts).around(first, stop)
        # Aspects of one passage share its pass through the encoder.
        key = tf.cast(aspect_begin, tf.int64) * 2**32 + tf.cast(aspect_end, tf.int64)
        distinct, passage = tf.unique(key)
        begin, end = tf.cast(distinct // 2**32, tf.int32), tf.cast(distinct % 2**32, tf.int32)

        def run(batch: tf.Tensor, features: Features) -> TensorDict:
            pairs = tf.cast(tf.where(tf.equal(passage[:, None], batch)), tf.int32)
            aspect, place = tf.unstack(pairs, 2, axis=1)
            origin = flat.take(aspect_begin, aspect)
            words = (flat.take(each, aspect) - origin for each in (first, stop))
            found = {ASPECT: Spans(place, *words)._asdict()}
            encoded = self._model.encode(features)
            for task in self._tasks:
                if not task.finds:
                    task.decode(encoded, found)
            columns = {key: one for key, one in found[ASPECT].items() if key not in Spans._fields}
            return columns | {"row": flat.take(asked, aspect)}

        columns, rows = self._read(texts, begin, end, run), tf.size(targets.status)
        row = columns.pop("row")
        # Where each row's result is. A refused row has none, so its index is negative.
        index = tf.math.unsorted_segment_max(tf.range(tf.size(row)), row, rows)
        return (
            {name: filled(values, index) for name, values in columns.items()},
            tf.math.unsorted_segment_sum(aspect_begin, asked, rows),
            tf.math.unsorted_segment_sum(aspect_end, asked, rows),
        )

    def _analyze(self, text: tf.Tensor, question: Question, lists: TopicLists | None) -> TensorDict:
        is_refused = is_too_wide(text)
        listings, status = self._list(tf.where(is_refused, "", _usable(text, lists)), question)
        listings, status = self._filed(listings, status, lists)
        return padded(listings) | {"status": tf.where(is_refused, TOO_WIDE, status)}

    def _records(self, text: tf.Tensor, question: Question, lists: TopicLists | None) -> TensorDict:
        listings, status = self._list(_usable(text, lists), question)
        listings, status = self._filed(listings, status, lists)
        return {"record": json_records(text, status, listings, self._model.labels)}

    def _filed(
        self, listings: dict[str, Listing], status: tf.Tensor, lists: TopicLists | None
    ) -> tuple[dict[str, Listing], tf.Tensor]:
        floor = self._model.settings.topic_floor
        filed = {
            kind: Listing(
                with_topics(one, flat.row_ids(splits), lists, floor, kind != ASPECT), splits
            )
            for kind, (one, splits) in listings.items()
        }
        return filed, lists.checked(status) if lists else status

    def _list_spans(
        self, text: tf.Tensor, question: Question
    ) -> tuple[dict[str, Listing], tf.Tensor]:
        texts = self._accept(text, question)
        return listed(self._find(texts)[0], texts), texts.status

    def _teach(
        self, text: tf.Tensor, question: tf.Tensor, topics: tf.Tensor
    ) -> tuple[TensorDict, SpansByKind]:
        texts = self._accept(text, question if self._model.settings.questions is True else None)
        found, soft = self._find(texts, teaches=True)
        lists = self._topic_lists(topics, text)
        listings, status = self._filed(listed(found, texts), texts.status, lists)
        return padded(listings) | {"status": status}, soft

    def _find(self, texts: Texts, teaches: bool = False) -> tuple[SpansByKind, SpansByKind]:
        """The spans that the tasks find in `texts` and, if it `teaches`, their soft targets."""
        windows = self._windows(texts)
        begin, end = windows.around(windows.cores(), windows.cores() + 1)

        def run(batch: tf.Tensor, features: Features) -> list[SpansByKind]:
            encoded, found, soft = self._model.encode(features), SpansByKind(), SpansByKind()
            for task in self._tasks:
                task.decode(encoded, found)
            for task in self._tasks if teaches else ():
                soft |= task.teach(encoded, found)
            return [
                {
                    kind: _without_word_columns(one) | {"passage": flat.take(batch, one["passage"])}
                    for kind, one in tables.items()
                }
                for tables in (found, soft)
            ]

        found, soft = self._read(texts, begin, end, run)
        return (
            {kind: own_spans(found, kind, windows) for kind in found},
            {name: own_soft_targets(one, windows, texts.words) for name, one in soft.items()},
        )

    def _windows(self, texts: Texts) -> Windows:
        settings = self._model.settings
        return self._featurizer.windows(
            texts.text, texts.words, settings.split_sentences, settings.links_sentences
        )

    def _read(self, texts: Texts, begin: tf.Tensor, end: tf.Tensor, run: Callable) -> Any:
        """`run(indices, features)` over the passages from `begin` to `end`, in batches."""
        featurizer = self._featurizer
        ids = featurizer.look_up(texts.text, texts.words, texts.question)

        def on_batch(batch: tf.Tensor) -> Any:
            ranges = (flat.take(each, batch) for each in (begin, end))
            return run(batch, featurizer.passages(ids, *ranges))

        width = tf.maximum(tf.reduce_max(end - begin), 0)
        return in_batches(featurizer.sizes(ids, begin, end), on_batch, width)


def _usable(text: tf.Tensor, lists: TopicLists | None) -> tf.Tensor:
    """A row whose topics are faulty is read as empty, so that it gets no answer."""
    return tf.where(lists.is_valid, text, "") if lists else text


def _without_word_columns(columns: TensorDict) -> TensorDict:
    """Drop the columns with a value for each word, such as attention. Only `explain` needs them."""
    return {name: values for name, values in columns.items() if None not in values.shape[1:]}


def _signature(method: Callable, **dtypes: tf.DType) -> Any:
    specs = [tf.TensorSpec([None], dtype, name) for name, dtype in dtypes.items()]

    def signature(*inputs: tf.Tensor) -> Any:
        return method(**dict(zip(dtypes, inputs, strict=True)))

    return tf.function(signature, input_signature=specs, autograph=False)
