"""One exported version, loaded as TF Serving loads it: into a session, then warmed up."""

from pathlib import Path
from typing import Any

import tensorflow as tf
import tensorflow_text  # noqa: F401  (registers the text ops)
from tensorflow_serving.apis.prediction_log_pb2 import PredictionLog

from absa_tf.inference.answers import Arrays
from absa_tf.inference.sessions import session_call
from absa_tf.serving.tensors import read_tensors

WARMUP_FILE = Path("assets.extra", "tf_serving_warmup_requests")


class SavedModel:
    """Unlike `tf.saved_model.load`, a session gives its memory back when it is closed."""

    def __init__(self, folder: Path) -> None:
        self._session = tf.compat.v1.Session(graph=tf.Graph())
        try:
            with self._session.graph.as_default():
                graph = tf.compat.v1.saved_model.load(self._session, ["serve"], str(folder))
            # Copies, because a part of a message keeps the whole graph's message alive.
            self.signatures: dict[str, Any] = {
                name: type(signature).FromString(signature.SerializeToString())
                for name, signature in graph.signature_def.items()
                if not name.startswith("__")
            }
            self._calls = {name: self._callable(one) for name, one in self.signatures.items()}
            self._warm_up(folder / WARMUP_FILE)
        except BaseException:
            self.close()
            raise

    def run(self, signature: str, inputs: Arrays) -> Arrays:
        return self._calls[signature](inputs)

    def close(self) -> None:
        self._calls = {}
        self._session.close()

    def _callable(self, signature: Any) -> Any:
        feeds, fetches = (
            {name: info.name for name, info in side.items()}
            for side in (signature.inputs, signature.outputs)
        )
        return session_call(self._session, feeds, fetches)

    def _warm_up(self, path: Path) -> None:
        if not path.exists():
            return
        for record in tf.compat.v1.io.tf_record_iterator(str(path)):
            request = PredictionLog.FromString(record).predict_log.request
            signature = request.model_spec.signature_name or "serving_default"
            self.run(signature, read_tensors(request.inputs))
