"""Running a model over any number of passages in bounded memory, inside the graph."""

from collections.abc import Callable, Sequence

import tensorflow as tf

from absa_tf.text import flat

TOKEN_BUDGET = 1_024
"""Padded tokens in one pass: enough for full-speed products, few enough to stay in the cache."""


def in_batches(
    sizes: tf.Tensor,
    run: Callable[[tf.Tensor], Sequence[tf.Tensor]],
    empty: Sequence[tf.Tensor],
) -> list[tf.Tensor]:
    """Call `run` on the indices of passages of like size, and join each of its results.

    `empty` holds each result with no rows, which is the answer when there is no passage.
    """
    count = tf.size(sizes)
    ordered, order = tf.math.top_k(sizes, count)

    def step(at: tf.Tensor, slot: tf.Tensor, arrays: list[tf.TensorArray]) -> tuple:
        stop = at + tf.maximum(TOKEN_BUDGET // flat.take(ordered, at), 1)
        results = run(order[at:stop])
        written = [array.write(slot, rows) for array, rows in zip(arrays, results, strict=True)]
        return stop, slot + 1, written

    arrays = [
        tf.TensorArray(
            rows.dtype,
            1,
            dynamic_size=True,
            infer_shape=False,
            element_shape=[None] * rows.shape.rank,
        ).write(0, rows)
        for rows in empty
    ]
    # Two batches at once: one's large products fill the cores while the other runs small ops.
    *_, arrays = tf.while_loop(
        lambda at, *_: at < count, step, (0, 1, arrays), parallel_iterations=2
    )
    return [array.concat() for array in arrays]
