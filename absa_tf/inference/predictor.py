"""A trained model in this process."""

from pathlib import Path
from typing import Self

from absa_tf.data.topics import Topics, TopicSource, read_topics
from absa_tf.errors import InputError
from absa_tf.inference.answers import Arrays, SignatureAnalyzer
from absa_tf.inference.graph import InferenceGraph
from absa_tf.models import AspectModel
from absa_tf.runs.saving import load_run
from absa_tf.tasks.topics import TopicMatching
from absa_tf.text import Featurizer


class Predictor(SignatureAnalyzer):
    """What `absa_tf.load` returns. It runs the same functions that `export` saves."""

    repeat_cost = 0.005  # The graph reads a repeated text once, so a repeat is only a copy.

    def __init__(
        self, model: AspectModel, featurizer: Featurizer, topics: Topics | None = None
    ) -> None:
        self.model, self.tasks = model, list(model.tasks)
        self._featurizer, self.topics = featurizer, list(topics or ())
        if topics:
            self.tasks.append(TopicMatching(model, featurizer, topics))
        self.graph = InferenceGraph(model, featurizer, self.tasks)
        self._labels = model.labels

    @classmethod
    def load(
        cls, run: str | Path, *, bfloat16: bool = False, topics: TopicSource | None = None
    ) -> Self:
        checked = None if topics is None else read_topics(topics)
        model, featurizer = load_run(run)
        if bfloat16:
            if model.settings.encoder != "transformer":
                raise InputError(f"bfloat16 is for the encoder presets, and {run} is a BiLSTM")
            model.encoder.transformer.use_bfloat16()
        return cls(model, featurizer, checked)

    def with_topics(self, topics: TopicSource) -> Self:
        """The same weights with other topics, without loading them again."""
        return type(self)(self.model, self._featurizer, read_topics(topics))

    @property
    def labels(self) -> list[str]:
        return self._labels

    @property
    def extracts(self) -> bool:
        return self.model.settings.extract

    @property
    def finds_opinions(self) -> bool:
        return self.model.settings.opinions is True

    @property
    def has_topics(self) -> bool:
        return bool(self.topics)

    def run_signature(self, name: str, inputs: Arrays) -> Arrays:
        outputs = self.graph.signatures[name](**inputs)
        return {key: value.numpy() for key, value in outputs.items()}
