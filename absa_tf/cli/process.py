"""How a command starts and ends: logging, exit codes and a quiet TensorFlow."""

import functools
import importlib
import io
import logging
import os
import platform
import shutil
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Protocol

from absa_tf.errors import InputError

USER_MISTAKE = 2
INTERRUPTED = 130
PIPE_CLOSED = 141
_UNUSED_GPU = (
    "This machine has an NVIDIA driver, but TensorFlow could not load a GPU. It said:\n%s\n"
    "For CUDA's libraries, pip install 'tensorflow[and-cuda]~=2.21.0'. "
    "To choose the CPU, set CUDA_VISIBLE_DEVICES=-1."
)


class Command(Protocol):
    def __call__(self, argv: Sequence[str] | None = None) -> int: ...


def command(main: Callable[[Sequence[str] | None], int | None]) -> Command:
    """Make `main(argv)` return an exit code, with a user's mistake as one message on stderr."""

    @functools.wraps(main)
    def guarded(argv: Sequence[str] | None = None) -> int:
        if isinstance(sys.stdout, io.TextIOWrapper):  # Results are UTF-8 in every locale.
            sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
        logger = logging.getLogger("absa_tf")
        logger.handlers = [logging.StreamHandler(sys.stderr)]
        logger.setLevel(logging.INFO)
        logger.propagate = False  # TensorFlow gives the root logger a handler of its own.
        try:
            return main(argv) or 0
        except BrokenPipeError:
            # The reader, such as `head`, has left; Python would complain again when it flushes.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return PIPE_CLOSED
        except (InputError, OSError) as error:
            print(f"error: {error}", file=sys.stderr)
            return USER_MISTAKE
        except KeyboardInterrupt:
            print("interrupted", file=sys.stderr)
            return INTERRUPTED
        finally:
            logger.handlers, logger.propagate = [], True

    return guarded


def start_tensorflow(*, for_training: bool = False) -> None:
    """Import TensorFlow without its start-up noise. Call it once the arguments are known good."""
    if "tensorflow" in sys.modules:
        return
    os.environ["KERAS_BACKEND"] = "tensorflow"
    wants_gpu = for_training and _expects_gpu()
    # Why a GPU did not load is a warning, and the level cannot change after the import.
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "1" if wants_gpu else "3")
    if "TF_NUM_INTRAOP_THREADS" not in os.environ:
        import joblib

        # TensorFlow would count the host's cores, not a container's share of them.
        os.environ["TF_NUM_INTRAOP_THREADS"] = str(joblib.cpu_count())
    if platform.machine() == "x86_64":
        # TensorFlow turns these kernels on only for recent CPUs, but older ones gain too.
        os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")
    if not sys.stderr.isatty():
        os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    os.environ.setdefault("GRPC_VERBOSITY", "ERROR")
    # The first messages come from C++ before any log level applies, so catch the descriptor.
    sys.stderr.flush()
    stderr = os.dup(2)
    with tempfile.TemporaryFile() as noise:
        os.dup2(noise.fileno(), 2)
        try:
            tensorflow = importlib.import_module("tensorflow")
            gpus = tensorflow.config.list_physical_devices("GPU")
        finally:
            os.dup2(stderr, 2)
            os.close(stderr)
        if wants_gpu and not gpus:
            noise.seek(0)
            logging.getLogger(__name__).warning(
                _UNUSED_GPU, noise.read().decode(errors="replace").strip()
            )
    tensorflow.get_logger().setLevel(logging.ERROR)


def _expects_gpu() -> bool:
    has_driver = bool(shutil.which("nvidia-smi")) or Path("/dev/nvidiactl").exists()
    return has_driver and os.environ.get("CUDA_VISIBLE_DEVICES") not in ("", "-1")
