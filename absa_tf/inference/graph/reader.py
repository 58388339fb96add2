"""Running a model's encoder and tasks over a request's texts."""

from collections.abc import Callable
from typing import Any, TypeAlias

import tensorflow as tf

from absa_tf.inference.answers import OK
from absa_tf.inference.graph.batching import in_batches
from absa_tf.inference.graph.listing import Listing, filled, listed, own_soft_targets, own_spans
from absa_tf.inference.graph.requests import (
    Targets,
    Texts,
    accept_answers,
    accept_texts,
    locate_spans,
    locate_terms,
)
from absa_tf.models import AspectModel
from absa_tf.records import MAX_PHRASE_WORDS
from absa_tf.tasks.task import ASPECT, SpansByKind, TensorDict
from absa_tf.tasks.topics import TopicVectors, text_vectors
from absa_tf.text import Features, Featurizer, Spans, Windows, flat

Question: TypeAlias = tf.Tensor | None
"""None for a model that does not read questions."""
Listings: TypeAlias = dict[str, Listing]
"""By kind of span."""


class Reader:
    """A transformer's spans each get a vector, which `topic_matching.py` turns into a topic."""

    def __init__(self, model: AspectModel, featurizer: Featurizer) -> None:
        self._model, self._featurizer = model, featurizer
        # The other tasks describe the aspects, so those are found first.
        self._tasks = sorted(model.tasks, key=lambda task: task.finds != ASPECT)
        if model.settings.encoder == "transformer":
            self._tasks.append(TopicVectors(model))
        # Several signatures share each of these, so it is traced once for them all.
        self.by_term = tf.function(self._by_term, autograph=False)
        self.by_span = tf.function(self._by_span, autograph=False)
        self.list_spans = tf.function(self._list_spans, autograph=False)
        self._describe = tf.function(self._describe_targets, autograph=False)

    def _by_term(self, text: tf.Tensor, aspect: tf.Tensor, question: Question) -> TensorDict:
        texts, row = self._distinct(text, question)
        return self._answer(texts, locate_terms(texts, row, aspect, self._featurizer))

    def _by_span(
        self, text: tf.Tensor, start: tf.Tensor, end: tf.Tensor, question: Question
    ) -> TensorDict:
        texts, row = self._distinct(text, question)
        return self._answer(texts, locate_spans(texts, row, start, end))

    def explain(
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

    def _list_spans(self, text: tf.Tensor, question: Question) -> tuple[Listings, tf.Tensor]:
        texts = self._accept(text, question)
        return listed(self._find(texts)[0], texts), texts.status

    def teach(
        self, text: tf.Tensor, question: tf.Tensor
    ) -> tuple[Listings, tf.Tensor, SpansByKind]:
        """What `list_spans` gives, and each task's soft targets."""
        texts = self._accept(text, question if self._model.settings.questions is True else None)
        found, soft = self._find(texts, teaches=True)
        return listed(found, texts), texts.status, soft

    def embed(self, text: tf.Tensor) -> TensorDict:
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

    def _answer(self, texts: Texts, targets: Targets) -> TensorDict:
        is_ok = tf.equal(targets.status, OK)
        return _without_word_columns(self._describe(texts, targets)[0]) | {
            "start": tf.cast(tf.where(is_ok, targets.start, -1), tf.int64),
            "end": tf.cast(tf.where(is_ok, targets.end, -1), tf.int64),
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


def _without_word_columns(columns: TensorDict) -> TensorDict:
    """Drop the columns with a value for each word, such as attention. Only `explain` needs them."""
    return {name: values for name, values in columns.items() if None not in values.shape[1:]}
