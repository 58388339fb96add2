"""Calling a graph in a session, which costs less a call than a `tf.function` does."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import tensorflow as tf
from tensorflow.core.protobuf import config_pb2

from absa_tf.inference.answers import Arrays


def new_session() -> Any:
    config = config_pb2.ConfigProto(
        device_count={"GPU": 0},
        intra_op_parallelism_threads=tf.config.threading.get_intra_op_parallelism_threads(),
        inter_op_parallelism_threads=tf.config.threading.get_inter_op_parallelism_threads(),
    )
    return tf.compat.v1.Session(graph=tf.Graph(), config=config)


def session_call(
    session: Any, feeds: Mapping[str, str], fetches: Mapping[str, str]
) -> Callable[[Arrays], Arrays]:
    """`feeds` and `fetches` give the tensors' names in the graph, by their names in the call."""
    tensor = session.graph.get_tensor_by_name
    types = {name: tensor(feeds[name]).dtype.as_numpy_dtype for name in feeds}
    options = config_pb2.CallableOptions(feed=feeds.values(), fetch=fetches.values())
    # `session.run` would work out its feeds and fetches again on each call.
    call = session._make_callable_from_options(options)

    def run(inputs: Arrays) -> Arrays:
        outputs = call(*(np.asarray(inputs[name], dtype) for name, dtype in types.items()))
        return dict(zip(fetches, outputs, strict=True))

    return run
