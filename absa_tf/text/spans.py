"""Ranges of words in a batch of passages."""

from typing import NamedTuple

import tensorflow as tf


class Spans(NamedTuple):
    """Each `(aspects,)`: the passage's row in the batch, and the range of words in it."""

    passage: tf.Tensor
    first: tf.Tensor
    stop: tf.Tensor

    @classmethod
    def of(cls, columns: dict[str, tf.Tensor]) -> "Spans":
        return cls(*(columns[name] for name in cls._fields))

    def with_spare(self) -> "Spans":
        """One more span, to be dropped again, spares a layer a batch with no rows."""
        return Spans(*(tf.concat([one, [at]], 0) for one, at in zip(self, (0, 0, 1), strict=True)))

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
