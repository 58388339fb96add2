"""A replica's share of a batch's loss. The batch's weights make the shares add up to its mean."""

import tensorflow as tf

from absa_tf.config import Config
from absa_tf.layers import AttentionGuidance, SpreadLoss
from absa_tf.models import AspectModel, Spans, Teacher
from absa_tf.text import Features


class Objective:
    def __init__(self, model: AspectModel | Teacher, config: Config) -> None:
        self._model, self._config = model, config
        transfer = config.model.transfer
        self._guidance = AttentionGuidance(transfer.normalization, transfer.decay)
        self._spread = SpreadLoss(config.model.capsules.margin, reduction=None)

    def __call__(self, batch: Features) -> tf.Tensor:
        if isinstance(self._model, Teacher):
            logits = tf.gather(self._model(batch, training=True)["logits"], batch["passage"])
            return tf.reduce_sum(_cross_entropy(batch["label"], logits) * batch["target_weight"])

        model, settings = self._model, self._config.model
        spans = Spans(batch["passage"], batch["first"], batch["stop"])
        passages = model.encoder(batch, training=True)
        verdict = model.classify(batch, passages, spans, training=True)
        if settings.head == "capsules" and settings.capsules.loss == "spread":
            losses = self._spread(batch["label"], tf.sigmoid(verdict.logits))
        else:
            losses = _cross_entropy(batch["label"], verdict.logits)
        if settings.is_guided:
            losses += settings.transfer.guidance_weight * self._guide(
                batch, spans, verdict.attention
            )
        loss = tf.reduce_sum(losses * batch["target_weight"])
        if settings.extract:
            tagging = _cross_entropy(batch["tags"], model.tag(passages)) * batch["word_weight"]
            loss += self._config.train.tag_weight * tf.reduce_sum(tagging)
        return loss

    def _guide(self, batch: Features, spans: Spans, attention: tf.Tensor) -> tf.Tensor:
        width = tf.shape(attention)[1]
        mask = tf.sequence_mask(tf.gather(batch["word_count"], spans.passage), width)
        teacher_attention = tf.gather(batch["teacher_attention"], spans.passage)
        return self._guidance(attention, teacher_attention, spans.mask(width), mask=mask)


def _cross_entropy(labels: tf.Tensor, logits: tf.Tensor) -> tf.Tensor:
    return -tf.reduce_sum(tf.one_hot(labels, logits.shape[-1]) * tf.nn.log_softmax(logits), -1)
