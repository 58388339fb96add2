"""Running a converted encoder on ONNX Runtime, on every core."""

import functools
import gzip
import itertools
import os
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

from absa_tf.inference.threads import map_on

INT8_FILE = Path("assets.extra", "int8_layers.onnx.gz")
"""Within a SavedModel's folder, where TF Serving ignores it. gzip adds a checksum."""
BATCHES_AT_ONCE = 8
"""How many of the graph's batches run side by side. One keeps only about six cores busy."""
_PIECES_AT_ONCE = 160  # As fast as more, and small enough to share evenly among the cores.
_TEAM_THREADS = 4  # For a pass that has the machine to itself; it is too small for more.


def write_int8(folder: Path, model: bytes) -> None:
    (folder / INT8_FILE).parent.mkdir(exist_ok=True)
    (folder / INT8_FILE).write_bytes(gzip.compress(model, compresslevel=0, mtime=0))


class Int8Encoder:
    """Called from the graph, by any number of threads.

    Only passages of one length share a pass. So nothing is padded, and a passage's states do not
    depend on its company. Each pass has one core, which is quicker than all sharing each pass.
    """

    def __init__(self, folder: Path, cores: int) -> None:
        model = gzip.decompress((folder / INT8_FILE).read_bytes())
        self._one_core = _session(model, 1)
        self._team = _session(model, min(cores, _TEAM_THREADS)) if cores > 1 else self._one_core
        self._threads = ThreadPoolExecutor(cores, thread_name_prefix="int8")
        self._lock, self._calls = threading.Lock(), 0

    def __call__(self, rows: np.ndarray, counts: np.ndarray) -> np.ndarray:
        """The states of embedded pieces, `(pieces, dim)`, of which each passage has its count."""
        passes, at = [], 0
        for length, alike in itertools.groupby(counts.tolist()):
            total = sum(alike)
            passages = rows[at : at + total].reshape(-1, length, rows.shape[1])
            passes += np.array_split(passages, min(-(-total // _PIECES_AT_ONCE), len(passages)))
            at += total
        with self._lock:
            self._calls += 1
            is_alone = self._calls == len(passes) == 1
        try:
            if is_alone:
                return _run(self._team, passes[0])
            states = map_on(self._threads, functools.partial(_run, self._one_core), passes)
            return np.concatenate([rows[:0], *states])
        finally:
            with self._lock:
                self._calls -= 1


def import_onnx_runtime() -> Any:
    """Its own builds report their use to Microsoft, unless this is set before the import."""
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    return onnxruntime


def _run(session: Any, passages: np.ndarray) -> np.ndarray:
    (states,) = session.run(None, {"passages": passages})
    return states.reshape(-1, states.shape[-1])


def _session(model: bytes, threads: int) -> Any:
    onnxruntime = import_onnx_runtime()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # The graph is fused by hand. The runtime's own SkipLayerNormalization is several times slower.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.enable_mem_pattern = False  # It would keep a plan for every shape.
    options.add_session_config_entry("session.force_spinning_stop", "1")  # TensorFlow runs next.
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
