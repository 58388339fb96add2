"""A Keras model behind the signatures: what training scores, and what a SavedModel is made from."""

import json
import logging
from pathlib import Path
from typing import Any, Self

import numpy as np
import tensorflow as tf

from absa_tf.data import dataset_files
from absa_tf.data.topics import Topics
from absa_tf.encoders import LAYERS_WEIGHTS
from absa_tf.errors import InputError
from absa_tf.inference.abilities import Abilities
from absa_tf.inference.answers import Arrays, SignatureAnalyzer
from absa_tf.inference.graph.signatures import InferenceGraph
from absa_tf.inference.int8 import INT8_FILE, Int8Encoder, write_int8
from absa_tf.models import AspectModel
from absa_tf.native_logs import quiet_loggers
from absa_tf.runs.saving import load_run
from absa_tf.text import Featurizer

logger = logging.getLogger(__name__)

_CALIBRATION_STRIDE, _CHECK_STRIDE = 30, 130  # Through the bundled sample's 1,400 rows.
_MAX_INT8_ERROR = 0.15  # As a share of the states' spread. The ready-made models have about 0.06.


class KerasPredictor(SignatureAnalyzer):
    """Each signature is traced when it is first called, and sees later changes to the weights."""

    def __init__(self, model: AspectModel, featurizer: Featurizer) -> None:
        self.model, self.featurizer, self.tasks = model, featurizer, model.tasks
        self.graph = InferenceGraph(model, featurizer)
        self.abilities = Abilities.of(model.settings, model.labels)
        self._is_bfloat16 = False

    @classmethod
    def load(cls, run: str | Path, bfloat16: bool = False, topics: Topics | None = None) -> Self:
        """`topics` become part of the graph, so that a SavedModel made from it holds them."""
        model, featurizer = load_run(run)
        if bfloat16 and model.settings.encoder != "transformer":
            raise InputError(f"bfloat16 is for the encoder presets, and {run} is a BiLSTM")
        if bfloat16:
            model.encoder.transformer.use_bfloat16()
        predictor = cls(model, featurizer)
        predictor._is_bfloat16 = bfloat16
        if topics:
            predictor.graph.stored_topics = predictor.topics_input(topics)
            predictor.abilities = predictor.abilities._replace(has_topics=True)
        return predictor

    def run_signature(self, name: str, inputs: Arrays) -> Arrays:
        function = self.graph.signatures[name]
        outputs = function(*(inputs[spec.name] for spec in function.input_signature))
        return {key: value.numpy() for key, value in outputs.items()}

    def save(self, folder: Path, **more_signatures: Any) -> None:
        # Holding the Keras model instead would store the weights twice, or fail in the C++ loader.
        module = tf.Module()
        transformer = getattr(self.model.encoder, "transformer", None)
        layers = [transformer.norm, *transformer.blocks] if transformer else []
        replaced = {id(one): one.value for layer in layers for one in layer.weights}
        setattr(module, LAYERS_WEIGHTS, list(replaced.values()))
        module.resources = [one.value for one in self.model.weights if id(one) not in replaced]
        module.resources += self.featurizer.resources()
        functions = self.graph.signatures | more_signatures
        # `save` would trace anew whatever is not a concrete function yet.
        traced = {name: one.get_concrete_function() for name, one in functions.items()}
        with quiet_loggers():
            tf.saved_model.save(module, str(folder), signatures=traced)
        if transformer and not self._is_bfloat16:
            self._save_int8(folder)

    def _save_int8(self, folder: Path) -> None:
        """Unless rounding changes this encoder too much. Then it always runs in float32."""
        from absa_tf.encoders.int8_conversion import convert  # Training does not need onnx.

        def pieces(lines: list[bytes]) -> tuple[tf.Tensor, tf.Tensor]:
            features = self.featurizer.whole_texts(
                tf.constant([json.loads(line)["text"] for line in lines])
            )
            return features["piece_ids"], features["piece_count"]

        transformer = self.model.encoder.transformer
        sample = Path(str(dataset_files("sample").train)).read_bytes().splitlines()
        write_int8(folder, convert(transformer, *pieces(sample[::_CALIBRATION_STRIDE])))
        ids, counts = pieces(sample[_CHECK_STRIDE // 2 :: _CHECK_STRIDE])
        exact = tf.boolean_mask(transformer(ids, counts), tf.sequence_mask(counts)).numpy()
        rounded = Int8Encoder(folder, 1)(transformer.embedded(ids, counts).numpy(), counts.numpy())
        if not np.mean((rounded - exact) ** 2) <= _MAX_INT8_ERROR**2 * exact.var(0).mean():
            logger.warning("8-bit weights would change this model's answers, so it uses float32.")
            (folder / INT8_FILE).unlink()
