"""A Keras model behind the signatures: what training scores, and what a SavedModel is made from."""

from pathlib import Path
from typing import Any, Self

import tensorflow as tf

from absa_tf.data.topics import Topics
from absa_tf.encoders import LAYERS_WEIGHTS
from absa_tf.errors import InputError
from absa_tf.inference.abilities import Abilities
from absa_tf.inference.answers import Arrays, SignatureAnalyzer
from absa_tf.inference.graph.signatures import InferenceGraph
from absa_tf.models import AspectModel
from absa_tf.native_logs import quiet_loggers
from absa_tf.runs.saving import load_run
from absa_tf.text import Featurizer


class KerasPredictor(SignatureAnalyzer):
    """Each signature is traced when it is first called, and sees later changes to the weights."""

    def __init__(self, model: AspectModel, featurizer: Featurizer) -> None:
        self.model, self.featurizer, self.tasks = model, featurizer, model.tasks
        self.graph = InferenceGraph(model, featurizer)
        self.abilities = Abilities.of(model.settings, model.labels)

    @classmethod
    def load(cls, run: str | Path, bfloat16: bool = False, topics: Topics | None = None) -> Self:
        """`topics` become part of the graph, so that a SavedModel made from it holds them."""
        model, featurizer = load_run(run)
        if bfloat16 and model.settings.encoder != "transformer":
            raise InputError(f"bfloat16 is for the encoder presets, and {run} is a BiLSTM")
        if bfloat16:
            model.encoder.transformer.use_bfloat16()
        predictor = cls(model, featurizer)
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
        if transformer and not transformer.is_bfloat16:
            from absa_tf.inference.int8_saving import save_int8  # Training does not need LiteRT.

            save_int8(folder, transformer, self.featurizer)
