"""The requests that a server runs on an exported version before it takes traffic."""

from collections.abc import Mapping
from pathlib import Path

import tensorflow as tf
import tensorflow_text  # noqa: F401  (an earlier release's export may use any of its ops)
from tensorflow_serving.apis.prediction_log_pb2 import PredictionLog

from absa_tf.inference.answers import Arrays
from absa_tf.inference.saved_model import SavedModel
from absa_tf.serving.tensors import read_tensors, write_tensors

WARMUP_FILE = Path("assets.extra", "tf_serving_warmup_requests")


def write_warmup(version: Path, inputs_by_signature: Mapping[str, Arrays]) -> None:
    with tf.io.TFRecordWriter(str(version / WARMUP_FILE)) as writer:
        for name, inputs in inputs_by_signature.items():
            log = PredictionLog()
            log.predict_log.request.model_spec.signature_name = name
            write_tensors(inputs, log.predict_log.request.inputs)
            writer.write(log.SerializeToString())


def load_warm(version: Path, int8: bool | None = None) -> SavedModel:
    """As on TF Serving, a warm-up request that fails also fails the load."""
    model, path = SavedModel(version, int8), version / WARMUP_FILE
    try:
        for record in tf.compat.v1.io.tf_record_iterator(str(path)) if path.exists() else ():
            request = PredictionLog.FromString(record).predict_log.request
            signature = request.model_spec.signature_name or "serving_default"
            model.run(signature, read_tensors(request.inputs))
    except BaseException:
        model.close()
        raise
    return model
