"""Writing down a traced signature, for `replaying.py` to run without Keras."""

import hashlib
import io
import json
import zlib
from collections.abc import Mapping
from typing import Any

import h5py
import numpy as np
import tensorflow as tf

from absa_tf.inference.cache import Parts
from absa_tf.inference.graph import InferenceGraph
from absa_tf.inference.replaying import GRAPH, INDEX, START

_HDF5_MARK = b"\x89HDF\r\n\x1a\n"


def record(graph: InferenceGraph, signature: str, model_file: bytes) -> Parts | None:
    """The signature's graph, and one that fills the weights and tables that it shares with others.

    The weights are not copied: the index says where each lies in `model_file`. If they cannot
    be read from there as they are, the result is None.
    """
    function = graph.signatures[signature]
    traced = function.get_concrete_function()
    captured = {id(one): one for one in traced.captured_inputs}
    named = {id(_handle(one)): (f"resource_{at}", one) for at, one in enumerate(graph.trackables())}
    resources = dict(named[key] for key in captured if key in named)

    offsets, weights = _offsets(model_file), {}
    for name, resource in resources.items():
        if isinstance(resource, tf.Variable):
            value = resource.numpy()
            content = np.ascontiguousarray(value).data
            if (offset := offsets.get(_digest(content))) is None:
                return None
            place = {"offset": offset, "shape": value.shape, "dtype": value.dtype.str}
            weights[name] = place | {"checksum": zlib.crc32(content)}

    constants = {key: one.numpy() for key, one in captured.items() if key not in named}
    count = len(function.input_signature)
    with tf.Graph().as_default() as own:
        bound = {
            stand_in.name: _shared(*named[key]) if key in named else tf.constant(constants[key])
            for stand_in, key in zip(traced.inputs[count:], captured, strict=True)
        }
        tf.graph_util.import_graph_def(traced.graph.as_graph_def(), bound, name="traced")
    inputs = zip(function.input_signature, traced.inputs[:count], strict=True)
    outputs = zip(sorted(traced.structured_outputs), traced.outputs, strict=True)
    index = {
        "inputs": {spec.name: f"traced/{tensor.name}" for spec, tensor in inputs},
        "outputs": {key: f"traced/{tensor.name}" for key, tensor in outputs},
        "resources": list(resources),
        "weights": weights,
    }
    return {
        GRAPH: _with_own_function_names(own.as_graph_def(), signature).SerializeToString(),
        START: _start(resources),
        INDEX: json.dumps(index).encode(),
    }


def _with_own_function_names(graph: Any, signature: str) -> Any:
    """Signatures that other processes traced join the same session, and their numbers may recur."""
    functions = graph.library.function
    names = {one.signature.name: f"{one.signature.name}_{signature}" for one in functions}
    for function in functions:
        function.signature.name = names[function.signature.name]
    for node in (*graph.node, *(one for function in functions for one in function.node_def)):
        for value in node.attr.values():
            for called in (value.func, *value.list.func):
                if called.name in names:
                    called.name = names[called.name]
    return graph


def _handle(resource: Any) -> tf.Tensor:
    return resource.handle if isinstance(resource, tf.Variable) else resource.resource_handle


def _shared(name: str, resource: Any) -> tf.Tensor:
    """A handle that means the same resource in every graph of a session."""
    if isinstance(resource, tf.Variable):
        return tf.raw_ops.VarHandleOp(dtype=resource.dtype, shape=resource.shape, shared_name=name)
    if isinstance(resource, tf.lookup.StaticHashTable):
        types = {"key_dtype": resource.key_dtype, "value_dtype": resource.value_dtype}
        return tf.raw_ops.HashTableV2(shared_name=name, **types)
    return resource._create_resource()


def _start(resources: Mapping[str, Any]) -> bytes:
    tables = {
        name: [column.numpy() for column in one.export()]
        for name, one in resources.items()
        if isinstance(one, tf.lookup.StaticHashTable)
    }
    with tf.Graph().as_default() as graph:
        for name, resource in resources.items():
            handle, step = _shared(name, resource), f"fill_{name}"
            if name in tables:
                keys, values = tf.constant(tables[name][0], resource.key_dtype), tables[name][1]
                tf.raw_ops.LookupTableImportV2(
                    table_handle=handle, keys=keys, values=values, name=step
                )
            elif isinstance(resource, tf.Variable):
                value = tf.raw_ops.Placeholder(dtype=resource.dtype, name=name)
                tf.raw_ops.AssignVariableOp(resource=handle, value=value, name=step)
            else:
                tf.no_op(step)
    return graph.as_graph_def().SerializeToString()


def _offsets(model_file: bytes) -> dict[bytes, int]:
    """Where each array starts, by its digest. Keras zips its HDF5 file without compression."""
    offsets: dict[bytes, int] = {}
    if (base := model_file.find(_HDF5_MARK)) < 0:
        return offsets
    content = memoryview(model_file)[base:]

    def note(_: str, item: Any) -> None:
        if isinstance(item, h5py.Dataset) and (at := item.id.get_offset()) is not None:
            offsets[_digest(content[at : at + item.nbytes])] = base + at

    with h5py.File(io.BytesIO(content)) as arrays:
        arrays.visititems(note)
    return offsets


def _digest(content: memoryview) -> bytes:
    return hashlib.sha1(content, usedforsecurity=False).digest()
