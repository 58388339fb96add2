"""How a command starts and ends: logging, exit codes and a quiet TensorFlow."""

import functools
import io
import logging
import os
import sys
from collections.abc import Callable, Sequence
from typing import Protocol

from absa_tf.errors import InputError
from absa_tf.runtime import import_tensorflow

USER_MISTAKE = 2
INTERRUPTED = 130
PIPE_CLOSED = 141


class Command(Protocol):
    def __call__(self, argv: Sequence[str] | None = None) -> int: ...


def command(main: Callable[[Sequence[str] | None], int | None]) -> Command:
    """Make `main(argv)` return an exit code, with a user's mistake as one message on stderr."""

    @functools.wraps(main)
    def guarded(argv: Sequence[str] | None = None) -> int:
        if isinstance(sys.stdout, io.TextIOWrapper):  # Results are UTF-8 in every locale.
            sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
        os.environ.setdefault("GRPC_VERBOSITY", "ERROR")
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
    if not sys.stderr.isatty():
        os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    import_tensorflow(log_level=3, wants_gpu=for_training)
    logging.getLogger("tensorflow").setLevel(logging.ERROR)
