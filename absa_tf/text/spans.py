"""Ranges of words in a batch of passages."""

from typing import NamedTuple

import tensorflow as tf

from absa_tf.text import flat


class Spans(NamedTuple):
    """Each `(aspects,)`: the passage's row in the batch, and the words `first:stop` in it."""

    passage: tf.Tensor
    first: tf.Tensor
    stop: tf.Tensor

    @classmethod
    def of(cls, columns: dict[str, tf.Tensor]) -> "Spans":
        return cls(*(columns[name] for name in cls._fields))

    def with_spare(self) -> "Spans":
        """Add a dummy span, so that no layer gets an empty batch. The caller drops its result."""
        return self.join(Spans([0], [0], [1]))

    def join(self, other: "Spans") -> "Spans":
        return Spans(*(tf.concat(columns, 0) for columns in zip(self, other, strict=True)))

    def take(self, indices: tf.Tensor) -> "Spans":
        return Spans(*(flat.take(column, indices) for column in self))

    def equals(self, other: "Spans") -> tf.Tensor:
        """`(own, others)`: true where two spans are the same."""
        return tf.reduce_all(tf.equal(tf.stack(self, 1)[:, None], tf.stack(other, 1)), 2)

    def overlaps(self, other: "Spans") -> tf.Tensor:
        """`(own, others)`: true where two spans share a word."""
        passage, first, stop = (column[:, None] for column in self)
        return tf.equal(passage, other.passage) & (first < other.stop) & (other.first < stop)

    def starting_at(self, passage: tf.Tensor, first: tf.Tensor) -> "Spans":
        """The spans that begin at these words; an empty one where none does."""
        is_same = tf.equal(passage[:, None], self.passage) & tf.equal(first[:, None], self.first)
        stop = tf.reduce_sum(tf.where(is_same, self.stop, 0), 1)
        return Spans(passage, tf.where(stop > 0, first, 0), stop)

    def mean(self, vectors: tf.Tensor) -> tf.Tensor:
        """The mean of each span's rows in `(passages, words, dim)`; zeros for an empty span."""
        splits = flat.row_splits(self.stop - self.first)
        span = flat.row_ids(splits)
        shift = self.passage * tf.shape(vectors)[1] + self.first - splits[:-1]
        rows = tf.reshape(vectors, [-1, vectors.shape[-1]])
        rows = tf.gather(rows, tf.range(splits[-1]) + flat.take(shift, span))
        return tf.math.unsorted_segment_mean(rows, span, tf.size(self.first))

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
