"""The fast BiLSTM: real words only, and everything but the recurrence in large products.

It computes what `keras.layers.Bidirectional(LSTM)` does, from weights in the same layout.
"""

from collections.abc import Callable, Sequence
from typing import Any

import keras
import tensorflow as tf


class PackedBiLSTM(keras.layers.Layer):
    """Takes the input as parts, each `(rows, words, dim)`, so a fixed part costs no gradient."""

    def __init__(self, input_dims: Sequence[int], units: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.units = units
        limit = (6 / (sum(input_dims) + 4 * units)) ** 0.5  # Glorot's, for the parts together.
        self.kernels = [
            self.add_weight((dim, 4 * units), keras.initializers.RandomUniform(-limit, limit))
            for _ in range(2)
            for dim in input_dims
        ]
        self.recurrent_kernels = [self.add_weight((units, 4 * units)) for _ in range(2)]
        self.biases = [self.add_weight((4 * units,), _open_forget_gate) for _ in range(2)]
        self.built = True

    def call(
        self,
        parts: list[tf.Tensor],
        lengths: tf.Tensor,
        training: bool = False,
        picks: list[tf.Tensor] | None = None,
    ) -> tf.Tensor:
        """`(rows, words, 2 * units)`, zero at padding.

        With `picks`, each `(rows, words)`, a part is a table that its pick indexes as a flat list
        of vectors. One that several rows read is then projected once.
        """
        rows, width = tf.unstack(tf.shape(picks[0] if picks else parts[0])[:2], 2)
        # Step by step with the longest rows first, so the rows still running are always a prefix.
        ordered, order = tf.math.top_k(lengths, rows)
        is_running = tf.range(ordered[0])[:, None] < ordered  # (steps, rows)
        sizes = tf.reduce_sum(tf.cast(is_running, tf.int32), axis=1)
        step, rank = tf.unstack(tf.cast(tf.where(is_running), tf.int32), 2, axis=1)
        row = tf.gather(order, rank)
        columns = (step, tf.gather(ordered, rank) - 1 - step)

        outputs = []
        for side, column in enumerate(columns):
            index = row * width + column
            inputs = tf.add_n(
                [
                    _projected(
                        part,
                        tf.gather(tf.reshape(picks[at], [-1]), index) if picks else index,
                        self.kernels[side * len(parts) + at],
                        self.biases[side] if at == len(parts) - 1 else None,
                        may_repeat=bool(picks),
                    )
                    for at, part in enumerate(parts)
                ]
            )
            recurrent = tf.convert_to_tensor(self.recurrent_kernels[side])
            states = _recur(inputs, recurrent, sizes, training)
            outputs.append(tf.scatter_nd(index[:, None], states, [rows * width, self.units]))
        return tf.reshape(tf.concat(outputs, -1), [rows, width, 2 * self.units])


def _projected(
    table: tf.Tensor, index: tf.Tensor, kernel: Any, bias: Any, may_repeat: bool
) -> tf.Tensor:
    distinct, place = tf.unique(index) if may_repeat else (index, None)
    product = tf.gather(tf.reshape(table, [-1, table.shape[-1]]), distinct) @ kernel
    product = product if bias is None else tf.nn.bias_add(product, bias)
    # Unlike `gather`'s gradient, this one's is vectorized.
    return product if place is None else tf.gather_nd(product, place[:, None])


def _open_forget_gate(shape: tuple[int], dtype: str) -> tf.Tensor:
    return tf.repeat(tf.constant([0, 1, 0, 0], dtype), shape[0] // 4)


def _recur(inputs: tf.Tensor, recurrent: tf.Tensor, sizes: tf.Tensor, training: bool) -> tf.Tensor:
    """States for `inputs`, `(words, 4 * units)`, of which step `t` takes the next `sizes[t]`."""
    if not training:
        return _forward(inputs, recurrent, sizes, keep=1)[0].concat()

    # Automatic differentiation would add up the recurrent matrix's gradient step by step.
    @tf.custom_gradient
    def differentiable(inputs: tf.Tensor, recurrent: tf.Tensor) -> tuple[tf.Tensor, Callable]:
        states, earlier_states, *kept = _forward(inputs, recurrent, sizes, keep=8)

        def gradient(d_states: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
            d_inputs = _backward(tf.convert_to_tensor(d_states), recurrent, sizes, kept)
            return d_inputs, tf.matmul(earlier_states.concat(), d_inputs, transpose_a=True)

        return states.concat(), gradient

    return differentiable(inputs, recurrent)


def _zeros(rows: tf.Tensor, units: int, dtype: tf.DType) -> tf.Tensor:
    """A loop's first value, with a row count that may change from step to step."""
    return tf.compat.v1.placeholder_with_default(tf.zeros([rows, units], dtype), [None, units])


def _by_step(like: tf.Tensor, sizes: tf.Tensor, width: int) -> tf.TensorArray:
    return tf.TensorArray(
        like.dtype, tf.size(sizes), infer_shape=False, element_shape=[None, width]
    )


def _forward(
    inputs: tf.Tensor, recurrent: tf.Tensor, sizes: tf.Tensor, keep: int
) -> list[tf.TensorArray]:
    """The first `keep` of each step's values: the state, then what the gradient needs."""
    units = recurrent.shape[0]
    starts = tf.cumsum(sizes, exclusive=True)

    def step(t: tf.Tensor, state: tf.Tensor, cell: tf.Tensor, arrays: list) -> tuple:
        size, start = sizes[t], starts[t]
        earlier_state, earlier_cell = state[:size], cell[:size]
        gates = inputs[start : start + size] + earlier_state @ recurrent
        admit, forget, new, emit = tf.split(gates, 4, axis=1)
        admit, forget, emit = tf.sigmoid(admit), tf.sigmoid(forget), tf.sigmoid(emit)
        new = tf.tanh(new)
        cell = forget * earlier_cell + admit * new
        squashed = tf.tanh(cell)
        state = emit * squashed
        values = (state, earlier_state, earlier_cell, admit, forget, new, emit, squashed)
        return t + 1, state, cell, [array.write(t, values[i]) for i, array in enumerate(arrays)]

    zeros = _zeros(sizes[0], units, inputs.dtype)
    arrays = [_by_step(inputs, sizes, units) for _ in range(keep)]
    return tf.while_loop(lambda t, *_: t < tf.size(sizes), step, (0, zeros, zeros, arrays))[-1]


def _backward(
    d_states: tf.Tensor, recurrent: tf.Tensor, sizes: tf.Tensor, kept: list[tf.TensorArray]
) -> tf.Tensor:
    units = recurrent.shape[0]
    starts = tf.cumsum(sizes, exclusive=True)
    transposed = tf.transpose(recurrent)
    through_sigmoid, through_tanh = tf.raw_ops.SigmoidGrad, tf.raw_ops.TanhGrad

    def step(t: tf.Tensor, d_state: tf.Tensor, d_cell: tf.Tensor, d_inputs: Any) -> tuple:
        earlier_cell, admit, forget, new, emit, squashed = (array.read(t) for array in kept)
        size, start = sizes[t], starts[t]
        ending_here = [[0, size - tf.shape(d_state)[0]], [0, 0]]
        d_state = tf.pad(d_state, ending_here) + d_states[start : start + size]
        d_cell = tf.pad(d_cell, ending_here) + through_tanh(y=squashed, dy=d_state * emit)
        d_gates = tf.concat(
            [
                through_sigmoid(y=admit, dy=d_cell * new),
                through_sigmoid(y=forget, dy=d_cell * earlier_cell),
                through_tanh(y=new, dy=d_cell * admit),
                through_sigmoid(y=emit, dy=d_state * squashed),
            ],
            axis=1,
        )
        return t - 1, d_gates @ transposed, d_cell * forget, d_inputs.write(t, d_gates)

    zeros = _zeros(sizes[-1], units, d_states.dtype)
    start = (tf.size(sizes) - 1, zeros, zeros, _by_step(d_states, sizes, 4 * units))
    return tf.while_loop(lambda t, *_: t >= 0, step, start)[-1].concat()
