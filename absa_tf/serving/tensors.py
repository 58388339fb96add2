"""Arrays into TF Serving's messages, and back."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from absa_tf.inference.answers import Arrays

# By their numbers in TensorFlow's `DataType`: the NumPy type, and the field that holds the values.
_TYPES: dict[int, tuple[np.dtype, str]] = {
    1: (np.dtype(np.float32), "float_val"),
    2: (np.dtype(np.float64), "double_val"),
    3: (np.dtype(np.int32), "int_val"),
    7: (np.dtype(object), "string_val"),
    9: (np.dtype(np.int64), "int64_val"),
    10: (np.dtype(bool), "bool_val"),
}
_NUMBERS = {dtype: number for number, (dtype, _) in _TYPES.items()}


def write_tensors(arrays: Arrays, tensors: Any) -> None:
    """Fill a message's map of tensors.

    Values go in the typed fields, where TF Serving puts them and so where clients look;
    `tf.make_tensor_proto` would pack them into `tensor_content`.
    """
    for name, array in arrays.items():
        tensor = tensors[name]
        tensor.dtype = _NUMBERS[np.dtype(object) if array.dtype.kind == "S" else array.dtype]
        for size in array.shape:
            tensor.tensor_shape.dim.add(size=size)
        getattr(tensor, _TYPES[tensor.dtype][1]).extend(array.ravel().tolist())


def read_tensors(tensors: Mapping[str, Any]) -> Arrays:
    """As `tf.make_ndarray` does, without TensorFlow."""
    return {name: _array(tensor) for name, tensor in tensors.items()}


def _array(tensor: Any) -> np.ndarray:
    (dtype, field), shape = _TYPES[tensor.dtype], [dim.size for dim in tensor.tensor_shape.dim]
    if tensor.tensor_content:
        return np.frombuffer(tensor.tensor_content, dtype).reshape(shape).copy()
    values = list(getattr(tensor, field))
    last = values[-1] if values else b"" if field == "string_val" else 0
    values += [last] * (math.prod(shape) - len(values))  # A message may leave out repeats.
    return np.array(values, dtype).reshape(shape)
