"""A cache of what is slow to load, shared by a training's epochs and a search's trials."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import numpy as np

from absa_tf.config import Config
from absa_tf.data.corpora.corpus import Corpus
from absa_tf.inference.predictor import Predictor
from absa_tf.records import Example
from absa_tf.runs.prerequisites import warm_start
from absa_tf.tasks.passage import Passage
from absa_tf.training.document_model import DocumentModelReader, load_document_model
from absa_tf.training.noise import add_noise
from absa_tf.training.passages import document_passages, example_passages
from absa_tf.training.rehearsal import with_rehearsal
from absa_tf.training.start import (
    Start,
    configured,
    from_pretrained,
    from_ready_made,
    from_run,
    from_vectors,
)

Loaded = TypeVar("Loaded")


class TrainingInputs:
    """Serves any config on one corpus. Each cache key holds the settings that its value needs."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self._loaded: dict[tuple, Any] = {}

    def with_corpus(self, corpus: Corpus, same_start: bool = False) -> "TrainingInputs":
        """For other texts with the same labels. No pretrained model is loaded again.

        `same_start` also keeps a BiLSTM's vocabulary, which its trained weights depend on.
        """
        other = TrainingInputs(corpus)
        shared = (
            "encoder",
            "document model",
            "parent",
            *(("init", "vectors") if same_start else ()),
        )
        other._loaded = {key: one for key, one in self._loaded.items() if key[0] in shared}
        return other

    def start(self, config: Config) -> Start:
        data, model = config.data, config.model
        key: tuple
        load: Callable[[Config, Corpus], Start]
        if data.init:
            key, load = ("init", data, model.transformer), partial(from_run, data.init)
        elif ready_made := warm_start(config):
            key, load = ("encoder", ready_made), partial(from_ready_made, ready_made)
        elif model.encoder == "transformer":
            key, load = ("encoder", model.transformer.name), from_pretrained
        else:
            learned_dim = None if data.vectors else model.bilstm.embedding_dim
            key, load = ("vectors", data.vectors, data.common_words, learned_dim), from_vectors
        start = self._once(key, partial(load, config, self.corpus))
        fused = self._document_model(config) if model.head == "fused" else None
        return configured(start, config, fused)

    def passages(self, config: Config, noise: np.random.Generator | None = None) -> list[Passage]:
        """The training passages. With `noise` and `train.noise`, newly noised at each call."""
        train, labels, model = self.corpus.train, self.corpus.labels, config.model
        if self.corpus.has_documents:
            return self._once(("documents",), lambda: document_passages(train, labels))
        rehearse, guide = config.train.rehearse, model.needs_teacher and config.data
        key = ("passages", *model.task_names, model.split_sentences, guide, rehearse)

        def examples() -> list[Example]:
            if not (rehearse and config.data.init):
                return train
            return with_rehearsal(train, self.parent(config), rehearse)

        def cut(examples: list[Example]) -> list[Passage]:
            featurizer = self.start(config).featurizer
            return self.guided(config, example_passages(examples, labels, model, featurizer))

        clean = self._once(("examples", config.data.init, rehearse), examples)
        if noise and config.train.noise:
            return cut(add_noise(clean, config.train.noise, noise))
        return self._once((*key, model.questions, model.informal), lambda: cut(clean))

    def parent(self, config: Config) -> Predictor | None:
        """The run that `config` continues, if it answers with the same labels."""
        if not config.data.init:
            return None
        parent = self._once(("parent", config.data.init), partial(Predictor.load, config.data.init))
        return parent if parent.labels == self.corpus.labels else None

    def guided(self, config: Config, passages: list[Passage]) -> list[Passage]:
        """`passages` with the attention of ATN's document model, if the head needs it."""
        if not config.model.needs_teacher:
            return passages
        return self._document_model(config).guided(passages)

    def _document_model(self, config: Config) -> DocumentModelReader:
        key = ("document model", config.data.teacher)
        return self._once(key, partial(load_document_model, config.data))

    def _once(self, key: tuple, load: Callable[[], Loaded]) -> Loaded:
        if key not in self._loaded:
            self._loaded[key] = load()
        return self._loaded[key]
