"""A trained transformer's layers as an ONNX model with int8 weights.

It mirrors `Block`. Stock quantizers round a whole batch by one range, which would
make a text's answer depend on its neighbours. Here each piece has a range of its own.
"""

from typing import Any, NamedTuple

import numpy as np
import tensorflow as tf
from onnx import TensorProto, helper, numpy_helper

from absa_tf.encoders.packed_transformer import Block, Normalization, PackedTransformer
from absa_tf.encoders.smoothing import BlockSmoothing, Smoothing, Weighted, smoothings

_RUNTIME_DOMAIN = "com.microsoft"
_RUNTIME_OPS = ("FastGelu", "FusedMatMul", "MatMulIntegerToFloat")
_LOWEST_GELU = -0.17


class _Rounded(NamedTuple):
    """The names of unsigned bytes, and of the size of one step in each of their rows."""

    values: str
    step: str
    zero: int
    """The byte that stands for 0."""


def convert(transformer: PackedTransformer, ids: tf.Tensor, counts: tf.Tensor) -> bytes:
    """The model takes embedded passages of one length, `(passages, length, dim)`, with no mask.

    `ids` and `counts` are of some ordinary passages, which show how large each channel gets.
    """
    smoothed = list(smoothings(transformer, ids, counts))
    return _Graph(transformer).model(smoothed).SerializeToString()


class _Graph:
    """Each method adds nodes, and returns the name of its result."""

    def __init__(self, transformer: PackedTransformer) -> None:
        self._transformer, self._dim = transformer, transformer.pieces.shape[1]
        self._nodes: list[Any] = []
        self._constants: list[TensorProto] = []

    def model(self, smoothed: list[BlockSmoothing]) -> Any:
        # With the position first, attention finds each head's rows without copying them.
        rows, norm = self._add("Transpose", "passages", perm=[1, 0, 2]), self._transformer.norm
        for block, smoothing in zip(self._transformer.blocks, smoothed, strict=True):
            rows = self._attention(rows, norm, block, smoothing)
            rows, norm = self._feed_forward(rows, block, smoothing.expand), block.output_norm
        states = self._add("Transpose", self._normalize(rows, norm), perm=[1, 0, 2])
        inputs, outputs = (
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, [None, None, self._dim])]
            for name in ("passages", states)
        )
        graph = helper.make_graph(self._nodes, "layers", inputs, outputs, self._constants)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME_DOMAIN, 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=8)

    def _attention(self, rows: str, norm: Normalization, block: Block, by: BlockSmoothing) -> str:
        """From rows that await `norm` to rows that await the block's `attention_norm`."""
        rows = self._normalize(rows, norm, by.query_key_value)
        parts = (np.split(one, 3, -1) for one in by.query_key_value.after(block.query_key_value))
        query, key, value = map(Weighted, *parts)
        rounded, head_dim = self._round(rows), self._dim // self._transformer.heads
        queries, keys, values = (  # (length, passages * heads, head_dim)
            self._add("Reshape", one, np.array([0, -1, head_dim]))
            for one in (
                self._dense(rounded, query),
                self._product(rounded, key.weight),  # The softmax would cancel a bias.
                self._dense(rounded, by.attention_output.before(value)),
            )
        )
        scores = self._add(  # (passages * heads, length, length)
            "FusedMatMul",
            queries,
            keys,
            transBatchA=1,
            transBatchB=1,
            transB=1,
            alpha=head_dim**-0.5,
        )
        attended = self._add("FusedMatMul", self._add("Softmax", scores), values, transBatchB=1)
        attended = self._add("Transpose", attended, perm=[1, 0, 2])
        attended = self._add("Reshape", attended, np.array([0, -1, self._dim]))
        output = by.attention_output.after(block.attention_output)
        return self._residual(rows, by.query_key_value, self._round(attended), output)

    def _feed_forward(self, rows: str, block: Block, smoothing: Smoothing) -> str:
        rows = self._normalize(rows, block.attention_norm, smoothing)
        kernel, bias = smoothing.after(block.expand)
        activated = self._add("FastGelu", self._product(self._round(rows), kernel), bias)
        contract = Weighted(block.contract.kernel.numpy(), block.contract.bias.numpy())
        return self._residual(rows, smoothing, self._round_gelu(activated), contract)

    def _residual(self, rows: str, smoothing: Smoothing, inputs: _Rounded, layer: Weighted) -> str:
        """The layer's results, added to `rows` as they were before their `smoothing`."""
        change = self._dense(inputs, Weighted(layer.weight, layer.bias + smoothing.shift))
        return self._add("Add", change, self._add("Mul", rows, smoothing.scale))

    def _dense(self, rows: _Rounded, layer: Weighted) -> str:
        return self._add("Add", self._product(rows, layer.weight), layer.bias)

    def _product(self, rows: _Rounded, kernel: np.ndarray) -> str:
        # Without VNNI, x86 adds neighbouring products in 16 bits, so two weights must fit one byte.
        pairs = np.add.reduceat(kernel, np.arange(0, len(kernel), 2))
        step = np.maximum(np.abs(np.vstack([kernel, pairs])).max(0), 1e-12) / np.float32(127)
        rounded = np.round(kernel / step).astype(np.int8)
        product = self._add(
            "MatMulIntegerToFloat", rows.values, rounded, np.float32(1), step, np.uint8(rows.zero)
        )
        return self._add("Mul", product, rows.step)

    def _round(self, rows: str) -> _Rounded:
        return self._to_bytes(rows, self._add("Abs", rows), zero=128, least=1e-12)

    def _round_gelu(self, rows: str) -> _Rounded:
        """GELU is never far below 0, so most of the bytes go to what is above."""
        return self._to_bytes(rows, rows, zero=32, least=-_LOWEST_GELU / 32)

    def _to_bytes(self, rows: str, sizes: str, zero: int, least: float) -> _Rounded:
        step = self._add("Div", self._add("ReduceMax", sizes, axes=[-1]), np.float32(255 - zero))
        step = self._add("Max", step, np.float32(least))
        steps = self._add("Mul", rows, self._add("Reciprocal", step))
        values = self._add("QuantizeLinear", steps, np.float32(1), np.uint8(zero))
        return _Rounded(values, step, zero)

    def _normalize(
        self, rows: str, layer: Normalization, smoothing: Smoothing | None = None
    ) -> str:
        weights = Weighted(layer.gamma.numpy(), layer.beta.numpy())
        weights = smoothing.before(weights) if smoothing else weights
        return self._add("LayerNormalization", rows, *weights, epsilon=layer.epsilon)

    def _add(self, op: str, *inputs: Any, **attributes: Any) -> str:
        """An input is an earlier result's name, or a constant."""
        names = [one if isinstance(one, str) else self._constant(one) for one in inputs]
        result, domain = f"{op}_{len(self._nodes)}", _RUNTIME_DOMAIN * (op in _RUNTIME_OPS)
        self._nodes.append(helper.make_node(op, names, [result], domain=domain, **attributes))
        return result

    def _constant(self, value: Any) -> str:
        name = f"constant_{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name
