"""Running recorded signatures in a session. It imports neither Keras nor the models."""

import importlib.util
import json
import math
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf

from absa_tf.errors import InputError
from absa_tf.inference.answers import Arrays
from absa_tf.inference.cache import Parts
from absa_tf.inference.int8 import Int8Encoder
from absa_tf.inference.sessions import new_session, session_call
from absa_tf.runs.held import HeldRun
from absa_tf.runs.run_folder import MODEL

GRAPH, INDEX, START = "graph", "index", "start"
_TEXT_LIBRARIES = ("regex_split_ops", "wordpiece_tokenizer", "sentencepiece_tokenizer")


class Replay:
    """A session that signatures join one by one. They share one copy of the weights."""

    def __init__(self, run: HeldRun, int8: Int8Encoder | None) -> None:
        _register_text_ops()
        self.calls: dict[str, Callable[[Arrays], Arrays]] = {}
        self._run, self._session = run, new_session()
        self._filled: set[str] = set()
        if int8:
            # A graph calls Python by a token, which means something in one process only.
            with self._session.graph.as_default():
                call = tf.numpy_function(int8, [], tf.float32, stateful=False)
            self._token = call.op.get_attr("token")

    def add(self, signature: str, parts: Parts) -> None:
        index = json.loads(parts[INDEX])
        if empty := set(index["resources"]) - self._filled:
            scope = self._import(parts[START])
            weights = {
                f"{scope}/{name}:0": _read(self._run, **place)
                for name, place in index["weights"].items()
                if name in empty
            }
            self._session.run([f"{scope}/fill_{name}" for name in empty], weights)
            self._filled |= empty
        scope = self._import(parts[GRAPH])
        feeds, fetches = (
            {key: f"{scope}/{tensor}" for key, tensor in index[side].items()}
            for side in ("inputs", "outputs")
        )
        self.calls[signature] = session_call(self._session, feeds, fetches)

    def _import(self, serialized: bytes) -> str:
        graph = tf.compat.v1.GraphDef.FromString(serialized)
        for node in (one for function in graph.library.function for one in function.node_def):
            if "PyFunc" in node.op:
                node.attr["token"].s = self._token
        scope = f"part_{self._session.graph.version}"
        with self._session.graph.as_default():
            tf.graph_util.import_graph_def(graph, name=scope)
        return scope


def _read(run: HeldRun, offset: int, shape: list[int], dtype: str, checksum: int) -> np.ndarray:
    content = run.read(MODEL, offset, math.prod(shape) * np.dtype(dtype).itemsize)
    if zlib.crc32(content) != checksum:
        run.check()
        raise InputError(f"{run.path / MODEL} is damaged; copy the run again")
    return np.frombuffer(content, dtype).reshape(shape)


def _register_text_ops() -> None:
    """Importing `tensorflow_text` would load all of its ops, and Keras."""
    spec: Any = importlib.util.find_spec("tensorflow_text")
    folder = Path(spec.origin).parent / "python" / "ops"
    for name in _TEXT_LIBRARIES:
        for library in folder.glob(f"_{name}.*"):
            tf.load_library(str(library))
