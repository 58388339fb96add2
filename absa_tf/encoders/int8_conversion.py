"""A trained transformer's layers as a LiteRT model with int8 weights."""

from collections.abc import Callable

import tensorflow as tf

from absa_tf.encoders.packed_transformer import PackedTransformer
from absa_tf.native_logs import held_logs, quiet_loggers


def convert(transformer: PackedTransformer) -> bytes:
    """The model takes embedded passages of one length, `(passages, length, dim)`, with no mask.

    LiteRT rounds each piece's activations to int8 by that piece's own range.
    """
    dim, heads = transformer.pieces.shape[1], transformer.heads

    @tf.function(input_signature=[tf.TensorSpec([None, None, dim])], autograph=False)
    def encode(passages: tf.Tensor) -> tf.Tensor:
        def attend(query_key_value: tf.Tensor, drop: Callable) -> tf.Tensor:
            shape = [-1, tf.shape(passages)[1], 3 * heads, dim // heads]
            by_head = tf.transpose(tf.reshape(query_key_value, shape), [0, 2, 1, 3])
            query, key, value = tf.split(by_head, 3, axis=1)
            scores = tf.matmul(query * (dim // heads) ** -0.5, key, transpose_b=True)
            return tf.reshape(tf.transpose(tf.nn.softmax(scores) @ value, [0, 2, 1, 3]), [-1, dim])

        # The converter has no op for the exact GELU as TensorFlow writes it.
        return transformer.run_layers(tf.reshape(passages, [-1, dim]), attend=attend, exact=False)

    with quiet_loggers(), held_logs():
        converter = tf.lite.TFLiteConverter.from_concrete_functions(
            [encode.get_concrete_function()]
        )
        converter.optimizations = [tf.lite.Optimize.DEFAULT]
        return converter.convert()
