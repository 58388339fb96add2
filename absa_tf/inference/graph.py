"""Text to result as `tf.function`s: the Predictor runs them and the SavedModel holds them.

Every input and output has the batch as its first dimension and nothing asserts, so a server may
merge callers' rows. A refused row has a `status`, offsets of -1, no polarity and zero scores.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import tensorflow as tf

from absa_tf.inference.answers import OK
from absa_tf.inference.batching import in_batches
from absa_tf.inference.requests import Targets, Texts, accept_texts, locate_spans, locate_terms
from absa_tf.models import AspectModel, Spans
from absa_tf.models.spans import decode_tags
from absa_tf.text import Featurizer, flat

Outputs = dict[str, tf.Tensor]


class _Judged(NamedTuple):
    """For each row: its scores, and a weight for each word from `begin` to `end`."""

    scores: tf.Tensor
    evidence: tf.Tensor
    begin: tf.Tensor
    end: tf.Tensor


class InferenceGraph:
    def __init__(self, model: AspectModel, featurizer: Featurizer) -> None:
        self._model, self._featurizer = model, featurizer
        self._labels = model.labels
        # Three signatures share this one, so the model is traced once for them all.
        self._judge = tf.function(self._judge_targets, autograph=False)
        span = {"text": tf.string, "start": tf.int64, "end": tf.int64}
        self.signatures = {
            "serving_default": _signature(self._classify_term, text=tf.string, aspect=tf.string),
            "classify_span": _signature(self._classify_span, **span),
            "explain": _signature(self._explain, **span),
            "labels": _signature(self._list_labels, text=tf.string),
        }
        if model.settings.extract:
            self.signatures["analyze"] = _signature(self._analyze, text=tf.string)

    def trackables(self) -> list[Any]:
        """The variables and tables that the signatures use, for an export to hold."""
        return [weight.value for weight in self._model.weights] + self._featurizer.resources()

    def _list_labels(self, text: tf.Tensor) -> Outputs:
        return {"labels": tf.tile([self._labels], [tf.size(text), 1])}

    def _classify_term(self, text: tf.Tensor, aspect: tf.Tensor) -> Outputs:
        distinct, row = tf.unique(text)
        texts = accept_texts(distinct, self._featurizer)
        return self._answer(texts, locate_terms(texts, row, aspect, self._featurizer))

    def _classify_span(self, text: tf.Tensor, start: tf.Tensor, end: tf.Tensor) -> Outputs:
        distinct, row = tf.unique(text)
        texts = accept_texts(distinct, self._featurizer)
        return self._answer(texts, locate_spans(texts, row, start, end))

    def _answer(self, texts: Texts, targets: Targets) -> Outputs:
        is_ok = tf.equal(targets.status, OK)
        return self._polarity(self._judge(texts, targets).scores, is_ok) | {
            "start": tf.cast(tf.where(is_ok, targets.start, -1), tf.int64),
            "end": tf.cast(tf.where(is_ok, targets.end, -1), tf.int64),
            "status": targets.status,
        }

    def _explain(self, text: tf.Tensor, start: tf.Tensor, end: tf.Tensor) -> Outputs:
        distinct, row = tf.unique(text)
        texts = accept_texts(distinct, self._featurizer)
        targets = locate_spans(texts, row, start, end)
        judged = self._judge(texts, targets)
        starts, ends = texts.words.offsets()
        return {
            "count": tf.cast(judged.end - judged.begin, tf.int64),
            "start": tf.cast(flat.padded(starts, judged.begin, judged.end, -1), tf.int64),
            "end": tf.cast(flat.padded(ends, judged.begin, judged.end, -1), tf.int64),
            "weight": judged.evidence,
            "status": targets.status,
        }

    def _judge_targets(self, texts: Texts, targets: Targets) -> _Judged:
        asked = flat.where(tf.equal(targets.status, OK))
        first, stop = flat.take(targets.first, asked), flat.take(targets.stop, asked)
        windows = self._featurizer.windows(
            texts.text, texts.words, self._model.settings.split_sentences
        )
        aspect_begin, aspect_end = windows.around(first, stop)
        # Aspects of one passage share its pass through the encoder.
        key = tf.cast(aspect_begin, tf.int64) * 2**32 + tf.cast(aspect_end, tf.int64)
        distinct, passage = tf.unique(key)
        begin, end = tf.cast(distinct // 2**32, tf.int32), tf.cast(distinct % 2**32, tf.int32)
        width = tf.maximum(tf.reduce_max(end - begin), 0)
        found = self._featurizer.look_up(texts.text, texts.words)

        def run(batch: tf.Tensor) -> tuple[tf.Tensor, ...]:
            pairs = tf.cast(tf.where(tf.equal(passage[:, None], batch)), tf.int32)
            aspect, place = tf.unstack(pairs, 2, axis=1)
            origin = flat.take(aspect_begin, aspect)
            spans = Spans(
                place, flat.take(first, aspect) - origin, flat.take(stop, aspect) - origin
            )
            features = self._featurizer.passages(
                found, flat.take(begin, batch), flat.take(end, batch)
            )
            verdict = self._model(features, spans, training=False)
            filling = [[0, 0], [0, width - tf.shape(verdict.evidence)[1]]]
            return flat.take(asked, aspect), verdict.logits, tf.pad(verdict.evidence, filling)

        empty = (tf.zeros([0], tf.int32), tf.zeros([0, len(self._labels)]), tf.zeros([0, width]))
        row, logits, evidence = in_batches(self._featurizer.sizes(found, begin, end), run, empty)
        rows = tf.size(targets.status)
        return _Judged(
            scores=tf.math.unsorted_segment_sum(self._scores(logits), row, rows),
            evidence=tf.math.unsorted_segment_sum(evidence, row, rows),
            begin=tf.math.unsorted_segment_sum(aspect_begin, asked, rows),
            end=tf.math.unsorted_segment_sum(aspect_end, asked, rows),
        )

    def _analyze(self, text: tf.Tensor) -> Outputs:
        texts = accept_texts(text, self._featurizer)
        words = texts.words
        first, stop, logits = self._extract(texts)
        splits = flat.count_below(first, words.row_words)
        starts, ends = words.offsets()
        byte_start = flat.take(words.byte_start, first)
        size = flat.take(words.byte_end, stop - 1) - byte_start
        term = tf.strings.substr(tf.strings.reduce_join(texts.text, axis=0), byte_start, size)

        def by_text(values: tf.Tensor, fill: int | str) -> tf.Tensor:
            return flat.padded(values, splits[:-1], splits[1:], fill)

        start = by_text(flat.take(starts, first), -1)
        return self._polarity(by_text(self._scores(logits), 0), start >= 0) | {
            "count": tf.cast(splits[1:] - splits[:-1], tf.int64),
            "term": by_text(term, ""),
            "start": tf.cast(start, tf.int64),
            "end": tf.cast(by_text(flat.take(ends, stop - 1), -1), tf.int64),
            "status": texts.status,
        }

    def _extract(self, texts: Texts) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
        """Every aspect's first word, stop word and logits, in order, with no overlaps."""
        model = self._model
        windows = self._featurizer.windows(texts.text, texts.words, model.settings.split_sentences)
        cores = windows.cores()
        begin, end = flat.take(windows.begin, cores), flat.take(windows.end, cores)
        found = self._featurizer.look_up(texts.text, texts.words)

        def run(batch: tf.Tensor) -> tuple[tf.Tensor, ...]:
            origins = flat.take(begin, batch)
            features = self._featurizer.passages(found, origins, flat.take(end, batch))
            passages = model.encoder(features, training=False)
            spans = decode_tags(model.tag(passages), features["word_count"])
            # One more span, dropped again, spares the head a batch with no rows.
            spare = Spans(
                *(tf.concat([each, [at]], 0) for each, at in zip(spans, (0, 0, 1), strict=True))
            )
            logits = model.classify(features, passages, spare).logits[:-1]
            origin = flat.take(origins, spans.passage)
            return (
                flat.take(batch, spans.passage),
                origin + spans.first,
                origin + spans.stop,
                logits,
            )

        empty = (*[tf.zeros([0], tf.int32)] * 3, tf.zeros([0, len(self._labels)]))
        passage, first, stop, logits = in_batches(
            self._featurizer.sizes(found, begin, end), run, empty
        )

        # Windows overlap: an aspect counts where its first word is in the core, unless one from
        # the window before reaches over it.
        is_own = tf.equal(flat.take(windows.core, first), flat.take(cores, passage))
        reach = tf.math.unsorted_segment_max(
            tf.where(is_own, stop, 0), passage + 1, tf.size(cores) + 1
        )
        kept = flat.where(is_own & (first >= flat.take(reach, passage)))
        kept = flat.take(kept, tf.math.top_k(-flat.take(first, kept), tf.size(kept)).indices)
        return flat.take(first, kept), flat.take(stop, kept), flat.take(logits, kept)

    def _scores(self, logits: tf.Tensor) -> tf.Tensor:
        logits = tf.ensure_shape(logits, [None, len(self._labels)])
        return tf.nn.softmax(logits / self._model.temperature)

    def _polarity(self, scores: tf.Tensor, is_real: tf.Tensor) -> Outputs:
        best = flat.take(tf.constant(self._labels), tf.argmax(scores, -1))
        return {
            "polarity": tf.where(is_real, best, ""),
            "confidence": tf.reduce_max(scores, -1),
            "scores": scores,
        }


def _signature(method: Callable[..., Outputs], **dtypes: tf.DType) -> Any:
    specs = [tf.TensorSpec([None], dtype, name) for name, dtype in dtypes.items()]
    return tf.function(method, input_signature=specs, autograph=False)
