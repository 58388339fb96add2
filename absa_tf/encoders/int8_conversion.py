"""A trained transformer's layers as a LiteRT model with int8 weights.

It mirrors `Block`. Each piece is rounded by a range of its own, so a text's answer does not
depend on its neighbours.
"""

import numpy as np
import tensorflow as tf
from ai_edge_litert import schema_py_generated as schema

from absa_tf.encoders.litert_graph import LiteRTGraph, Tensor
from absa_tf.encoders.packed_transformer import Block, Normalization, PackedTransformer
from absa_tf.encoders.smoothing import BlockSmoothing, Smoothing, Weighted, smoothings

_LAST_AXIS = 2


def convert(transformer: PackedTransformer, ids: tf.Tensor, counts: tf.Tensor) -> bytes:
    """The model takes embedded passages of one length, `(passages, length, dim)`, with no mask.

    `ids` and `counts` are of some ordinary passages, which show how large each channel gets.
    """
    graph = _Layers(transformer.pieces.shape[1], transformer.heads)
    rows, norm = graph.input, transformer.norm
    for block, by in zip(transformer.blocks, smoothings(transformer, ids, counts), strict=True):
        rows = graph.attention(graph.normalize(rows, norm, by.query_key_value), block, by)
        rows = graph.normalize(rows, block.attention_norm, by.expand)
        rows, norm = graph.feed_forward(rows, block, by.expand), block.output_norm
    return graph.serialize(graph.normalize(rows, norm))


class _Layers(LiteRTGraph):
    def __init__(self, dim: int, heads: int) -> None:
        super().__init__(dim)
        self._dim, self._heads = dim, heads

    def attention(self, rows: Tensor, block: Block, by: BlockSmoothing) -> Tensor:
        parts = (np.split(one, 3, -1) for one in by.query_key_value.after(block.query_key_value))
        query, key, value = map(Weighted, *parts)
        query = Weighted(*(one * (self._dim // self._heads) ** -0.5 for one in query))
        joined = map(np.hstack, zip(query, key, by.attention_output.before(value), strict=True))
        # Ops for each head are quicker here than giving the heads an axis, which needs transposes.
        split = self.split(self.dense(rows, *joined), 3 * self._heads)
        heads = [self._attend(*split[head :: self._heads]) for head in range(self._heads)]
        options = schema.ConcatenationOptionsT(axis=_LAST_AXIS)
        attended = self.add("CONCATENATION", *heads, last=self._dim, options=options)
        output = by.attention_output.after(block.attention_output)
        return self._residual(rows, by.query_key_value, attended, output)

    def feed_forward(self, rows: Tensor, block: Block, smoothing: Smoothing) -> Tensor:
        expanded = self.dense(rows, *smoothing.after(block.expand))
        activated = self.add("GELU", expanded, options=schema.GeluOptionsT())
        contract = Weighted(block.contract.kernel.numpy(), block.contract.bias.numpy())
        return self._residual(rows, smoothing, activated, contract)

    def normalize(
        self, rows: Tensor, layer: Normalization, smoothing: Smoothing | None = None
    ) -> Tensor:
        weights = Weighted(layer.gamma.numpy(), layer.beta.numpy())
        gamma, beta = smoothing.before(weights) if smoothing else weights
        centred = self.add("SUB", rows, self._mean(rows))
        variance = self._mean(self.add("SQUARE", centred))
        factor = self.add("RSQRT", self.add("ADD", variance, np.array([layer.epsilon])))
        return self.add("ADD", self.add("MUL", self.add("MUL", centred, factor), gamma), beta)

    def _attend(self, query: Tensor, key: Tensor, value: Tensor) -> Tensor:
        options = schema.BatchMatMulOptionsT(adjY=True)
        scores = self.add("BATCH_MATMUL", query, key, last=key.shape[1], options=options)
        weights = self.add("SOFTMAX", scores, options=schema.SoftmaxOptionsT(beta=1.0))
        options = schema.BatchMatMulOptionsT()
        return self.add("BATCH_MATMUL", weights, value, last=value.shape[-1], options=options)

    def _residual(self, rows: Tensor, by: Smoothing, inputs: Tensor, layer: Weighted) -> Tensor:
        """The layer's results, added to `rows` as they were before their smoothing."""
        change = self.dense(inputs, layer.weight, layer.bias + by.shift)
        return self.add("ADD", change, self.add("MUL", rows, by.scale))

    def _mean(self, rows: Tensor) -> Tensor:
        axes, options = np.array([_LAST_AXIS], np.int32), schema.ReducerOptionsT(keepDims=True)
        return self.add("MEAN", rows, axes, last=1, options=options)
