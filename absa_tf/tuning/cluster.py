"""A search on several machines, with KerasTuner's chief, workers and environment variables."""

import logging
import os
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any

import grpc
import keras_tuner
from keras_tuner.engine.trial import Trial
from keras_tuner.src import protos
from keras_tuner.src.distribute.oracle_chief import OracleServicer
from keras_tuner.src.distribute.oracle_client import OracleClient

from absa_tf.errors import InputError
from absa_tf.tuning.trials import POLL_SECONDS

logger = logging.getLogger(__name__)
_HOST, _PORT, _NAME = "KERASTUNER_ORACLE_IP", "KERASTUNER_ORACLE_PORT", "KERASTUNER_TUNER_ID"
_CALLER = "worker-bin"

START_SECONDS = 600
"""How long a new worker waits for the chief, which may still be reading its data."""
PATIENCE_SECONDS = 120
"""How long it waits for any later answer."""
ROLL_CALL_SECONDS = 30
"""How long a restarted chief waits to hear from the workers that have trials."""
HEARTBEAT_SECONDS = 2


def cluster_name() -> str | None:
    """This process's name in a cluster, if it is in one. The chief's contains `chief`."""
    missing = [name for name in (_HOST, _PORT, _NAME) if not os.environ.get(name)]
    if 0 < len(missing) < 3:
        raise InputError(f"a search with a chief and workers also needs {' and '.join(missing)}")
    return os.environ.get(_NAME) or None


@contextmanager
def served(oracle: keras_tuner.Oracle) -> Iterator[None]:
    """Hand out trials, and enter the block once the workers have finished them all.

    KerasTuner's own server loop also waits for ever for a worker that died between trials.
    """
    address, servicer = _address(), _Chief(oracle)
    server = grpc.server(ThreadPoolExecutor(1), options=[("grpc.so_reuseport", 0)])
    protos.get_service_grpc().add_OracleServicer_to_server(servicer, server)
    try:
        server.add_insecure_port(address)
    except RuntimeError:
        raise InputError(f"cannot listen on {address}; change {_HOST} or {_PORT}") from None
    server.start()
    logger.info("Handing out trials on %s.", address)
    try:
        awaited: list[str] = []
        while not (servicer.stop_triggered or _is_spent(oracle)) or oracle.ongoing_trials:
            if servicer.stop_triggered and awaited != sorted(oracle.ongoing_trials):
                awaited = sorted(oracle.ongoing_trials)
                logger.info("Waiting for %s; restart any that has died.", ", ".join(awaited))
            time.sleep(POLL_SECONDS)
        yield
        if oracle.tuner_ids:  # Let a live worker ask once more, and hear that it is over.
            time.sleep(4 * POLL_SECONDS)
    finally:
        server.stop(grace=1).wait()


@contextmanager
def joined(oracle: keras_tuner.Oracle, name: str) -> Iterator[OracleClient]:
    """The chief's oracle, for the worker `name`. The chief keeps hearing from it meanwhile."""
    address, stub_of = _address(), protos.get_service_grpc().OracleStub
    # By default a channel tries a lost server less and less often, and would miss the roll call.
    channel = grpc.insecure_channel(address, [("grpc.max_reconnect_backoff_ms", 2_000)])
    has_left = threading.Event()

    def report(timeout: float) -> None:
        request, caller = protos.get_service().GetSpaceRequest(), [(_CALLER, name.encode())]
        stub_of(channel).GetSpace(request, timeout, caller, wait_for_ready=True)

    def keep_reporting() -> None:
        while not has_left.wait(HEARTBEAT_SECONDS):
            with suppress(grpc.RpcError, ValueError):  # The second is for a closed channel.
                report(HEARTBEAT_SECONDS)

    client = OracleClient(oracle)
    client.stub = stub_of(grpc.intercept_channel(channel, _Impatient()))
    logger.info("Waiting for the chief at %s.", address)
    try:
        report(START_SECONDS)
        threading.Thread(target=keep_reporting, daemon=True).start()
        yield client
    except grpc.RpcError:
        raise ConnectionError(
            f"no answer from the chief at {address}; start it, then this worker, again"
        ) from None
    finally:
        has_left.set()
        channel.close()


class _Impatient(grpc.UnaryUnaryClientInterceptor):
    """Sets a shorter timeout than the hour that KerasTuner's client gives every call."""

    def intercept_unary_unary(self, continuation: Any, details: Any, request: Any) -> Any:
        return continuation(details._replace(timeout=PATIENCE_SECONDS), request)


class _Chief(OracleServicer):
    """After a restart, hands out nothing until it knows which trials still have their worker."""

    def __init__(self, oracle: keras_tuner.Oracle) -> None:
        super().__init__(oracle)
        self._unheard = set(oracle.ongoing_trials)
        self._deadline = time.monotonic() + ROLL_CALL_SECONDS

    def GetSpace(self, request: Any, context: grpc.ServicerContext) -> Any:
        self._unheard.discard(dict(context.invocation_metadata()).get(_CALLER, b"").decode())
        return super().GetSpace(request, context)

    def CreateTrial(self, request: Any, context: grpc.ServicerContext) -> Any:
        if self._unheard and request.tuner_id not in self.oracle.ongoing_trials:
            if time.monotonic() < self._deadline:
                later = Trial(keras_tuner.HyperParameters(), status="IDLE")
                return protos.get_service().CreateTrialResponse(trial=later.to_proto())
            logger.info("Passing on the trials of %s: no answer.", ", ".join(sorted(self._unheard)))
            self.oracle.release(self._unheard)
            self._unheard.clear()
        return super().CreateTrial(request, context)


def _address() -> str:
    return f"{os.environ[_HOST]}:{os.environ[_PORT]}"


def _is_spent(oracle: keras_tuner.Oracle) -> bool:
    return sum(one.status != "RUNNING" for one in list(oracle.trials.values())) >= oracle.max_trials
