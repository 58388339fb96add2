"""Aspects as ranges of words in a batch of passages, and as B/I/O tags."""

from typing import NamedTuple

import tensorflow as tf

OUTSIDE, BEGIN, INSIDE = TAGS = range(3)


class Spans(NamedTuple):
    """Each `(aspects,)`: the passage's row in the batch, and the range of words in it."""

    passage: tf.Tensor
    first: tf.Tensor
    stop: tf.Tensor

    def mask(self, width: tf.Tensor) -> tf.Tensor:
        """`(aspects, width)`, true at each aspect's words."""
        position = tf.range(width)
        return (position >= self.first[:, None]) & (position < self.stop[:, None])

    def words_of(self, vectors: tf.Tensor, row: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        """The aspects' own vectors out of `vectors[row]`, left-aligned, and their counts."""
        count = self.stop - self.first
        column = self.first[:, None] + tf.range(tf.reduce_max(count))
        index = row[:, None] * tf.shape(vectors)[1] + tf.minimum(column, self.stop[:, None] - 1)
        return tf.gather(tf.reshape(vectors, [-1, vectors.shape[-1]]), index), count


def decode_tags(logits: tf.Tensor, word_count: tf.Tensor) -> Spans:
    """The spans that `(passages, words, tags)` logits describe; any logits give valid spans."""
    outside, begin, inside = tf.unstack(tf.cast(logits, tf.float32), len(TAGS), axis=-1)
    # B and I together must outweigh O, so that doubt between them loses no aspect.
    is_aspect = tf.exp(begin - outside) + tf.exp(inside - outside) > 1.0
    is_aspect &= tf.range(tf.shape(logits)[1]) < word_count[:, None]
    continues = is_aspect & tf.pad(is_aspect[:, :-1], [[0, 0], [1, 0]]) & (inside >= begin)
    firsts = tf.cast(tf.where(is_aspect & ~continues), tf.int32)
    lasts = tf.cast(tf.where(is_aspect & ~tf.pad(continues[:, 1:], [[0, 0], [0, 1]])), tf.int32)
    return Spans(firsts[:, 0], firsts[:, 1], lasts[:, 1] + 1)
