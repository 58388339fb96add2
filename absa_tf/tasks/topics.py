"""Filing aspects and opinions under topics that the user names, by the likeness of their vectors.

Names pass through the same encoder as reviews, so a name that training never saw still works.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import keras
import numpy as np
import tensorflow as tf

from absa_tf.config import TrainConfig
from absa_tf.data.topics import TOPIC_SHARPNESS, wordings
from absa_tf.encoders.words import built
from absa_tf.tasks.passage import Batch, Passage
from absa_tf.tasks.task import ASPECT, Encoded, SpansByKind, TargetRows, Task, TensorDict
from absa_tf.text import Features, Spans

TOPIC_VECTOR = "topic_vector"
_HIDDEN_DIM = 64
_LEARNED_FLOOR = 0.4  # Training pushes the right name's cosine above this, and the others' below.
_RIVALS = 2  # Easily confused topics drawn as wrong answers, for each topic in a batch.
_PHRASE_SHARE = 0.2  # How often an example phrase stands in for a name, as users give examples too.
_JOINED_SHARE = 0.15  # How often a name has two wordings, as in "delivery shipping speed".
_ALONE_SHARE = 0.4  # The share of opinions with a reason that are also read without their passage.
_EXTRA_WEIGHT = 0.5  # Of the losses on reasons and lone phrases, beside the main loss on topics.


class _Item(NamedTuple):
    """An opinion's words, its aspect's, and the index of the right name. Absent words are 0:0."""

    first: int = 0
    stop: int = 0
    aspect_first: int = 0
    aspect_stop: int = 1
    name: int = 0


class _Phrase(NamedTuple):
    """Indices into a batch's lists of phrases, topic names and reasons."""

    text: int = 0
    name: int = 0
    reason: int = 0


class TopicHead(keras.layers.Layer):
    """Starts as the identity, so that training begins from the encoder's own sense of likeness."""

    def __init__(self, dim: int) -> None:
        super().__init__(dtype="float32")
        self.down = built(keras.layers.Dense(_HIDDEN_DIM, "gelu", dtype="float32"), (None, dim))
        up = keras.layers.Dense(dim, kernel_initializer="zeros", dtype="float32")
        self.up = built(up, (None, _HIDDEN_DIM))
        self.built = True

    def call(self, vectors: tf.Tensor) -> tf.Tensor:
        return vectors + self.up(self.down(vectors))


class TopicLearning(Task):
    """Learns to tell an item's topic from the other names in its batch, and from "none"."""

    def __init__(self, model: Any) -> None:
        super().__init__(model)
        model.topic_head = TopicHead(model.encoder.output_dim)
        self._rivals: dict[str, list[str]] = {}
        self._phrases: dict[str, list[str]] = defaultdict(list)
        self._has_reasons = False

    def prepare(self, passages: Sequence[Passage]) -> None:
        # Topics that share a text belong to one scheme, so they are the hard ones to tell apart.
        rivals: dict[str, set[str]] = defaultdict(set)
        for passage in passages:
            items = _items(passage)
            for _, topic, phrase in items:
                rivals[topic] |= {other for _, other, _ in items if other != topic}
                self._phrases[topic].append(phrase)
        self._rivals = {topic: sorted(others) for topic, others in rivals.items()}
        self._has_reasons = any(link.reason for one in passages for link in one.opinions or ())

    def targets(self, batch: Batch, generator: np.random.Generator) -> dict[str, Any]:
        names: list[str] = []
        taken: dict[str, int] = {}

        def pick(choices: Sequence[str]) -> str:
            return choices[int(generator.integers(len(choices)))]

        def index(topic: str) -> int:
            # Topics with a wording in common are one, or each would be the other's wrong answer.
            own = wordings(topic)
            number = next((taken[one] for one in own if one in taken), len(names))
            if number == len(names):
                phrase = generator.random() < _PHRASE_SHARE and pick(self._phrases[topic] or [""])
                parts = [pick(own) for _ in range(1 + (generator.random() < _JOINED_SHARE))]
                names.append(phrase or " ".join(dict.fromkeys(parts)))
            taken.update({one: number for one in own if one not in taken})
            return number

        items = [_items(passage) for passage in batch]
        rows = [[item._replace(name=index(topic)) for item, topic, _ in some] for some in items]
        for topic in dict.fromkeys(topic for some in items for _, topic, _ in some):
            for _ in range(_RIVALS * bool(self._rivals.get(topic))):
                index(pick(self._rivals[topic]))
        targets = {"items": TargetRows(rows, _Item()), "names": names or ["none"]}
        return targets | (_reason_targets(batch, index, generator) if self._has_reasons else {})

    def loss(
        self, encoded: Encoded, targets: dict[str, TensorDict], options: TrainConfig
    ) -> tf.Tensor:
        def in_context(items: TensorDict, names: tf.Tensor) -> tf.Tensor:
            aspects = Spans(items["passage"], items["aspect_first"], items["aspect_stop"])
            vectors = aspects.mean(encoded.words) + Spans.of(items).mean(encoded.words)
            return _naming_loss(_unit(self.model, vectors), names, items["name"], items["weight"])

        names = text_vectors(self.model, targets["names"], training=True)
        loss = in_context(targets["items"], names)
        if self._has_reasons:
            reasons = text_vectors(self.model, targets["reasons"], training=True)
            phrases, alone = text_vectors(self.model, targets["phrases"], True), targets["alone"]
            phrases = tf.gather(phrases, alone["text"])
            loss += _EXTRA_WEIGHT * (
                in_context(targets["reason_items"], reasons)
                + _naming_loss(phrases, names, alone["name"], alone["weight"])
                + _naming_loss(phrases, reasons, alone["reason"], alone["weight"])
            )
        return options.topic_weight * loss

    def decode(self, encoded: Encoded, found: SpansByKind) -> None:
        """This task only learns. `TopicVectors` gives the answers."""


