"""Text to result as `tf.function`s: the Predictor runs them and the SavedModel holds them.

Every input and output has the batch as its first dimension and nothing asserts, so a server may
merge callers' rows. A refused row has a `status`, offsets of -1, no polarity and zero scores.
"""

from collections.abc import Callable, Sequence
from typing import Any

import tensorflow as tf

from absa_tf.inference.answers import OK
from absa_tf.inference.batching import in_batches
from absa_tf.inference.listing import filled, listed, own_spans
from absa_tf.inference.requests import Targets, Texts, accept_texts, locate_spans, locate_terms
from absa_tf.models import AspectModel
from absa_tf.tasks.task import ASPECT, Columns, Found, Task
from absa_tf.text import Features, Featurizer, Spans, Windows, flat


class InferenceGraph:
    def __init__(
        self, model: AspectModel, featurizer: Featurizer, tasks: Sequence[Task], at_once: int = 2
    ) -> None:
        self._model, self._featurizer, self._at_once = model, featurizer, at_once
        # The other tasks describe the aspects, so those are found first.
        self._tasks = sorted(tasks, key=lambda task: task.finds != ASPECT)
        # Three signatures share this one, so the model is traced once for them all.
        self._describe = tf.function(self._describe_targets, autograph=False)
        span = {"text": tf.string, "start": tf.int64, "end": tf.int64}
        self.signatures = {
            "serving_default": _signature(self._classify_term, text=tf.string, aspect=tf.string),
            "classify_span": _signature(self._classify_span, **span),
            "explain": _signature(self._explain, **span),
            "labels": _signature(self._list_labels, text=tf.string),
        }
        if self._tasks[0].finds == ASPECT:
            self.signatures["analyze"] = _signature(self._analyze, text=tf.string)

    def trackables(self) -> list[Any]:
        """The variables and tables that the signatures use, for an export to hold."""
        return [weight.value for weight in self._model.weights] + self._featurizer.resources()

    def _list_labels(self, text: tf.Tensor) -> Columns:
        return {"labels": tf.tile([self._model.labels], [tf.size(text), 1])}

    def _accept(self, text: tf.Tensor) -> tuple[Texts, tf.Tensor]:
        """The distinct texts, and which of them each row has."""
        distinct, row = tf.unique(text)
        return accept_texts(distinct, self._featurizer), row

    def _classify_term(self, text: tf.Tensor, aspect: tf.Tensor) -> Columns:
        texts, row = self._accept(text)
        return self._answer(texts, locate_terms(texts, row, aspect, self._featurizer))

    def _classify_span(self, text: tf.Tensor, start: tf.Tensor, end: tf.Tensor) -> Columns:
        texts, row = self._accept(text)
        return self._answer(texts, locate_spans(texts, row, start, end))

    def _answer(self, texts: Texts, targets: Targets) -> Columns:
        is_ok = tf.equal(targets.status, OK)
        return _without_word_columns(self._describe(texts, targets)[0]) | {
            "start": tf.cast(tf.where(is_ok, targets.start, -1), tf.int64),
            "end": tf.cast(tf.where(is_ok, targets.end, -1), tf.int64),
            "status": targets.status,
        }

    def _explain(self, text: tf.Tensor, start: tf.Tensor, end: tf.Tensor) -> Columns:
        texts, row = self._accept(text)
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
    ) -> tuple[Columns, tf.Tensor, tf.Tensor]:
        """For each row: what the tasks say of its aspect, and the range of words that they read."""
        asked = flat.where(tf.equal(targets.status, OK))
        first, stop = flat.take(targets.first, asked), flat.take(targets.stop, asked)
        aspect_begin, aspect_end = self._windows(texts).around(first, stop)
        # Aspects of one passage share its pass through the encoder.
        key = tf.cast(aspect_begin, tf.int64) * 2**32 + tf.cast(aspect_end, tf.int64)
        distinct, passage = tf.unique(key)
        begin, end = tf.cast(distinct // 2**32, tf.int32), tf.cast(distinct % 2**32, tf.int32)

        def run(batch: tf.Tensor, features: Features) -> Columns:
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
        index = tf.math.unsorted_segment_max(tf.range(tf.size(row)), row, rows)
        return (
            {name: filled(values, index) for name, values in columns.items()},
            tf.math.unsorted_segment_sum(aspect_begin, asked, rows),
            tf.math.unsorted_segment_sum(aspect_end, asked, rows),
        )

    def _analyze(self, text: tf.Tensor) -> Columns:
        texts = accept_texts(text, self._featurizer)
        windows = self._windows(texts)
        begin, end = windows.around(windows.cores(), windows.cores() + 1)

        def run(batch: tf.Tensor, features: Features) -> Found:
            encoded, found = self._model.encode(features), Found()
            for task in self._tasks:
                task.decode(encoded, found)
            return {
                kind: _without_word_columns(one) | {"passage": flat.take(batch, one["passage"])}
                for kind, one in found.items()
            }

        found = self._read(texts, begin, end, run)
        found = {kind: own_spans(found, kind, windows) for kind in found}
        return listed(found, texts) | {"status": texts.status}

    def _windows(self, texts: Texts) -> Windows:
        settings = self._model.settings
        return self._featurizer.windows(
            texts.text, texts.words, settings.split_sentences, settings.links_sentences
        )

    def _read(self, texts: Texts, begin: tf.Tensor, end: tf.Tensor, run: Callable) -> Any:
        """`run(indices, features)` over the passages from `begin` to `end`, in batches."""
        featurizer = self._featurizer
        ids = featurizer.look_up(texts.text, texts.words)

        def on_batch(batch: tf.Tensor) -> Any:
            ranges = (flat.take(each, batch) for each in (begin, end))
            return run(batch, featurizer.passages(ids, *ranges))

        width = tf.maximum(tf.reduce_max(end - begin), 0)
        return in_batches(featurizer.sizes(ids, begin, end), on_batch, width, self._at_once)


def _without_word_columns(columns: Columns) -> Columns:
    return {name: values for name, values in columns.items() if None not in values.shape[1:]}


def _signature(method: Callable[..., Columns], **dtypes: tf.DType) -> Any:
    specs = [tf.TensorSpec([None], dtype, name) for name, dtype in dtypes.items()]
    return tf.function(method, input_signature=specs, autograph=False)
