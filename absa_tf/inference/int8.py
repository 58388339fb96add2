"""Running a converted encoder on LiteRT, on every core."""

import functools
import gzip
import itertools
import queue
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from absa_tf.inference.threads import map_on
from absa_tf.native_logs import held_logs, print_warnings

INT8_FILE = Path("assets.extra", "int8_layers.tflite.gz")
"""Within a SavedModel's folder, where TF Serving ignores it. gzip adds a checksum."""
BATCHES_AT_ONCE = 8
"""How many of the graph's batches run side by side. One keeps only about six cores busy."""
_PIECES_AT_ONCE = 160  # As fast as more, and small enough to share evenly among the cores.
_TEAM_THREADS = 4  # For a pass that has the machine to itself; it is too small for more.
_MIN_TEAM_PRODUCTS = 10**9  # With fewer, the team's threads cost TensorFlow more than they save.
_MAX_WEIGHT_BYTES = 2**30  # For all the interpreters' copies, on a machine with many cores.


def write_int8(folder: Path, model: bytes) -> None:
    (folder / INT8_FILE).parent.mkdir(exist_ok=True)
    (folder / INT8_FILE).write_bytes(gzip.compress(model, compresslevel=0, mtime=0))


class Int8Encoder:
    """Called from the graph, by any number of threads.

    Only passages of one length share a pass. So nothing is padded, and a passage's states do not
    depend on its company. Each pass has one core, which is quicker than all sharing each pass,
    unless a copy of the weights for each core would take too much memory.
    """

    def __init__(self, folder: Path, cores: int) -> None:
        self._model = gzip.decompress((folder / INT8_FILE).read_bytes())
        self._team_threads = min(cores, _TEAM_THREADS)
        copies = min(cores, max(1, _MAX_WEIGHT_BYTES // len(self._model)))
        self._pass_threads = min(cores // copies, _TEAM_THREADS)
        # Each has its own copy of the weights, so one is made only when the others are busy. The
        # last one used goes first, since its weights are still in the CPU's cache.
        self._idle: queue.LifoQueue[_Interpreter] = queue.LifoQueue()
        with held_logs() as said:  # The first one announces its kernels.
            self._idle.put(_Interpreter(self._model, self._pass_threads))
        print_warnings(said)
        self._threads = ThreadPoolExecutor(copies, thread_name_prefix="int8")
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
                is_large = len(rows) * len(self._model) >= _MIN_TEAM_PRODUCTS
                return self._team.run(*passes) if is_large else self._run_pass(*passes)
            states = map_on(self._threads, self._run_pass, passes)
            return np.concatenate([rows[:0], *states])
        finally:
            with self._lock:
                self._calls -= 1

    @functools.cached_property
    def _team(self) -> "_Interpreter":
        return _Interpreter(self._model, self._team_threads)

    def _run_pass(self, passages: np.ndarray) -> np.ndarray:
        try:
            interpreter = self._idle.get_nowait()
        except queue.Empty:
            interpreter = _Interpreter(self._model, self._pass_threads)
        states = interpreter.run(passages)
        self._idle.put(interpreter)
        return states


class _Interpreter:
    """For one thread at a time."""

    def __init__(self, model: bytes, threads: int) -> None:
        from ai_edge_litert.interpreter import Interpreter  # Float32 models never need it.

        self._lite = Interpreter(model_content=model, num_threads=threads)
        self._lite.allocate_tensors()
        self._input = self._lite.get_input_details()[0]["index"]
        self._output = self._lite.get_output_details()[0]["index"]

    def run(self, passages: np.ndarray) -> np.ndarray:
        self._lite.resize_tensor_input(self._input, passages.shape)
        self._lite.allocate_tensors()
        self._lite.set_tensor(self._input, passages)
        self._lite.invoke()
        return self._lite.get_tensor(self._output).reshape(-1, passages.shape[-1])
