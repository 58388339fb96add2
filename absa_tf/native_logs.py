"""Keeping TensorFlow's C++ logs off stderr, and nobody else's lines."""

import logging
import os
import re
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_LOG_LINE = re.compile(
    rb"(?:[IWE]\d{4} [\d:.]+ +\d+ [\w.]+\.(?:cc|h):\d+\] "
    rb"|WARNING: All log messages before absl"
    rb"|INFO: Created TensorFlow Lite XNNPACK"
    rb"|Skipping registering GPU devices).*\n+"
)
_NOISE = re.compile(r"I\d{4} |INFO: |WARNING: All log messages before absl")
_lock = threading.RLock()


@contextmanager
def held_logs() -> Iterator[list[str]]:
    """The list gets the log lines of the block. All else goes on to stderr when the block ends."""
    said: list[str] = []
    if sys.stderr is None:  # A process with no console.
        yield said
        return
    with _lock, tempfile.TemporaryFile("a+b") as held:
        sys.stderr.flush()
        stderr = os.dup(2)
        os.dup2(held.fileno(), 2)
        try:
            yield said
        finally:
            sys.stderr.flush()
            os.dup2(stderr, 2)
            with os.fdopen(stderr, "wb") as original:
                held.seek(0)
                written = held.read()
                original.write(_LOG_LINE.sub(b"", written))
            said += [line.decode(errors="replace").strip() for line in _LOG_LINE.findall(written)]


def print_warnings(lines: list[str]) -> None:
    print_lines([line for line in lines if not _NOISE.match(line)])


def print_lines(lines: list[str]) -> None:
    for line in lines:
        print(line, file=sys.stderr)


@contextmanager
def quiet_loggers() -> Iterator[None]:
    """Hide TensorFlow's Python logs about its internals. Real failures still raise."""
    loggers = {one: one.disabled for one in map(logging.getLogger, ("tensorflow", "absl"))}
    try:
        for logger in loggers:
            logger.disabled = True
        yield
    finally:
        for logger, was_disabled in loggers.items():
            logger.disabled = was_disabled
