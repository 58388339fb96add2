"""Closing REST connections on which the caller has stopped sending or reading."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

STALL_SECONDS = 30.0
_CHECKS = 6
"""In each period of `STALL_SECONDS`."""


class StallGuard(asyncio.Protocol):
    """Wraps aiohttp's protocol, which has no time limit for headers, bodies or answers."""

    def __init__(self, runner: Any) -> None:
        self._inner = runner.server()
        self.is_waiting = False
        self._unsent, self._active_at = 0, time.monotonic()

    def connection_made(self, transport: Any) -> None:
        self._transport = transport
        self._inner.connection_made(transport)
        self._check()

    def data_received(self, data: bytes) -> None:
        self._active_at = time.monotonic()
        self._inner.data_received(data)

    def eof_received(self) -> bool | None:
        return self._inner.eof_received()

    def pause_writing(self) -> None:
        self._inner.pause_writing()

    def resume_writing(self) -> None:
        self._inner.resume_writing()

    def connection_lost(self, error: Exception | None) -> None:
        self._timer.cancel()
        self._inner.connection_lost(error)

    def _check(self) -> None:
        unsent = self._transport.get_write_buffer_size()
        if self.is_waiting or unsent != self._unsent:
            self._unsent, self._active_at = unsent, time.monotonic()
        self._timer = asyncio.get_running_loop().call_later(STALL_SECONDS / _CHECKS, self._check)
        if time.monotonic() - self._active_at > STALL_SECONDS:
            self._transport.abort()


@contextmanager
def waiting_for_model(transport: Any) -> Iterator[None]:
    """Within the block, silence on this connection is no stall."""
    guard = transport and transport.get_protocol()
    if guard:  # Otherwise the caller has left.
        guard.is_waiting = True
    try:
        yield
    finally:
        if guard:
            guard.is_waiting = False
