"""Running a converted encoder on LiteRT, on every core."""

import importlib.util
import itertools
import queue
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from absa_tf.errors import InputError
from absa_tf.inference.threads import map_on
from absa_tf.native_logs import held_logs, print_warnings
from absa_tf.runtime import cores

_PIECES_AT_ONCE = 160  # As fast as more, and small enough to share evenly among the cores.
_TEAM_THREADS = 4  # For a pass that has the machine to itself; it is too small for more.


def check_installed() -> None:
    if importlib.util.find_spec("ai_edge_litert") is None:
        raise InputError(
            "int8 runs on LiteRT, which is not installed. Install the int8 extra: "
            "pip install 'ai-edge-litert~=2.4'"
        )


class Int8Encoder:
    """Called from the graph, by any number of threads.

    Only passages of one length share a pass. So nothing is padded, and a passage's states do not
    depend on its company.
    """

    def __init__(self, model: bytes) -> None:
        self.model, self._cores = model, cores()
        self._threads = ThreadPoolExecutor(self._cores, thread_name_prefix="int8")
        # An interpreter for each core, made when first needed: each packs its own weights.
        self._idle: queue.LifoQueue[_Interpreter | None] = queue.LifoQueue()
        for _ in range(self._cores):
            self._idle.put(None)
        with held_logs() as said:  # The first one announces its kernels.
            self._team = _Interpreter(model, min(self._cores, _TEAM_THREADS))
        print_warnings(said)
        self._team_is_busy = threading.Lock()

    def __call__(self, rows: np.ndarray, counts: np.ndarray) -> np.ndarray:
        """The states of embedded pieces, `(pieces, dim)`, of which each passage has its count."""
        passes, at = [], 0
        for length, alike in itertools.groupby(counts.tolist()):
            total = sum(alike)
            passages = rows[at : at + total].reshape(-1, length, rows.shape[1])
            passes += np.array_split(passages, min(-(-total // _PIECES_AT_ONCE), len(passages)))
            at += total
        is_alone = len(passes) == 1 and self._idle.qsize() == self._cores
        if is_alone and self._team_is_busy.acquire(blocking=False):
            try:
                return self._team.run(passes[0])
            finally:
                self._team_is_busy.release()
        states = map_on(self._threads, self._run_on_one_core, passes)
        return np.concatenate([rows[:0], *states])

    def _run_on_one_core(self, passages: np.ndarray) -> np.ndarray:
        interpreter = self._idle.get()
        try:
            interpreter = interpreter or _Interpreter(self.model, 1)
            return interpreter.run(passages)
        finally:
            self._idle.put(interpreter)


class _Interpreter:
    def __init__(self, model: bytes, threads: int) -> None:
        from ai_edge_litert.interpreter import Interpreter

        self._lite = Interpreter(model_content=model, num_threads=threads)
        self._lite.allocate_tensors()
        self._input = self._lite.get_input_details()[0]["index"]
        self._output = self._lite.get_output_details()[0]["index"]

    def run(self, passages: np.ndarray) -> np.ndarray:
        self._lite.resize_tensor_input(self._input, passages.shape)
        self._lite.allocate_tensors()
        self._lite.set_tensor(self._input, passages)
        self._lite.invoke()
        return self._lite.get_tensor(self._output)
