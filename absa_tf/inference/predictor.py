"""A trained model in this process."""

from __future__ import annotations

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from absa_tf.data.topics import Topics, TopicSource, read_topics
from absa_tf.inference.answers import Arrays, SignatureAnalyzer
from absa_tf.inference.opening import OpenRun

if TYPE_CHECKING:
    from absa_tf.inference.graph import InferenceGraph
    from absa_tf.inference.live import LiveModel
    from absa_tf.models import AspectModel
    from absa_tf.tasks import Task
    from absa_tf.text import Featurizer


class Predictor(SignatureAnalyzer):
    """What `absa_tf.load` returns. It runs the same functions that `export` saves.

    It starts from their cached graph, and loads the Keras model only if that is asked for.
    """

    repeat_cost = 0.005  # The graph reads a repeated text once, so a repeat is only a copy.

    def __init__(
        self, model: AspectModel, featurizer: Featurizer, topics: Topics | None = None
    ) -> None:
        from absa_tf.inference.live import LiveModel

        self._engine: OpenRun | LiveModel = LiveModel(model, featurizer, topics)
        self.topics = list(topics or ())

    @classmethod
    def load(
        cls,
        run: str | Path,
        *,
        bfloat16: bool = False,
        topics: TopicSource | None = None,
        int8: bool = False,
    ) -> Self:
        checked = None if topics is None else read_topics(topics)
        engine = OpenRun(run, bfloat16, int8, checked)
        if cls.__init__ is Predictor.__init__:
            predictor = cls.__new__(cls)
            predictor._engine, predictor.topics = engine, list(checked or ())
        else:  # A subclass's constructor takes the Keras model.
            predictor = cls(engine.live().model, engine.live().featurizer, checked)
        if int8:
            predictor.overlapped_characters = 25_000
        return predictor

    def with_topics(self, topics: TopicSource) -> Self:
        """The same weights with other topics. All such copies share one Keras model."""
        other = type(self)(self.model, self._engine.live().featurizer, read_topics(topics))
        other.overlapped_characters = self.overlapped_characters
        return other

    @cached_property
    def model(self) -> AspectModel:
        return self._engine.live().model

    @cached_property
    def tasks(self) -> list[Task]:
        return self._engine.live().tasks

    @cached_property
    def graph(self) -> InferenceGraph:
        return self._engine.live().graph

    @property
    def labels(self) -> list[str]:
        return self._engine.labels

    @property
    def extracts(self) -> bool:
        return self._engine.settings.extract

    @property
    def finds_opinions(self) -> bool:
        return self._engine.settings.opinions is True

    @property
    def has_topics(self) -> bool:
        return bool(self.topics)

    @property
    def reads_questions(self) -> bool:
        return self._engine.settings.questions is True

    @property
    def languages(self) -> tuple[str, ...]:
        return self._engine.settings.languages

    def run_signature(self, name: str, inputs: Arrays) -> Arrays:
        return self._engine.run(name, inputs)
