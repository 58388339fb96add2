"""Running a model over any number of passages in bounded memory, inside the graph."""

from collections.abc import Callable
from typing import Any

import tensorflow as tf

from absa_tf.text import flat

TOKEN_BUDGET = 1_024
"""Padded tokens in one pass: enough for full-speed products, few enough to stay in the cache."""


def in_batches(sizes: tf.Tensor, run: Callable[[tf.Tensor], Any], width: tf.Tensor) -> Any:
    """Call `run` on the indices of passages of like size, and join each tensor of its results.

    A result whose second axis varies has a value for each word, and is padded to `width`.
    Two batches run at once: one's large products fill the cores while the other runs small ops.
    """
    traced = tf.function(run, autograph=False).get_concrete_function(tf.TensorSpec([None], "int32"))
    results = tf.nest.flatten(traced.structured_outputs)
    count = tf.size(sizes)
    ordered, order = tf.math.top_k(sizes, count)

    def widened(rows: tf.Tensor) -> tf.Tensor:
        is_by_word = None in rows.shape[1:]
        return tf.pad(rows, [[0, 0], [0, width - tf.shape(rows)[1]]]) if is_by_word else rows

    def step(at: tf.Tensor, slot: tf.Tensor, arrays: list[tf.TensorArray]) -> tuple:
        stop = at + tf.maximum(TOKEN_BUDGET // flat.take(ordered, at), 1)
        parts = zip(arrays, tf.nest.flatten(traced(order[at:stop])), strict=True)
        return stop, slot + 1, [array.write(slot, widened(rows)) for array, rows in parts]

    # Each starts with no rows, which is the answer when there is no passage.
    arrays = [
        tf.TensorArray(
            rows.dtype,
            1,
            dynamic_size=True,
            infer_shape=False,
            element_shape=[None] * rows.shape.rank,
        ).write(0, tf.zeros([0, *(size or width for size in rows.shape[1:])], rows.dtype))
        for rows in results
    ]
    *_, arrays = tf.while_loop(
        lambda at, *_: at < count, step, (0, 1, arrays), parallel_iterations=2
    )
    joined = [
        tf.ensure_shape(array.concat(), [None, *rows.shape[1:]])
        for array, rows in zip(arrays, results, strict=True)
    ]
    return tf.nest.pack_sequence_as(traced.structured_outputs, joined)
