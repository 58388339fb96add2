"""Calls to TF Serving's gRPC service, with a deadline, retries and errors that give a remedy."""

import os
import random
import threading
import time
from dataclasses import dataclass
from typing import Any

import grpc

from absa_tf.errors import InputError
from absa_tf.runtime import check_not_forked
from absa_tf.serving.messages import SERVICE

_FIRST_PAUSE_SECONDS = 0.2
_LONGEST_PAUSE_SECONDS = 5.0
_CHANNEL_OPTIONS = [
    ("grpc.max_receive_message_length", -1),  # An answer can pass the default of 4 MiB.
    ("grpc.lb_policy_name", "round_robin"),  # A host name may stand for several replicas.
    ("grpc.initial_reconnect_backoff_ms", 100),  # The default, 1 s, outlasts the first retries.
    ("grpc.max_reconnect_backoff_ms", 2_000),
]
_REMEDIES = {
    grpc.StatusCode.UNAVAILABLE: "Check the address (gRPC, not REST) and that `absa-tf serve` runs",
    grpc.StatusCode.NOT_FOUND: "Check the version and the name: the last part of MODELS/NAME",
    grpc.StatusCode.DEADLINE_EXCEEDED: "Raise the timeout, or send less at a time",
    grpc.StatusCode.RESOURCE_EXHAUSTED: "Send less at once, or raise TF Serving's grpc_max_threads",
    grpc.StatusCode.FAILED_PRECONDITION: "Serve an `absa-tf export`; callers' inputs are [batch]",
}
# TF Serving's answers when its queue is full, and when all of its gRPC threads are taken.
_BUSY = (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.RESOURCE_EXHAUSTED)
# It says this to every caller in a batch that holds one wrongly shaped request.
_SPOILED_BATCH = "from different tasks have different shapes"


class ServerError(InputError):
    """The server could not be reached, or refused a request. `code` is the gRPC status."""

    def __init__(self, message: str, code: grpc.StatusCode = grpc.StatusCode.UNKNOWN) -> None:
        super().__init__(message)
        self.code = code


@dataclass
class Connection:
    """It connects at the first call, so it can be pickled, and forked until then."""

    address: str
    name: str
    timeout: float
    retries: int
    tls: bool | grpc.ChannelCredentials

    def __post_init__(self) -> None:
        self._channel: grpc.Channel | None = None
        self._process: int | None = None
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple:
        return type(self), (self.address, self.name, self.timeout, self.retries, self.tls)

    def close(self) -> None:
        if self._channel and self._process == os.getpid():
            self._channel.close()

    def call(self, method: str, request: Any, response: Any) -> Any:
        """`response` is the class of the answer."""
        send = self._opened().unary_unary(
            f"{SERVICE}/{method}", type(request).SerializeToString, response.FromString
        )
        deadline = time.monotonic() + self.timeout
        pause, retries = _FIRST_PAUSE_SECONDS, self.retries
        while True:
            try:
                return send(request, timeout=deadline - time.monotonic())
            except grpc.RpcError as error:
                may_pass = error.code() in _BUSY or _SPOILED_BATCH in (error.details() or "")
                if not (may_pass and retries) or time.monotonic() + pause >= deadline:
                    raise self._explained_error(error) from None
            time.sleep(pause * random.uniform(0.5, 1))  # Refused callers must not return as one.
            pause, retries = min(2 * pause, _LONGEST_PAUSE_SECONDS), retries - 1

    def _opened(self) -> grpc.Channel:
        check_not_forked("gRPC")
        with self._lock:
            if not self._channel:
                if self.tls:
                    secret = grpc.ssl_channel_credentials() if self.tls is True else self.tls
                    self._channel = grpc.secure_channel(self.address, secret, _CHANNEL_OPTIONS)
                else:
                    self._channel = grpc.insecure_channel(self.address, _CHANNEL_OPTIONS)
                self._process = os.getpid()
            return self._channel

    def _explained_error(self, error: grpc.RpcError) -> ServerError:
        code = error.code()
        cause = f"no answer from model {self.name!r} at {self.address}"
        remedy = f". {_REMEDIES[code]}" if code in _REMEDIES else ""
        return ServerError(f"{cause} ({code.name}: {error.details()}){remedy}", code)
