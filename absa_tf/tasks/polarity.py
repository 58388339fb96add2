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
from absa_tf.tasks.task import ASPECT, Encoded, Found, Table, Task, cross_entropy, one_hot
from absa_tf.text import Spans, flat

_SOFT_POLARITY = "polarity"


class _Aspect(NamedTuple):
    chances: Sequence[float]
    first: int = 0
    stop: int = 1
    label: int = 0
    crowding: float = 1.0
    """Its batch's aspects, as a share of the usual number for so many passages."""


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

    def targets(self, batch: Batch, generator: np.random.Generator) -> dict[str, Table]:
        guidance = [[_Guidance(*each) for each in enumerate(one.guidance)] for one in batch]
        crowding = sum(len(one.scored) for one in batch) / (self._per_passage * len(batch))
        aspects = [self._aspects(one, crowding) for one in batch]
        blank = _Aspect(one_hot(0, len(self._counts)))
        return {"aspects": Table(aspects, blank), "guidance": Table(guidance, _Guidance())}

    def _aspects(self, passage: Passage, crowding: float) -> list[_Aspect]:
        taught = {}
        if soft := passage.soft.get(_SOFT_POLARITY):
            spans = map(tuple, soft.spans[:, :2].tolist())
            taught = dict(zip(spans, soft.scores.tolist(), strict=True))
        return [
            _Aspect(
                taught.get(mark[:2]) or one_hot(mark.label, len(self._counts)), *mark[:3], crowding
            )
            for mark in passage.scored
        ]

    def loss(self, encoded: Encoded, targets: Found, options: TrainConfig) -> tf.Tensor:
        aspects, guidance, settings = targets["aspects"], targets["guidance"], self.settings
        spans, taught = Spans.of(aspects), None
        if settings.needs_teacher:  # It is frozen, so its attention was worked out once.
            places = tf.stack([guidance["passage"], guidance["word"]], 1)
            taught = tf.scatter_nd(places, guidance["attention"], tf.shape(encoded.words)[:2])
            taught = tf.gather(taught, spans.passage)
        given, output = self._run_head(encoded, spans, taught)
        if settings.head == "capsules" and settings.capsules.loss == "spread":
            spread = SpreadLoss(settings.capsules.margin, reduction=None)
            # The loss that each label would give, weighed by its chance.
            activations, labels = tf.sigmoid(output.logits), range(len(self._counts))
            each = [spread(0 * aspects["label"] + label, activations) for label in labels]
            losses = tf.reduce_sum(aspects["chances"] * tf.stack(each, 1), 1)
        else:
            losses = cross_entropy(aspects["chances"], output.logits)
        if options.class_balance:
            losses *= tf.gather(self._class_weights(options.class_balance), aspects["label"])
        if settings.is_guided:
            missed = self._guidance(output.attention, taught, given.aspect_mask, mask=given.mask)
            losses += settings.transfer.guidance_weight * missed
        if options.even_batches:  # Batches are of like length, and short passages have few aspects.
            losses *= aspects["crowding"]
        return tf.reduce_sum(losses * aspects["weight"])

    def _class_weights(self, balance: float) -> np.ndarray:
        """Their mean over the training aspects is 1, so the other losses keep their share."""
        weights = self._counts.astype(np.float32) ** -balance
        return (weights / np.average(weights, weights=self._counts)).astype(np.float32)

    def decode(self, encoded: Encoded, found: Found) -> None:
        spans, taught = Spans.of(found[ASPECT]), None
        rows = tf.size(spans.first)
        if self.settings.extract:
            spans = spans.with_spare()
        if self.settings.head == "fused":
            features = encoded.features | {"word_ids": encoded.features["teacher_ids"]}
            taught = tf.gather(self.model.teacher(features)["attention"], spans.passage)
        _, output = self._run_head(encoded, spans, taught)
        logits = tf.ensure_shape(output.logits[:rows], [None, len(self.model.labels)])
        scores = tf.nn.softmax(logits / self.model.temperature)
        found[ASPECT] |= {
            "polarity": flat.take(tf.constant(self.model.labels), tf.argmax(scores, -1)),
            "confidence": tf.reduce_max(scores, -1),
            "scores": scores,
            "weight": tf.ensure_shape(output.evidence[:rows], [None, None]),
        }

    def teach(self, encoded: Encoded, found: Found) -> Found:
        return {_SOFT_POLARITY: {name: found[ASPECT][name] for name in (*Spans._fields, "scores")}}

    def _run_head(
        self, encoded: Encoded, spans: Spans, taught: tf.Tensor | None
    ) -> tuple[HeadInput, HeadOutput]:
        (features, words, training), encoder, head = encoded, self.model.encoder, self.model.head
        width, count = tf.shape(words)[1], tf.gather(features["word_count"], spans.passage)
        context = encoder.context(words, spans, count, training)
        given = HeadInput(context, tf.sequence_mask(count, width), spans.mask(width))
        if isinstance(head, CapsuleHead):
            aspect = encoder.aspect(words, context, spans, training)
            return given, head(given, *aspect, training=training)
        return given, head(given, taught, training=training)

    def score(self, evaluation: Evaluation) -> dict[str, Any]:
        is_mixed = np.array([len({one.polarity for one in row}) > 1 for row in evaluation.scored])
        labels, truth = evaluation.model.labels, evaluation.truth
        return score_polarity(labels, truth, evaluation.probabilities, is_mixed[evaluation.example])

    def label_axes(self) -> dict[str, int]:
        return {f"head.{path}": axis for path, axis in self.model.head.label_axes().items()}

    def calibrate(self, dev: Evaluation) -> dict[str, float]:
        return {"temperature": fit_temperature(dev.probabilities, dev.truth)}
