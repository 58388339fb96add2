"""Text to result as `tf.function`s: the Predictor runs them and the SavedModel holds them.

Every input and output has the batch as its first dimension and nothing asserts, so a server may
merge callers' rows. A refused row has a `status`, offsets of -1, no polarity and zero scores.
"""

from collections.abc import Callable
from typing import Any

import tensorflow as tf

from absa_tf.inference.answers import NAME_VECTORS, WITH_QUESTION, WITH_TOPICS
from absa_tf.inference.graph.json_records import json_records
from absa_tf.inference.graph.listing import Listing, padded
from absa_tf.inference.graph.reader import Listings, Question, Reader
from absa_tf.inference.graph.requests import is_too_wide
from absa_tf.inference.graph.topic_matching import TopicLists, file_columns
from absa_tf.inference.padding import TOO_WIDE
from absa_tf.models import AspectModel
from absa_tf.tasks.task import ASPECT, SpansByKind, TensorDict
from absa_tf.text import Featurizer, flat


class InferenceGraph:
    def __init__(self, model: AspectModel, featurizer: Featurizer) -> None:
        self._model, self._reader, settings = model, Reader(model, featurizer), model.settings
        self.stored_topics: bytes | None = None
        """The topics of a request that brings none. Set it before anything is traced."""
        self._takes_topics = settings.encoder == "transformer"

        span = {"text": tf.string, "start": tf.int64, "end": tf.int64}
        self.signatures = {"labels": _signature(self._list_labels, text=tf.string)}
        if settings.languages:
            self.signatures["languages"] = _signature(self._list_languages, text=tf.string)
        self._add("serving_default", self._classify_term, text=tf.string, aspect=tf.string)
        self._add("classify_span", self._classify_span, **span)
        self._add("explain", self._reader.explain, files_spans=False, **span)
        if settings.extract:
            self._add("analyze", self._analyze, text=tf.string)
            self._add("records", self._records, text=tf.string)
        if self._takes_topics:
            self.signatures[NAME_VECTORS] = _signature(self._reader.embed, text=tf.string)
        if settings.topics is True:
            self.signatures["embed"] = self.signatures[NAME_VECTORS]
        self.teach = _signature(self._teach, text=tf.string, question=tf.string, topics=tf.string)
        """The outputs of `analyze`, and each task's soft targets. It is not exported."""

    def _add(
        self, name: str, method: Callable[..., TensorDict], files_spans: bool = True, **dtypes: Any
    ) -> None:
        """Signatures have no optional inputs, so `name` gets a twin for each that it can take."""
        question = {"question": tf.string} if self._model.settings.questions is True else {}

        def answer(topics: tf.Tensor | None = None, **inputs: tf.Tensor) -> TensorDict:
            inputs.setdefault("question", tf.zeros_like(inputs["text"]) if question else None)
            if files_spans:
                inputs["lists"] = self._topic_lists(topics, inputs["text"])
            return method(**inputs)

        self.signatures[name] = _signature(answer, **dtypes)
        if question:
            self.signatures[name + WITH_QUESTION] = _signature(answer, **dtypes, **question)
        if files_spans and self._takes_topics:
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

    def _classify_term(self, text: tf.Tensor, lists: TopicLists | None, **more: Any) -> TensorDict:
        return self._filed_rows(self._reader.by_term(_usable(text, lists), **more), lists)

    def _classify_span(self, text: tf.Tensor, lists: TopicLists | None, **more: Any) -> TensorDict:
        return self._filed_rows(self._reader.by_span(_usable(text, lists), **more), lists)

    def _filed_rows(self, columns: TensorDict, lists: TopicLists | None) -> TensorDict:
        row, floor = tf.range(tf.size(columns["status"])), self._model.settings.topic_floor
        columns = file_columns(columns, row, lists, floor, confidence=False)
        return columns | ({"status": lists.checked(columns["status"])} if lists else {})

    def _analyze(self, text: tf.Tensor, question: Question, lists: TopicLists | None) -> TensorDict:
        is_refused = is_too_wide(text)
        listings, status = self._reader.list_spans(
            tf.where(is_refused, "", _usable(text, lists)), question
        )
        listings, status = self._filed(listings, status, lists)
        return padded(listings) | {"status": tf.where(is_refused, TOO_WIDE, status)}

    def _records(self, text: tf.Tensor, question: Question, lists: TopicLists | None) -> TensorDict:
        listings, status = self._reader.list_spans(_usable(text, lists), question)
        listings, status = self._filed(listings, status, lists)
        return {"record": json_records(text, status, listings, self._model.labels)}

    def _filed(
        self, listings: Listings, status: tf.Tensor, lists: TopicLists | None
    ) -> tuple[Listings, tf.Tensor]:
        floor = self._model.settings.topic_floor
        filed = {
            kind: Listing(
                file_columns(one, flat.row_ids(splits), lists, floor, kind != ASPECT), splits
            )
            for kind, (one, splits) in listings.items()
        }
        return filed, lists.checked(status) if lists else status

    def _teach(
        self, text: tf.Tensor, question: tf.Tensor, topics: tf.Tensor
    ) -> tuple[TensorDict, SpansByKind]:
        listings, status, soft = self._reader.teach(text, question)
        listings, status = self._filed(listings, status, self._topic_lists(topics, text))
        return padded(listings) | {"status": status}, soft


def _usable(text: tf.Tensor, lists: TopicLists | None) -> tf.Tensor:
    """A row whose topics are faulty is read as empty, so that it gets no answer."""
    return tf.where(lists.is_valid, text, "") if lists else text


def _signature(method: Callable, **dtypes: tf.DType) -> Any:
    specs = [tf.TensorSpec([None], dtype, name) for name, dtype in dtypes.items()]

    def signature(*inputs: tf.Tensor) -> Any:
        return method(**dict(zip(dtypes, inputs, strict=True)))

    return tf.function(signature, input_signature=specs, autograph=False)
