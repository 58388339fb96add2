"""The models that a training starts from, each loaded once for all epochs and trials."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from absa_tf.config import Config
from absa_tf.data.corpora.corpus import Corpus
from absa_tf.inference.keras_predictor import KerasPredictor
from absa_tf.runs.prerequisites import warm_start
from absa_tf.training.document_model import DocumentModelReader, load_document_model
from absa_tf.training.start import (
    Start,
    configured,
    from_pretrained,
    from_ready_made,
    from_run,
    from_vectors,
)

Loaded = TypeVar("Loaded")


class StartingModels:
    """Serves any config on one corpus. Each cache key holds the settings that its value needs."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._loaded: dict[tuple, Any] = {}

    def for_corpus(self, corpus: Corpus, same_start: bool = False) -> "StartingModels":
        """For other texts with the same labels. No pretrained model is loaded again.

        `same_start` also keeps a BiLSTM's vocabulary, which its trained weights depend on.
        """
        shared = ["encoder", "document model", "parent"] + ["init", "vectors"] * same_start
        other = StartingModels(corpus)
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
        start = self._once(key, partial(load, config, self._corpus))
        fused = self.document_model(config) if model.head == "fused" else None
        return configured(start, config, fused)

    def parent(self, config: Config) -> KerasPredictor | None:
        """The run that `config` continues, if it answers with the same labels."""
        if not config.data.init:
            return None
        parent = self._once(
            ("parent", config.data.init), partial(KerasPredictor.load, config.data.init)
        )
        return parent if parent.labels == self._corpus.labels else None

    def document_model(self, config: Config) -> DocumentModelReader:
        key = ("document model", config.data.teacher)
        return self._once(key, partial(load_document_model, config.data))

    def _once(self, key: tuple, load: Callable[[], Loaded]) -> Loaded:
        if key not in self._loaded:
            self._loaded[key] = load()
        return self._loaded[key]
