"""The head that scores every pair of an aspect and an opinion in a passage."""

from typing import NamedTuple

import keras
import tensorflow as tf

from absa_tf.config.schema import PairConfig
from absa_tf.encoders.words import built
from absa_tf.text import Spans, flat

_BETWEEN_DIM = 64
_LEVELS = 8  # Two ranges of 2⁷ words cover any gap in a passage.
_GAPS = (-32, -16, -8, -5, -3, -2, -1, 0, 1, 2, 3, 4, 6, 9, 17, 33)


class Pairs(NamedTuple):
    """Each `(pairs,)` or `(pairs, labels)`. An empty `aspect` stands for "no aspect"."""

    aspect: Spans
    opinion: Spans
    opinion_index: tf.Tensor
    link: tf.Tensor
    polarity: tf.Tensor
    request: tf.Tensor
    """Zeros for a model that does not mark requests."""


class PairHead(keras.layers.Layer):
    """Reads both spans' mean vectors, their distance, and a max-pool of the words between them."""

    def __init__(self, config: PairConfig, dim: int, classes: int, requests: bool) -> None:
        super().__init__(dtype="float32")

        def dense(inputs: int, outputs: int) -> keras.layers.Layer:
            return built(keras.layers.Dense(outputs, dtype="float32"), (None, inputs))

        self.aspect, self.opinion = dense(dim, config.dim), dense(dim, config.dim)
        self.between = dense(dim, _BETWEEN_DIM) if config.between else None
        self.gaps = self.add_weight((len(_GAPS) + 2, config.dim), "zeros", name="gaps")
        self.hidden = dense(3 * config.dim + _BETWEEN_DIM * config.between, config.dim)
        self.link, self.polarity = dense(config.dim, 1), dense(config.dim, classes)
        self.request = dense(config.dim, 1) if requests else None
        self.built = True

    def call(self, words: tf.Tensor, aspects: Spans, opinions: Spans) -> Pairs:
        """Logits for each opinion with "no aspect", and then with each aspect of its passage."""
        passage = tf.range(tf.shape(words)[0])
        aspects = Spans(passage, 0 * passage, 0 * passage).join(aspects)
        count, opinions = tf.size(opinions.first), opinions.with_spare()
        both = tf.cast(tf.where(tf.equal(opinions.passage[:, None], aspects.passage)), tf.int32)
        which_opinion, which_aspect = tf.unstack(both, 2, axis=1)
        aspect, opinion = aspects.take(which_aspect), opinions.take(which_opinion)

        left = tf.gather(tf.tanh(self.aspect(aspects.mean(words))), which_aspect)
        right = tf.gather(tf.tanh(self.opinion(opinions.mean(words))), which_opinion)
        parts = [left, right, left * right]
        is_named = aspect.stop > 0
        begin, end = tf.minimum(aspect.stop, opinion.stop), tf.maximum(aspect.first, opinion.first)
        length = tf.where(is_named, tf.maximum(end - begin, 0), 0)
        if self.between is not None:
            rows = self.between(tf.reshape(words, [-1, words.shape[-1]]))
            parts.append(_range_max(rows, aspect.passage * tf.shape(words)[1] + begin, length))
        gap = tf.sign(opinion.first - aspect.first) * (length + 1)
        gap = tf.where(is_named, flat.count_up_to(tf.constant(_GAPS), gap) + 1, 0)
        hidden = tf.nn.gelu(self.hidden(tf.concat(parts, 1)) + tf.gather(self.gaps.value, gap))

        link = self.link(hidden)[:, 0]
        request = tf.zeros_like(link) if self.request is None else self.request(hidden)[:, 0]
        pairs = Pairs(aspect, opinion, which_opinion, link, self.polarity(hidden), request)
        real = flat.where(which_opinion < count)
        return tf.nest.map_structure(lambda column: tf.gather(column, real), pairs)


def _range_max(rows: tf.Tensor, begin: tf.Tensor, length: tf.Tensor) -> tf.Tensor:
    """The maximum of `rows[begin : begin + length]`, or zeros if that is empty.

    A sparse table: level k holds the maximum of 2ᵏ rows, and two entries cover any range, so the
    cost does not grow with the number of pairs times their distance.
    """
    levels, count = [rows], tf.shape(rows)[0]
    for level in range(_LEVELS - 1):
        ahead = tf.minimum(tf.range(count) + 2**level, count - 1)
        levels.append(tf.maximum(levels[-1], tf.gather(levels[-1], ahead)))
    sizes = tf.constant([2**level for level in range(_LEVELS)])
    level = tf.maximum(flat.count_up_to(sizes, length) - 1, 0)
    ends = (begin, begin + length - flat.take(sizes, level))
    table = tf.concat(levels, 0)
    first, last = (
        tf.gather(table, level * count + tf.clip_by_value(at, 0, count - 1)) for at in ends
    )
    return tf.maximum(first, last) * tf.cast(length > 0, tf.float32)[:, None]
