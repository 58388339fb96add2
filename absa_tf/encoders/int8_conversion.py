"""A trained transformer's layers as a LiteRT model with int8 weights."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import tensorflow as tf

from absa_tf.encoders.packed_transformer import Affine, Block, Normalization, PackedTransformer
from absa_tf.native_logs import held_logs


def convert(transformer: PackedTransformer) -> bytes:
    """The model takes embedded passages of one length, `(passages, length, dim)`, with no mask.

    LiteRT rounds each piece's activations to int8 by that piece's own range.
    """
    dim = transformer.pieces.shape[1]
    weights = {id(weight): weight.numpy() for weight in transformer.norm.weights}
    weights |= {id(one): one.numpy() for block in transformer.blocks for one in block.weights}

    def affine(layer: Affine, rows: tf.Tensor, part: slice = slice(None)) -> tf.Tensor:
        kernel, bias = weights[id(layer.kernel)][:, part], weights[id(layer.bias)][part]
        return tf.nn.bias_add(tf.matmul(rows, kernel), bias)

    def normalize(layer: Normalization, rows: tf.Tensor) -> tf.Tensor:
        centred = rows - tf.reduce_mean(rows, -1, keepdims=True)
        scale = tf.math.rsqrt(tf.reduce_mean(centred * centred, -1, keepdims=True) + layer.epsilon)
        return centred * scale * weights[id(layer.gamma)] + weights[id(layer.beta)]

    def attend(block: Block, rows: tf.Tensor, length: tf.Tensor) -> tf.Tensor:
        query, key, value = (
            affine(block.query_key_value, rows, slice(at, at + dim)) for at in (0, dim, 2 * dim)
        )
        shape = [-1, length, transformer.heads, block.head_dim]
        query, key, value = (
            tf.transpose(tf.reshape(one, shape), [0, 2, 1, 3])
            for one in (query * np.float32(block.head_dim**-0.5), key, value)
        )
        attended = tf.nn.softmax(tf.matmul(query, key, transpose_b=True)) @ value
        attended = tf.reshape(tf.transpose(attended, [0, 2, 1, 3]), [-1, dim])
        return affine(block.attention_output, attended)

    @tf.function(input_signature=[tf.TensorSpec([None, None, dim])], autograph=False)
    def encode(passages: tf.Tensor) -> tf.Tensor:
        length = tf.shape(passages)[1]
        rows = normalize(transformer.norm, tf.reshape(passages, [-1, dim]))
        for block in transformer.blocks:
            rows = normalize(block.attention_norm, attend(block, rows, length) + rows)
            # The converter has no op for the exact GELU as TensorFlow writes it.
            inner = tf.nn.gelu(affine(block.expand, rows), approximate=True)
            rows = normalize(block.output_norm, affine(block.contract, inner) + rows)
        return rows

    with _silenced():
        converter = tf.lite.TFLiteConverter.from_concrete_functions(
            [encode.get_concrete_function()]
        )
        converter.optimizations = [tf.lite.Optimize.DEFAULT]
        return converter.convert()


@contextmanager
def _silenced() -> Iterator[None]:
    """Hide the converter's warnings about its internals. Real failures still raise."""
    loggers = {one: one.disabled for one in map(logging.getLogger, ("tensorflow", "absl"))}
    try:
        for logger in loggers:
            logger.disabled = True
        with held_logs():
            yield
    finally:
        for logger, was_disabled in loggers.items():
            logger.disabled = was_disabled
