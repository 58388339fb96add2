"""A trained model in this process."""

from __future__ import annotations

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from absa_tf.data.topics import Topics, TopicSource, read_topics
from absa_tf.inference.answers import Arrays, SignatureAnalyzer
from absa_tf.inference.pickling import PackedModel, pack
from absa_tf.runtime import check_not_forked, import_tensorflow

if TYPE_CHECKING:
    from absa_tf.inference.graph import InferenceGraph
    from absa_tf.inference.live import LiveModel
    from absa_tf.inference.opening import OpenRun
    from absa_tf.models import AspectModel
    from absa_tf.tasks import Task
    from absa_tf.text import Featurizer

_MADE_ON_DEMAND = ("_engine", "model", "tasks", "graph")


class Predictor(SignatureAnalyzer):
    """What `absa_tf.load` returns. It runs the same functions that `export` saves.

    It starts from their cached graph, and loads the Keras model only if that is asked for.
    """

    repeat_cost = 0.005  # The graph reads a repeated text once, so a repeat is only a copy.
    _bfloat16 = _int8 = False
    _topics: Topics | None = None
    _packed: PackedModel

    def __init__(
        self, model: AspectModel, featurizer: Featurizer, topics: Topics | None = None
    ) -> None:
        from absa_tf.inference.live import LiveModel

        check_not_forked()
        self._engine = LiveModel(model, featurizer, topics)
        self.topics, self._topics = list(topics or ()), topics

    @classmethod
    def load(
        cls,
        run: str | Path,
        *,
        bfloat16: bool = False,
        topics: TopicSource | None = None,
        int8: bool = False,
    ) -> Self:
        check_not_forked()
        import_tensorflow()
        from absa_tf.inference.opening import OpenRun

        checked = None if topics is None else read_topics(topics)
        engine = OpenRun(run, bfloat16, int8, checked)
        if cls.__init__ is Predictor.__init__:
            predictor = cls.__new__(cls)
            predictor._engine, predictor.topics = engine, list(checked or ())
        else:  # A subclass's constructor takes the Keras model.
            predictor = cls(engine.live().model, engine.live().featurizer, checked)
        predictor._bfloat16, predictor._int8, predictor._topics = bfloat16, int8, checked
        if int8:
            predictor.overlapped_characters = 25_000
        return predictor

    def with_topics(self, topics: TopicSource) -> Self:
        """The same weights with other topics. All such copies share one Keras model."""
        other = type(self)(self.model, self._engine.live().featurizer, read_topics(topics))
        other.overlapped_characters = self.overlapped_characters
        other._bfloat16, other._int8 = self._bfloat16, self._int8
        return other

    def __getstate__(self) -> dict[str, Any]:
        state = {name: one for name, one in vars(self).items() if name not in _MADE_ON_DEMAND}
        if "_engine" in vars(self):
            state["_packed"] = pack(self._engine, self._bfloat16, self._int8, self._topics)
        return state

    @cached_property
    def _engine(self) -> OpenRun | LiveModel:
        """An unpickled model opens at its first use: an error while unpickling hangs a pool."""
        engine = self._packed.open()
        del self._packed
        return engine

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
    def embeds(self) -> bool:
        return self._engine.settings.topics is True

    @property
    def languages(self) -> tuple[str, ...]:
        return self._engine.settings.languages

    def run_signature(self, name: str, inputs: Arrays) -> Arrays:
        check_not_forked()
        return self._engine.run(name, inputs)
