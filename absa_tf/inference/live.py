"""A Keras model behind the signatures, which are traced when they are first called."""

from typing import Self

from absa_tf.data.topics import Topics
from absa_tf.inference.answers import Arrays
from absa_tf.inference.graph import InferenceGraph
from absa_tf.models import AspectModel
from absa_tf.tasks.topics import TopicMatching
from absa_tf.text import Featurizer


class LiveModel:
    def __init__(self, model: AspectModel, featurizer: Featurizer, topics: Topics | None) -> None:
        self.model, self.featurizer, self.tasks = model, featurizer, list(model.tasks)
        if topics:
            self.tasks.append(TopicMatching(model, featurizer, topics))
        # An int8 batch keeps only about six cores busy.
        is_int8 = model.settings.encoder == "transformer" and model.encoder.transformer.has_engine
        self.graph = InferenceGraph(model, featurizer, self.tasks, at_once=8 if is_int8 else 2)
        self.settings, self.labels = model.settings, model.labels

    def live(self) -> Self:
        return self

    def run(self, name: str, inputs: Arrays) -> Arrays:
        function = self.graph.signatures[name]
        outputs = function(*(inputs[spec.name] for spec in function.input_signature))
        return {key: value.numpy() for key, value in outputs.items()}
