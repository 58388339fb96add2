"""The sentiment of each aspect, given or found, by one of the papers' heads."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import tensorflow as tf

from absa_tf.config import TrainConfig
from absa_tf.layers import AttentionGuidance, SpreadLoss
from absa_tf.scoring import Evaluation, fit_temperature, score_polarity
from absa_tf.tasks.heads import HEADS, CapsuleHead, HeadInput, HeadOutput
from absa_tf.tasks.passage import Batch, Passage
from absa_tf.tasks.task import (
    ASPECT,
    Encoded,
    SpansByKind,
    TargetRows,
    Task,
    TensorDict,
    cross_entropy,
    one_hot,
)
from absa_tf.text import Spans, flat

_SOFT_POLARITY = "polarity"


class _Aspect(NamedTuple):
    chances: Sequence[float]
    first: int = 0
    stop: int = 1
    label: int = 0
    batch_density: float = 1.0
    """Aspects per passage in this batch, divided by that ratio in the whole training set."""


class _Guidance(NamedTuple):
    word: int = 0
    attention: float = 1.0


class Polarity(Task):
    def __init__(self, model: Any) -> None:
        super().__init__(model)
        head = HEADS[self.settings.head]
        model.head = head(self.settings, model.encoder.output_dim, len(model.labels))
        model.temperature = model.add_weight(
            (), "ones", trainable=False, autocast=False, name="temperature"
        )
        transfer = self.settings.transfer
        self._guidance = AttentionGuidance(transfer.normalization, transfer.decay)
        self._counts, self._per_passage = np.ones(len(model.labels)), 1.0

    def prepare(self, passages: Sequence[Passage]) -> None:
        labels = [mark.label for one in passages for mark in one.scored]
        self._counts = np.maximum(np.bincount(labels, minlength=len(self._counts)), 1)
        self._per_passage = max(len(labels), 1) / len(passages)

    def targets(self, batch: Batch, generator: np.random.Generator) -> dict[str, TargetRows]:
        guidance = [[_Guidance(*each) for each in enumerate(one.guidance)] for one in batch]
        batch_density = sum(len(one.scored) for one in batch) / (self._per_passage * len(batch))
        aspects = [self._aspects(one, batch_density) for one in batch]
        blank = _Aspect(one_hot(0, len(self._counts)))
        return {
            "aspects": TargetRows(aspects, blank),
            "guidance": TargetRows(guidance, _Guidance()),
        }

    def _aspects(self, passage: Passage, batch_density: float) -> list[_Aspect]:
        soft_scores = {}
        if soft := passage.soft.get(_SOFT_POLARITY):
            spans = map(tuple, soft.spans[:, :2].tolist())
            soft_scores = dict(zip(spans, soft.scores.tolist(), strict=True))
        return [
            _Aspect(
                soft_scores.get(mark[:2]) or one_hot(mark.label, len(self._counts)),
                *mark[:3],
                batch_density,
            )
            for mark in passage.scored
        ]

    def loss(
        self, encoded: Encoded, targets: dict[str, TensorDict], options: TrainConfig
    ) -> tf.Tensor:
        aspects, guidance, settings = targets["aspects"], targets["guidance"], self.settings
        spans, document_attention = Spans.of(aspects), None
        if settings.needs_teacher:  # The document model is frozen, so its attention is a target.
            places = tf.stack([guidance["passage"], guidance["word"]], 1)
            document_attention = tf.scatter_nd(
                places, guidance["attention"], tf.shape(encoded.words)[:2]
            )
            document_attention = tf.gather(document_attention, spans.passage)
        given, output = self._run_head(encoded, spans, document_attention)
        if settings.head == "capsules" and settings.capsules.loss == "spread":
            spread = SpreadLoss(settings.capsules.margin, reduction=None)
            # For soft targets, take the expected loss over the labels.
            activations, labels = tf.sigmoid(output.logits), range(len(self._counts))
            each = [spread(0 * aspects["label"] + label, activations) for label in labels]
            losses = tf.reduce_sum(aspects["chances"] * tf.stack(each, 1), 1)
        else:
            losses = cross_entropy(aspects["chances"], output.logits)
        if options.class_balance:
            losses *= tf.gather(self._class_weights(options.class_balance), aspects["label"])
        if settings.is_guided:
            missed = self._guidance(
                output.attention, document_attention, given.aspect_mask, mask=given.mask
            )
            losses += settings.transfer.guidance_weight * missed
        if options.even_batches:
            # The loss is a mean over the batch's aspects, and a batch of short passages has few.
            # Without this factor, each of those would count for more.
            losses *= aspects["batch_density"]
        return tf.reduce_sum(losses * aspects["weight"])

    def _class_weights(self, balance: float) -> np.ndarray:
        """Scaled to a mean of 1 over the training aspects, so that this loss keeps its size."""
        weights = self._counts.astype(np.float32) ** -balance
        return (weights / np.average(weights, weights=self._counts)).astype(np.float32)

    def decode(self, encoded: Encoded, found: SpansByKind) -> None:
        spans, document_attention = Spans.of(found[ASPECT]), None
        rows = tf.size(spans.first)
        if self.settings.extract:
            spans = spans.with_spare()
        if self.settings.head == "fused":
            features = encoded.features | {"word_ids": encoded.features["teacher_ids"]}
            document_attention = tf.gather(self.model.teacher(features)["attention"], spans.passage)
        _, output = self._run_head(encoded, spans, document_attention)
        logits = tf.ensure_shape(output.logits[:rows], [None, len(self.model.labels)])
        scores = tf.nn.softmax(logits / self.model.temperature)
        found[ASPECT] |= {
            "polarity": flat.take(tf.constant(self.model.labels), tf.argmax(scores, -1)),
            "confidence": tf.reduce_max(scores, -1),
            "scores": scores,
            "weight": tf.ensure_shape(output.evidence[:rows], [None, None]),
        }

    def teach(self, encoded: Encoded, found: SpansByKind) -> SpansByKind:
        return {_SOFT_POLARITY: {name: found[ASPECT][name] for name in (*Spans._fields, "scores")}}

    def _run_head(
        self, encoded: Encoded, spans: Spans, document_attention: tf.Tensor | None
    ) -> tuple[HeadInput, HeadOutput]:
        (features, words, training), encoder, head = encoded, self.model.encoder, self.model.head
        width, count = tf.shape(words)[1], tf.gather(features["word_count"], spans.passage)
        context = encoder.context(words, spans, count, training)
        given = HeadInput(context, tf.sequence_mask(count, width), spans.mask(width))
        if isinstance(head, CapsuleHead):
            aspect = encoder.aspect(words, context, spans, training)
            return given, head(given, *aspect, training=training)
        return given, head(given, document_attention, training=training)

    def score(self, evaluation: Evaluation) -> dict[str, Any]:
        is_mixed = np.array([len({one.polarity for one in row}) > 1 for row in evaluation.scored])
        labels, truth = evaluation.model.labels, evaluation.truth
        return score_polarity(labels, truth, evaluation.probabilities, is_mixed[evaluation.example])

    def label_axes(self) -> dict[str, int]:
        return {f"head.{path}": axis for path, axis in self.model.head.label_axes().items()}

    def calibrate(self, dev: Evaluation) -> dict[str, float]:
        return {"temperature": fit_temperature(dev.probabilities, dev.truth)}
