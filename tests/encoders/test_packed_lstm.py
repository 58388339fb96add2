import keras
import numpy as np
import pytest
import tensorflow as tf

from absa_tf.encoders.packed_lstm import PackedBiLSTM


@pytest.mark.parametrize("lengths", [[5, 1, 7, 5], [1], [3, 0, 3]])
def test_states_and_gradients_equal_the_plain_keras_lstm(lengths):
    generator = np.random.default_rng(0)
    inputs = tf.constant(generator.normal(size=(len(lengths), 8, 6)), tf.float32)
    direction = generator.normal(size=(len(lengths), 8, 10)).astype("float32")
    fast = PackedBiLSTM([4, 2], 5)
    for weight in fast.weights:
        weight.assign(generator.normal(0, 0.5, weight.shape))
    plain = keras.layers.Bidirectional(keras.layers.LSTM(5, return_sequences=True))
    plain.build(inputs.shape)

    def in_keras_order(values):
        kernels, recurrent, biases = values[:4], values[4:6], values[6:]
        sides = [
            (np.vstack(kernels[2 * at : 2 * at + 2]), recurrent[at], biases[at]) for at in (0, 1)
        ]
        return [*sides[0], *sides[1]]

    plain.set_weights(in_keras_order(fast.get_weights()))

    def outcome(layer, run):
        with tf.GradientTape() as tape:
            tape.watch(inputs)
            states = run()
            loss = tf.reduce_sum(states * direction)
        return states, *tape.gradient(loss, [inputs, *layer.weights])

    def run_fast(training=True):
        return fast([inputs[..., :4], inputs[..., 4:]], tf.constant(lengths), training=training)

    states, d_inputs, *d_weights = tf.function(lambda: outcome(fast, run_fast), autograph=False)()
    expected = outcome(plain, lambda: plain(inputs, mask=tf.sequence_mask(lengths, 8)))
    for ours, theirs in zip([states, d_inputs, *in_keras_order(d_weights)], expected, strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-4)
    np.testing.assert_allclose(run_fast(training=False), expected[0], atol=1e-5)


def test_picked_vectors_give_the_states_and_gradients_of_copied_ones():
    generator = np.random.default_rng(0)
    tables = [tf.constant(generator.normal(size=size), tf.float32) for size in ((2, 3, 4), (5, 2))]
    picks = [tf.constant(generator.integers(5, size=(3, 7)), tf.int32) for _ in tables]
    layer, lengths = PackedBiLSTM([4, 2], 5), tf.constant([7, 2, 4])

    def outcome(is_picked):
        with tf.GradientTape() as tape:
            tape.watch(tables)
            flat = (tf.reshape(table, [-1, table.shape[-1]]) for table in tables)
            parts = tables if is_picked else list(map(tf.gather, flat, picks))
            states = layer(parts, lengths, training=True, picks=picks if is_picked else None)
            loss = tf.reduce_sum(states**2)
        return states, *map(tf.convert_to_tensor, tape.gradient(loss, tables + layer.weights))

    for ours, theirs in zip(
        *map(tf.function(outcome, autograph=False), (True, False)), strict=True
    ):
        np.testing.assert_allclose(ours, theirs, atol=1e-5)
