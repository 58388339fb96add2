"""A SavedModel in a session, as TF Serving runs it. It needs neither Keras nor the model's code."""

import functools
import importlib.util
import threading
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf
from tensorflow.core.protobuf import config_pb2, saved_model_pb2
from tensorflow.python.eager import context

from absa_tf.encoders import LAYERS_FUNCTION, LAYERS_WEIGHTS
from absa_tf.errors import InputError
from absa_tf.inference.answers import Arrays
from absa_tf.inference.graph_parts import GraphParts
from absa_tf.inference.int8 import BATCHES_AT_ONCE, INT8_FILE, Int8Encoder
from absa_tf.runs.stored import GRAPH_FILE
from absa_tf.runtime import cores, return_freed_memory

_INIT = "__saved_model_init_op"
_MIN_INT8_BYTES = 2**20  # With fewer weights, leaving the graph costs more than int8 saves.
_TEXT_LIBRARIES = ("regex_split_ops", "wordpiece_tokenizer", "sentencepiece_tokenizer")


class SavedModel:
    """Unlike `tf.saved_model.load`, a session opens quickly and frees its memory when closed.

    Args:
        folder: It is read at once, and may then be removed.
        int8: Whether its int8 copy of the transformer's layers takes their place. With None, it
            does if there is one and it is the faster, which it is not beside a GPU.
    """

    def __init__(self, folder: Path, int8: bool | None = False) -> None:
        _register_text_ops()
        self.is_int8 = _uses_int8(folder, int8)
        saved = saved_model_pb2.SavedModel.FromString((folder / GRAPH_FILE).read_bytes())
        (meta,) = saved.meta_graphs
        # Copies, because a part of a message keeps the whole graph's message alive.
        self.signatures: dict[str, Any] = {
            name: type(signature).FromString(signature.SerializeToString())
            for name, signature in meta.signature_def.items()
            if name != _INIT
        }
        self._calls: dict[str, Callable] = {}
        self._lock = threading.Lock()
        # A callable that outlives TensorFlow's modules prints an error as Python exits.
        weakref.finalize(self, self._calls.clear)
        # The program's own choice of threads and GPUs holds for the session too.
        graph = tf.Graph()
        self._session = tf.compat.v1.Session(graph=graph, config=context.context().config)
        if self.is_int8:
            threads = tf.config.threading.get_intra_op_parallelism_threads() or cores()
            with graph.as_default():
                _replace_layers(meta.graph_def, Int8Encoder(folder, threads))
            _skip_layer_weights(meta.graph_def)
        self._parts = GraphParts(meta.graph_def, graph)
        saver, fill_tables = meta.saver_def, meta.signature_def[_INIT].outputs[_INIT].name
        weights = {saver.filename_tensor_name: str(folder / "variables" / "variables")}
        self._parts.add([saver.restore_op_name, fill_tables])
        self._session.run([saver.restore_op_name, fill_tables], weights)
        return_freed_memory()

    def run(self, name: str, inputs: Arrays) -> Arrays:
        feeds, fetches = self.signatures[name].inputs, self.signatures[name].outputs
        if name not in self._calls:
            self._prepare(name)
        types = {key: tf.as_dtype(feeds[key].dtype).as_numpy_dtype for key in sorted(feeds)}
        outputs = self._calls[name](*(np.asarray(inputs[key], types[key]) for key in types))
        return dict(zip(sorted(fetches), outputs, strict=True))

    def _prepare(self, name: str) -> None:
        """`session.run` would look up the signature's tensors on every call."""
        feeds, fetches = self.signatures[name].inputs, self.signatures[name].outputs
        options = config_pb2.CallableOptions(
            feed=[feeds[key].name for key in sorted(feeds)],
            fetch=[fetches[key].name for key in sorted(fetches)],
        )
        with self._lock:
            if name not in self._calls:
                self._parts.add([*options.feed, *options.fetch])
                self._calls[name] = self._session._make_callable_from_options(options)
                return_freed_memory()

    def close(self) -> None:
        self._calls.clear()
        self._session.close()


def _uses_int8(folder: Path, asked: bool | None) -> bool:
    file = folder / INT8_FILE
    if asked and not file.exists():
        raise InputError(
            "this model has no int8 layers; leave out int8. Only a pretrained encoder that rounding"
            " does not spoil has them, and an export from an earlier version must be made again"
        )
    if asked is not None or not file.exists():
        return bool(asked)
    return file.stat().st_size >= _MIN_INT8_BYTES and not tf.config.get_visible_devices("GPU")


def _replace_layers(graph: Any, run_layers: Callable) -> None:
    """Make the body of the graph's `LAYERS_FUNCTION` one call to Python."""
    inputs = [tf.zeros([0, 0]), tf.zeros([0], tf.int32)]
    # Without state, so that the graph may run several batches at once.
    call = tf.numpy_function(run_layers, inputs, tf.float32, stateful=False).op.node_def
    for function in graph.library.function:
        for node in function.node_def:
            if "While" in node.op:
                node.attr["parallel_iterations"].i = BATCHES_AT_ONCE
        if LAYERS_FUNCTION in function.signature.name:
            call.input[:] = [argument.name for argument in function.signature.input_arg[:2]]
            del function.node_def[:], function.signature.control_output[:]
            function.control_ret.clear()
            function.node_def.append(call)
            function.ret[function.signature.output_arg[0].name] = f"{call.name}:output:0"


def _skip_layer_weights(graph: Any) -> None:
    """Restore each from the first of them, which is small, since nothing reads them any more."""
    prefix = f"{LAYERS_WEIGHTS}/".encode()
    for function in graph.library.function:
        for node in function.node_def if "restore" in function.signature.name else ():
            if node.op == "Const":
                keys = node.attr["value"].tensor.string_val
                first = min((key for key in keys if key.startswith(prefix)), default=None)
                keys[:] = [first if key.startswith(prefix) else key for key in keys]


@functools.cache
def _register_text_ops() -> None:
    """Importing `tensorflow_text` would load all of its ops, and Keras."""
    spec: Any = importlib.util.find_spec("tensorflow_text")
    folder = Path(spec.origin).parent / "python" / "ops"
    for name in _TEXT_LIBRARIES:
        for library in folder.glob(f"_{name}.*"):
            tf.load_library(str(library))
