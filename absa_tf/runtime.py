"""Importing TensorFlow: quietly, with the right threads, and no more of it than is needed."""

import importlib
import logging
import os
import platform
import re
import shutil
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

logger = logging.getLogger(__name__)

_NOISE = re.compile(r"I\d{4} |INFO: |WARNING: All log messages before absl|\s*$")
_NO_GPU = re.compile(r"cuda|cuInit|GPU", re.IGNORECASE)
_UNUSED_GPU = (
    "This machine has an NVIDIA driver, but TensorFlow could not load a GPU. It said:\n%s\n"
    "For CUDA's libraries, pip install 'tensorflow[and-cuda]~=2.21.0'. "
    "To choose the CPU, set CUDA_VISIBLE_DEVICES=-1."
)
_KERAS_AT_IMPORT = "keras.src.optimizers"
_stderr_lock = threading.RLock()


def import_tensorflow(*, log_level: int = 1, wants_gpu: bool = False) -> None:
    """Unless it is imported already. `log_level` 1 keeps its warnings, and 3 only fatal errors."""
    if "tensorflow" in sys.modules:
        return
    wants_gpu = wants_gpu and _has_nvidia_driver()
    is_asked = "TF_CPP_MIN_LOG_LEVEL" in os.environ
    # Why a GPU did not load is a warning, and the level cannot change after the import.
    level = os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "1" if wants_gpu else str(log_level))
    # TensorFlow would count the host's cores, not a container's share of them.
    os.environ.setdefault("TF_NUM_INTRAOP_THREADS", str(cores()))
    if platform.machine() == "x86_64":
        # TensorFlow turns these kernels on only for recent CPUs, but older ones gain too.
        os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")
    # The first messages come from C++ before any log level applies.
    with held_stderr() as said, _without_keras():
        gpus = importlib.import_module("tensorflow").config.list_physical_devices("GPU")
    if wants_gpu and not gpus:
        logger.warning(_UNUSED_GPU, "\n".join(said).strip())
    elif is_asked and level == "0":
        _print(said)
    elif log_level < 3:
        print_warnings([one for one in said if _has_nvidia_driver() or not _NO_GPU.search(one)])


def cores() -> int:
    """How many threads to compute with: `TF_NUM_INTRAOP_THREADS`, or this process's cores."""
    if (asked := os.environ.get("TF_NUM_INTRAOP_THREADS", "")).isdecimal() and int(asked):
        return int(asked)
    import joblib

    return joblib.cpu_count()


@contextmanager
def held_stderr() -> Iterator[list[str]]:
    """The list gets the lines that the block wrote to the descriptor, as C++ code does."""
    said: list[str] = []
    if sys.stderr is None:  # A process with no console.
        yield said
        return
    with _stderr_lock, tempfile.TemporaryFile() as held:
        sys.stderr.flush()
        stderr = os.dup(2)
        os.dup2(held.fileno(), 2)
        try:
            yield said
        finally:
            sys.stderr.flush()
            os.dup2(stderr, 2)
            os.close(stderr)
            held.seek(0)
            said += held.read().decode(errors="replace").splitlines()


def print_warnings(lines: list[str]) -> None:
    _print([line for line in lines if not _NOISE.match(line)])


def _print(lines: list[str]) -> None:
    for line in lines:
        print(line, file=sys.stderr)


@contextmanager
def _without_keras() -> Iterator[None]:
    """TensorFlow imports Keras if it can, and Keras pandas and more. A cached graph needs none."""
    if "keras" in sys.modules:
        yield
        return
    sys.modules[_KERAS_AT_IMPORT] = None  # type: ignore[assignment]
    try:
        yield
    finally:
        del sys.modules[_KERAS_AT_IMPORT]


def _has_nvidia_driver() -> bool:
    has_driver = bool(shutil.which("nvidia-smi")) or Path("/dev/nvidiactl").exists()
    return has_driver and os.environ.get("CUDA_VISIBLE_DEVICES") not in ("", "-1")
