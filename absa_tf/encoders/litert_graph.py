"""Writing a LiteRT model op by op. The stock converter needs several times the weights' memory."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema

_SCHEMA_VERSION = 3
_PER_CHANNEL_DENSE_VERSION = 12
_LAST_SHORT_CODE = 127  # Later ops have only the long code.


class Tensor(NamedTuple):
    number: int
    shape: tuple[int, ...]
    """For the example input. The runtime works each shape out anew for another input."""


class LiteRTGraph:
    """It has one input, `(rows, length, dim)`, of which the first two sizes are free."""

    def __init__(self, dim: int) -> None:
        self._graph = schema.SubGraphT(tensors=[], operators=[], inputs=[0])
        self._buffers = [schema.BufferT()]  # The first is for tensors without a stored value.
        self._codes: list[int] = []
        self.input = self._tensor((2, 3, dim), shapeSignature=[-1, -1, dim])

    def add(
        self, op: str, *inputs: Tensor | np.ndarray, last: int = 0, options: Any = None
    ) -> Tensor:
        """The result has the first input's shape, with `last` as its last size if that is given."""
        *leading, own = inputs[0].shape
        result = self._tensor((*leading, last or own))
        self._operate(op, inputs, [result], options)
        return result

    def split(self, whole: Tensor, count: int) -> list[Tensor]:
        """Equal parts of the last axis."""
        *leading, last = whole.shape
        parts = [self._tensor((*leading, last // count)) for _ in range(count)]
        axis = np.array([len(leading)], np.int32)
        self._operate("SPLIT", [axis, whole], parts, schema.SplitOptionsT(numSplits=count))
        return parts

    def dense(self, rows: Tensor, kernel: np.ndarray, bias: np.ndarray) -> Tensor:
        """In int8: each output's weights by their own range, and at run time each row by its."""
        step = np.maximum(np.abs(kernel).max(0), 1e-12) / np.float32(127)
        steps = schema.QuantizationParametersT(scale=step, zeroPoint=np.zeros(len(step), np.int64))
        weights = self._constant(np.round(kernel / step).astype(np.int8).T, quantization=steps)
        options = schema.FullyConnectedOptionsT(keepNumDims=True, asymmetricQuantizeInputs=True)
        return self.add("FULLY_CONNECTED", rows, weights, bias, last=len(step), options=options)

    def serialize(self, output: Tensor) -> bytes:
        self._graph.outputs = [output.number]
        dense = schema.BuiltinOperator.FULLY_CONNECTED
        codes = [
            schema.OperatorCodeT(
                builtinCode=code,
                deprecatedBuiltinCode=min(code, _LAST_SHORT_CODE),
                version=_PER_CHANNEL_DENSE_VERSION if code == dense else 1,
            )
            for code in self._codes
        ]
        model = schema.ModelT(_SCHEMA_VERSION, codes, [self._graph], buffers=self._buffers)
        builder = flatbuffers.Builder()
        builder.Finish(model.Pack(builder), b"TFL3")
        return bytes(builder.Output())

    def _operate(
        self, op: str, inputs: Sequence[Tensor | np.ndarray], outputs: list[Tensor], options: Any
    ) -> None:
        if (code := getattr(schema.BuiltinOperator, op)) not in self._codes:
            self._codes.append(code)
        tensors = [one if isinstance(one, Tensor) else self._constant(one) for one in inputs]
        kind = type(options).__name__.removesuffix("T") if options else "NONE"
        operator = schema.OperatorT(
            opcodeIndex=self._codes.index(code),
            inputs=[one.number for one in tensors],
            outputs=[one.number for one in outputs],
            builtinOptionsType=getattr(schema.BuiltinOptions, kind),
            builtinOptions=options,
        )
        self._graph.operators.append(operator)

    def _constant(self, value: np.ndarray, **fields: Any) -> Tensor:
        value = np.ascontiguousarray(value, np.float32 if value.dtype.kind == "f" else None)
        self._buffers.append(schema.BufferT(data=value.reshape(-1).view(np.uint8)))
        kind = getattr(schema.TensorType, value.dtype.name.upper())
        return self._tensor(value.shape, type=kind, buffer=len(self._buffers) - 1, **fields)

    def _tensor(self, shape: tuple[int, ...], **fields: Any) -> Tensor:
        number = len(self._graph.tensors)
        self._graph.tensors.append(schema.TensorT(list(shape), name=str(number), **fields))
        return Tensor(number, shape)