class TopicVectors(Task):
    """Gives each aspect, and each span that links to one, a vector to match topics with.

    Every transformer model gets it when it answers, whether or not it learned topics.
    """

    def decode(self, encoded: Encoded, found: SpansByKind) -> None:
        def unit(vectors: tf.Tensor) -> tf.Tensor:
            # A spare row, dropped again, keeps the layers from getting an empty batch.
            return _unit(self.model, tf.pad(vectors, [[0, 1], [0, 0]]))[:-1]

        words, aspects = encoded.words, Spans.of(found[ASPECT])
        found[ASPECT][TOPIC_VECTOR] = unit(aspects.mean(words))
        for columns in (one for one in found.values() if ASPECT in one):
            about = aspects.starting_at(columns["passage"], columns[ASPECT])
            columns[TOPIC_VECTOR] = unit(about.mean(words) + Spans.of(columns).mean(words))


def _items(passage: Passage) -> list[tuple[_Item, str, str]]:
    """The aspects and opinions that have a topic, each with that topic and its own phrase."""
    return [
        (_Item(0, 0, *mark[:2]), topic, mark.term.lower())
        for mark in passage.aspects
        for topic in mark.topics
    ] + [
        (_Item(*link[:2], *link.aspect), link.topic, link.phrase)
        for link in passage.opinions or ()
        if link.topic
    ]


def _reason_targets(
    batch: Batch, name_index: Callable[[str], int], generator: np.random.Generator
) -> dict[str, Any]:
    """Reasons are finer than topics: they draw together opinions that say the same thing.

    Some opinions are also read alone, as a phrase, since themes are found from phrases.
    """
    reasons: dict[str, int] = {}
    phrases: dict[str, int] = {}
    items: list[list[_Item]] = [[] for _ in batch]
    alone: list[list[_Phrase]] = [[] for _ in batch]
    for row, passage in enumerate(batch):
        for link in passage.opinions or ():
            if not link.reason:
                continue
            reason = reasons.setdefault(link.reason, len(reasons))
            items[row].append(_Item(*link[:2], *link.aspect, reason))
            if link.topic and link.phrase and generator.random() < _ALONE_SHARE:
                text = phrases.setdefault(link.phrase, len(phrases))
                alone[row].append(_Phrase(text, name_index(link.topic), reason))
    return {
        "reason_items": TargetRows(items, _Item()),
        "alone": TargetRows(alone, _Phrase()),
        "reasons": list(reasons) or ["none"],
        "phrases": list(phrases) or ["none"],
    }


def _naming_loss(
    vectors: tf.Tensor, names: tf.Tensor, right_name: tf.Tensor, weight: tf.Tensor
) -> tf.Tensor:
    """The right name must win, and "none" must come second.

    The second term teaches the model to answer "none" when a user's topics lack the right one.
    """
    cosines = tf.matmul(vectors, names, transpose_b=True)
    logits = TOPIC_SHARPNESS * tf.pad(cosines, [[0, 0], [0, 1]], constant_values=_LEARNED_FLOOR)
    is_right = tf.one_hot(right_name, tf.shape(logits)[1])
    right = -tf.reduce_sum(is_right * tf.nn.log_softmax(logits), 1)
    none_left = -tf.nn.log_softmax(logits - 1e4 * is_right)[:, -1]
    return tf.reduce_sum((right + 0.3 * none_left) * weight)


def text_vectors(model: Any, features: Features, training: bool = False) -> tf.Tensor:
    """A unit vector for each whole text, such as a topic's name or an opinion's phrase."""
    count = features["word_count"]
    whole = Spans(tf.range(tf.size(count)), 0 * count, count)
    return _unit(model, whole.mean(model.encode(features, training).words))


def _unit(model: Any, vectors: tf.Tensor) -> tf.Tensor:
    """Unit vectors to compare, passed through the topic head if the model learned topics."""
    if model.settings.topics is True:
        vectors = model.topic_head(tf.nn.l2_normalize(vectors, 1) * vectors.shape[1] ** 0.5)
    return tf.nn.l2_normalize(vectors, 1)
