"""Importing TensorFlow: quietly, with the right threads, and no more of it than is needed."""

import ctypes
import gc
import importlib
import logging
import os
import platform
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from absa_tf.errors import InputError
from absa_tf.native_logs import held_logs, print_lines, print_warnings

logger = logging.getLogger(__name__)

_NO_GPU = re.compile(r"cuda|cuInit|GPU", re.IGNORECASE)
_UNUSED_GPU = (
    "This machine has an NVIDIA driver, but TensorFlow could not load a GPU. It said:\n%s\n"
    "For CUDA's libraries, pip install 'tensorflow[and-cuda]~=2.21.0'. "
    "To choose the CPU, set CUDA_VISIBLE_DEVICES=-1."
)
_KERAS_AT_IMPORT = "keras.src.optimizers"
_first_process: dict[str, int] = {}


def import_tensorflow(*, log_level: int = 1, wants_gpu: bool = False) -> None:
    """Unless it is imported already. `log_level` 1 keeps its warnings, and 3 only fatal errors."""
    if not _has_home():  # Keras would make a folder named "~".
        os.environ.setdefault("KERAS_HOME", f"{tempfile.gettempdir()}/keras-{os.getuid()}")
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
    with held_logs() as said, _without_keras():
        gpus = importlib.import_module("tensorflow").config.list_physical_devices("GPU")
    if wants_gpu and not gpus:
        logger.warning(_UNUSED_GPU, "\n".join(said).strip())
    elif is_asked and level == "0":
        print_lines(said)
    elif log_level < 3:
        print_warnings([one for one in said if _has_nvidia_driver() or not _NO_GPU.search(one)])


def cores() -> int:
    """How many threads to compute with: `TF_NUM_INTRAOP_THREADS`, or this process's cores."""
    if (asked := os.environ.get("TF_NUM_INTRAOP_THREADS", "")).isdecimal() and int(asked):
        return int(asked)
    import joblib

    return joblib.cpu_count()


def release_memory() -> None:
    """Give the system back what a model's graph has left behind."""
    gc.collect()  # A graph is full of cycles, and a quiet process may never collect them.
    return_freed_memory()


def return_freed_memory() -> None:
    with suppress(AttributeError):  # glibc alone has this, and keeps what is freed.
        ctypes.CDLL(None).malloc_trim(0)


def check_not_forked(library: str = "TensorFlow") -> None:
    """Call it before any work in `library`, whose threads a forked process waits for in vain."""
    if _first_process.setdefault(library, os.getpid()) != os.getpid():
        raise InputError(
            f"{library} cannot run in a process that was forked after it started; start workers "
            'with multiprocessing.get_context("spawn"), or open the model only in the workers'
        )


def check_keras_backend() -> None:
    """Keras has one backend a process, and which one is the host program's choice."""
    backend = os.environ.get("KERAS_BACKEND")
    if "keras" in sys.modules or not backend:
        try:
            backend = importlib.import_module("keras").backend.backend()
        except ModuleNotFoundError as error:  # keras.json names a backend that is not installed.
            if error.name not in ("torch", "jax", "openvino"):
                raise
            backend = error.name
    if backend != "tensorflow":
        raise InputError(
            f"Keras is set to {backend}, and this model needs tensorflow; set "
            "KERAS_BACKEND=tensorflow before Keras is imported, or serve it and use Client"
        )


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


def _has_home() -> bool:
    try:
        return bool(Path.home())
    except RuntimeError:
        return False


def _has_nvidia_driver() -> bool:
    has_driver = bool(shutil.which("nvidia-smi")) or Path("/dev/nvidiactl").exists()
    return has_driver and os.environ.get("CUDA_VISIBLE_DEVICES") not in ("", "-1")
