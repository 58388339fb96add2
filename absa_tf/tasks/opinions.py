"""Finding the words that pass judgement, what each is about, and its polarity."""

from typing import Any, NamedTuple

import keras
import numpy as np
import tensorflow as tf

from absa_tf.config import TrainConfig
from absa_tf.encoders.words import built
from absa_tf.scoring import Evaluation, fit_temperature
from absa_tf.scoring.opinions import judged_opinions, score_confidence, score_opinions
from absa_tf.tasks.pairs import PairHead, Pairs
from absa_tf.tasks.passage import UNSCORED, Batch
from absa_tf.tasks.tagging import (
    INSIDE,
    Tag,
    decode_phrases,
    decode_tags,
    new_tagger,
    tagging_loss,
    tags_of,
)
from absa_tf.tasks.task import ASPECT, Columns, Encoded, Found, Table, Task, cross_entropy
from absa_tf.text import Spans, flat

OPINION = "opinion"
# The pairs' losses are sums over a passage, which has two or three links.
_PAIR_WEIGHT = 0.4


class _Span(NamedTuple):
    first: int = 0
    stop: int = 1


class _Link(NamedTuple):
    first: int = 0
    stop: int = 0
    aspect_first: int = 0
    aspect_stop: int = 0
    label: int = UNSCORED


class Opinions(Task):
    finds = OPINION

    def __init__(self, model: Any) -> None:
        super().__init__(model)
        dim, options = model.encoder.output_dim, self.settings.pairs
        model.opinion_tagger = new_tagger(dim)
        model.opinion_head = PairHead(options, dim, len(model.labels))
        if options.boundary:
            model.opinion_ends = built(keras.layers.Dense(2, dtype="float32"), (None, None, dim))
        model.opinion_temperature = model.add_weight(
            (), "ones", trainable=False, autocast=False, name="opinion_temperature"
        )

    def targets(self, batch: Batch, generator: np.random.Generator) -> dict[str, Table]:
        rows: dict[str, list] = {name: [] for name in _BLANKS}
        for one in batch:
            is_marked, opinions = one.opinions is not None, one.opinions or ()
            tags = tags_of(opinions, one.words) if is_marked else []
            goes_on = [tag.tag == INSIDE for tag in tags[1:]] + [False]
            rows["tags"].append(tags)
            rows["ends"].append([Tag(at, int(tag > 0 and not goes_on[at])) for at, tag in tags])
            rows["passages"].append([_Span()] * is_marked)
            rows["aspects"].append([_Span(*mark[:2]) for mark in one.aspects if is_marked])
            rows["opinions"].append(sorted({_Span(*link[:2]) for link in opinions}))
            rows["links"].append([_Link(*link[:2], *link.aspect, link.label) for link in opinions])
        return {name: Table(rows[name], blank) for name, blank in _BLANKS.items()}

    def loss(self, encoded: Encoded, targets: Found, options: TrainConfig) -> tf.Tensor:
        model, words, links = self.model, encoded.words, targets["links"]
        logits = model.opinion_tagger(words)
        tagging = tagging_loss(logits, targets["tags"])
        if self.settings.pairs.boundary:
            tagging += 0.5 * tagging_loss(model.opinion_ends(words), targets["ends"])

        marked = targets["passages"]
        weight = tf.math.unsorted_segment_sum(
            marked["weight"], marked["passage"], tf.shape(words)[0]
        )

        def candidates(true: Columns, logits: tf.Tensor) -> Spans:
            """With the taggers' own mistakes, which the head must learn to turn down."""
            spans = Spans.of(true).take(flat.where(true["weight"] > 0))
            count = tf.where(weight > 0, encoded.features["word_count"], 0)
            found = decode_tags(tf.stop_gradient(logits), count)
            return spans.join(found.take(flat.where(~tf.reduce_any(found.equals(spans), 1))))

        aspects = candidates(targets["aspects"], model.tagger(words))
        pairs = model.opinion_head(words, aspects, candidates(targets["opinions"], logits))
        about = Spans(links["passage"], links["aspect_first"], links["aspect_stop"])
        matches = pairs.opinion.overlaps(Spans.of(links))
        matches &= pairs.aspect.overlaps(about) | pairs.aspect.equals(about)
        is_linked = tf.cast(tf.reduce_any(matches, 1), tf.float32)
        label = tf.reduce_max(tf.where(matches, links["label"], UNSCORED), 1)
        losses = tf.nn.sigmoid_cross_entropy_with_logits(is_linked, pairs.link)
        losses += cross_entropy(label, pairs.polarity)  # Zero where there is no label.
        pairing = tf.reduce_sum(losses * flat.take(weight, pairs.opinion.passage))
        return options.tag_weight * tagging + _PAIR_WEIGHT * pairing

    def decode(self, encoded: Encoded, found: Found) -> None:
        model, words = self.model, encoded.words
        opinions = decode_phrases(model.opinion_tagger(words), encoded.features["word_count"])
        pairs = model.opinion_head(words, Spans.of(found[ASPECT]), opinions)
        kept = flat.where(self._is_kept(pairs, tf.size(opinions.first)))
        pairs = tf.nest.map_structure(lambda column: flat.take(column, kept), pairs)
        scores = tf.nn.softmax(pairs.polarity / model.opinion_temperature)
        found[OPINION] = pairs.opinion._asdict() | {
            ASPECT: tf.where(pairs.aspect.stop > 0, pairs.aspect.first, -1),
            "polarity": flat.take(tf.constant(model.labels), tf.argmax(scores, -1)),
            "confidence": tf.reduce_max(scores, -1),
            "scores": tf.ensure_shape(scores, [None, len(model.labels)]),
        }

    def _is_kept(self, pairs: Pairs, opinions: tf.Tensor) -> tf.Tensor:
        """An opinion's likeliest link and, unless that is to no aspect, every other likely one."""

        def best(values: tf.Tensor) -> tf.Tensor:
            most = tf.math.unsorted_segment_max(values, pairs.opinion_index, opinions)
            return flat.take(most, pairs.opinion_index)

        chance, is_named = tf.sigmoid(pairs.link), pairs.aspect.stop > 0
        unnamed = best(tf.where(is_named, 0.0, chance))
        is_about_aspects = best(chance) > unnamed
        is_best = (chance >= best(chance)) & (chance >= self.settings.pairs.min_link)
        return (is_best | (chance > 0.5)) & tf.equal(is_named, is_about_aspects)

    def score(self, evaluation: Evaluation) -> dict[str, Any]:
        if not any(example.marks_opinions for example in evaluation.examples):
            return {}
        sides = evaluation.examples, evaluation.found
        return score_opinions(*sides) | score_confidence(*sides)

    def label_axes(self) -> dict[str, int]:
        return {"opinion_head.polarity.kernel": 1, "opinion_head.polarity.bias": 0}

    def calibrate(self, dev: Evaluation) -> dict[str, float]:
        judged = judged_opinions(dev.examples, dev.found)
        if not judged:
            return {}
        scores = np.array([list(found.scores.values()) for found, _ in judged])
        truth = np.array([self.model.labels.index(polarity) for _, polarity in judged])
        return {"opinion_temperature": fit_temperature(scores, truth)}


_BLANKS = {"tags": Tag(), "ends": Tag(), "links": _Link()}
_BLANKS |= dict.fromkeys(["passages", "aspects", "opinions"], _Span())
