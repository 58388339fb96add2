"""A search on several machines, with KerasTuner's chief, workers and environment variables."""

import logging
import os
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import grpc
import keras_tuner
from keras_tuner.src import protos
from keras_tuner.src.distribute.oracle_chief import OracleServicer

from absa_tf.errors import InputError
from absa_tf.tuning.trials import POLL_SECONDS

logger = logging.getLogger(__name__)
_HOST, _PORT, _NAME = "KERASTUNER_ORACLE_IP", "KERASTUNER_ORACLE_PORT", "KERASTUNER_TUNER_ID"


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
    address = f"{os.environ[_HOST]}:{os.environ[_PORT]}"
    servicer = OracleServicer(oracle)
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


def _is_spent(oracle: keras_tuner.Oracle) -> bool:
    return sum(one.status != "RUNNING" for one in list(oracle.trials.values())) >= oracle.max_trials
