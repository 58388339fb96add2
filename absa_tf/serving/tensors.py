"""Arrays into TF Serving's messages, and back."""

import functools
from collections.abc import Mapping
from typing import Any

import numpy as np
import tensorflow as tf

from absa_tf.inference.answers import Arrays

_VALUE_FIELDS = {
    tf.string: "string_val",
    tf.bool: "bool_val",
    tf.float32: "float_val",
    tf.int32: "int_val",
    tf.int64: "int64_val",
}


def write_tensors(arrays: Arrays, tensors: Any) -> None:
    """Fill a message's map of tensors.

    Values go in the typed fields, where TF Serving puts them and so where clients look;
    `tf.make_tensor_proto` would pack them into `tensor_content`.
    """
    for name, array in arrays.items():
        tensor = tensors[name]
        tensor.dtype, field = _encoding(array.dtype)
        for size in array.shape:
            tensor.tensor_shape.dim.add(size=size)
        getattr(tensor, field).extend(array.ravel().tolist())


@functools.lru_cache(maxsize=16)
def _encoding(dtype: np.dtype) -> tuple[int, str]:
    return tf.as_dtype(dtype).as_datatype_enum, _VALUE_FIELDS[tf.as_dtype(dtype)]


def read_tensors(tensors: Mapping[str, Any]) -> Arrays:
    return {name: tf.make_ndarray(tensor) for name, tensor in tensors.items()}
