"""Running a converted encoder on ONNX Runtime, on every core."""

import gzip
import itertools
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

from absa_tf.inference.threads import map_on
from absa_tf.runtime import cores

INT8_FILE = Path("assets.extra", "int8_layers.onnx.gz")
"""Within a SavedModel's folder, where TF Serving ignores it. gzip adds a checksum."""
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

    def __init__(self, folder: Path) -> None:
        self._model, self._cores = gzip.decompress((folder / INT8_FILE).read_bytes()), cores()
        self._threads = ThreadPoolExecutor(self._cores, thread_name_prefix="int8")
        self._sessions: dict[int, Any] = {}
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
                return self._run(passes[0], min(self._cores, _TEAM_THREADS))
            return np.concatenate([rows[:0], *map_on(self._threads, self._run, passes)])
        finally:
            with self._lock:
                self._calls -= 1

    def _run(self, passages: np.ndarray, threads: int = 1) -> np.ndarray:
        with self._lock:  # Each session packs its own weights, so it is made only when needed.
            if threads not in self._sessions:
                self._sessions[threads] = _session(self._model, threads)
        (states,) = self._sessions[threads].run(None, {"passages": passages})
        return states.reshape(-1, states.shape[-1])


def _session(model: bytes, threads: int) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # The graph is fused by hand. The runtime's own SkipLayerNormalization is several times slower.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.enable_mem_pattern = False  # It would keep a plan for every shape.
    options.add_session_config_entry("session.force_spinning_stop", "1")  # TensorFlow runs next.
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
