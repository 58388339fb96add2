"""What training starts from: data, vectors, pretrained weights and teacher, each loaded once."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import keras
import numpy as np

from absa_tf.config import Config
from absa_tf.data.corpus import Corpus
from absa_tf.encoders.adapters import changes
from absa_tf.encoders.pretrained import load_pretrained, with_layers
from absa_tf.encoders.weights import assign_weights, named_weights, weight_values
from absa_tf.errors import InputError
from absa_tf.inference.predictor import Predictor
from absa_tf.models import AspectModel, Teacher
from absa_tf.models.configured import Sizes
from absa_tf.records import Document, Example
from absa_tf.runs.prerequisites import warm_start
from absa_tf.runs.saving import continued_adapter, load_run
from absa_tf.tasks.passage import Passage
from absa_tf.text import Featurizer
from absa_tf.training.embeddings import Embeddings, make_embeddings
from absa_tf.training.noise import add_noise
from absa_tf.training.passages import document_passages, example_passages
from absa_tf.training.rehearsal import rehearsal
from absa_tf.training.teaching import TeacherReader

logger = logging.getLogger(__name__)
Loaded = TypeVar("Loaded")
_TABLE = "embedding.table"


@dataclass(frozen=True)
class Start:
    """A model before training: its lookups, its sizes, and the weights that are not random."""

    kind: type[AspectModel] | type[Teacher]
    labels: list[str]
    featurizer: Featurizer
    sizes: Sizes
    weights: dict[str, np.ndarray]
    adapter: dict[str, np.ndarray] = field(default_factory=dict)
    """Of the run that is continued, to be trained further. `weights` then lack its change."""
    temperatures: dict[str, float] = field(default_factory=dict)
    """Of the run that is continued, for a dev set too small to fit new ones."""
    is_warm: bool = False
    """Whether `weights` are a ready-made model's."""

    def new_model(self, config: Config) -> Any:
        keras.utils.set_random_seed(config.seed)
        model = self.kind(config.model, self.labels, self.sizes)
        shapes = {path: tuple(weight.shape) for path, weight in named_weights(model).items()}
        fitting = {path: one for path, one in self.weights.items() if shapes.get(path) == one.shape}
        # A run that is continued may get another head, but its encoder is the point of it.
        if any(
            path.startswith("encoder.") for path in self.weights.keys() & shapes - fitting.keys()
        ):
            raise InputError("--init cannot change the encoder's sizes; remove that --set")
        assign_weights(model, fitting)
        return model


class TrainingInputs:
    """Serves any number of configs that use one corpus, as the trials of a search do."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self.has_documents = isinstance(corpus.train[0], Document)
        self._loaded: dict[tuple, Any] = {}

    def with_corpus(self, corpus: Corpus, same_start: bool = False) -> "TrainingInputs":
        """For other texts with the same labels. The encoder and teacher are not loaded again.

        `same_start` also keeps a BiLSTM's vocabulary, which its trained weights depend on.
        """
        other = TrainingInputs(corpus)
        shared = ("encoder", "teacher", "parent", *(("init", "vectors") if same_start else ()))
        other._loaded = {key: one for key, one in self._loaded.items() if key[0] in shared}
        return other

    def start(self, config: Config) -> Start:
        if init := config.data.init:
            key: tuple = ("init", config.data, config.model.transformer)
            start = self._once(key, lambda: self._from_run(init, config))
        elif ready_made := warm_start(config):
            start = self._once(("encoder", ready_made), lambda: self._warm(ready_made, config))
        elif config.model.encoder == "transformer":
            name = config.model.transformer.name
            start = self._once(("encoder", name), lambda: self._from_pretrained(config))
        else:
            learned_dim = None if config.data.vectors else config.model.bilstm.embedding_dim
            key = ("vectors", config.data.vectors, config.data.common_words, learned_dim)
            start = self._once(key, lambda: self._from_vectors(config))
        if config.model.encoder == "transformer":
            start = replace(start, sizes=with_layers(start.sizes, config.model.transformer.layers))
        # Sets with opinions are often tokenized, and users' text is not.
        respace = start.featurizer.respace or config.model.opinions is True
        informal = start.featurizer.informal or config.model.informal
        featurizer = replace(start.featurizer, respace=respace, informal=informal)
        start = replace(start, featurizer=featurizer)
        if config.model.head != "fused":
            return replace(start, featurizer=replace(start.featurizer, teacher_vocabulary=None))
        teacher = self._teacher(config)
        return replace(
            start,
            featurizer=replace(start.featurizer, teacher_vocabulary=teacher.featurizer.vocabulary),
            sizes=start.sizes | {"teacher": teacher.model.get_config()},
            weights=start.weights | weight_values(teacher.model, "teacher."),
        )

    def passages(self, config: Config, noise: np.random.Generator | None = None) -> list[Passage]:
        """With a generator for `noise`, new ones each time, by `train.noise`."""
        train, labels, model = self.corpus.train, self.corpus.labels, config.model
        if self.has_documents:
            return self._once(("documents",), lambda: document_passages(train, labels))
        teacher = model.needs_teacher and config.data
        key = ("passages", *model.task_names, model.split_sentences, teacher, config.train.rehearse)

        def examples() -> list[Example]:
            parent = self.parent(config) if config.train.rehearse else None
            if config.train.rehearse and config.data.init and not parent:
                logger.warning("The labels have changed, so the run's old answers are not kept.")
            return train + (rehearsal(parent, config.train.rehearse) if parent else [])

        def cut(examples: list[Example]) -> list[Passage]:
            featurizer = self.start(config).featurizer
            return self.guided(config, example_passages(examples, labels, model, featurizer))

        clean = self._once(("examples", config.data.init, config.train.rehearse), examples)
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
        """The teacher is frozen, so only augmented passages are ever read again."""
        return self._teacher(config).guided(passages) if config.model.needs_teacher else passages

    def _teacher(self, config: Config) -> TeacherReader:
        def load() -> TeacherReader:
            if config.data.teacher:
                return TeacherReader(*load_run(config.data.teacher, "teacher"))
            model, featurizer = load_run(str(config.data.init))  # A fused run carries its teacher.
            return TeacherReader(model.teacher, Featurizer(featurizer.teacher_vocabulary))

        return self._once(("teacher", config.data.teacher), load)

    def _warm(self, ready_made: Path, config: Config) -> Start:
        logger.info("Starting from the run %s.", ready_made.name)
        return replace(self._from_run(ready_made, config), is_warm=True)

    def _from_pretrained(self, config: Config) -> Start:
        options = config.model.transformer
        tokenizer, sizes, weights = load_pretrained(options.name)
        if config.data.warm_start:
            logger.info(
                "No warm start fits this encoder or its adapter; "
                "train.epochs=8 and train.tag_weight=3 suit it."
            )
        if options.frozen_layers >= sizes["num_layers"]:
            logger.warning("Every layer is frozen; to train them, lower frozen_layers.")
        placed = {f"encoder.transformer.{path}": value for path, value in weights.items()}
        return Start(
            AspectModel, self.corpus.labels, Featurizer(tokenizer=tokenizer), sizes, placed
        )

    def _from_vectors(self, config: Config, earlier: Embeddings | None = None) -> Start:
        embeddings = make_embeddings([item.text for item in self.corpus.train], config, earlier)
        return Start(
            Teacher if self.has_documents else AspectModel,
            self.corpus.labels,
            Featurizer(embeddings.vocabulary),
            embeddings.sizes,
            {_TABLE if self.has_documents else f"encoder.{_TABLE}": embeddings.table},
        )

    def _from_run(self, run: str | Path, config: Config) -> Start:
        model, featurizer = load_run(run)
        weights: dict[str, Any] = {
            path: value
            for path, value in weight_values(model).items()
            if "." in path and not path.startswith("teacher.")  # Nor the temperatures.
        }
        if model.labels != self.corpus.labels:
            logger.info("The run's labels were %s; shared ones keep their weights.", model.labels)
            for path, axis in (each for task in model.tasks for each in task.label_axes().items()):
                earlier = dict(zip(model.labels, np.moveaxis(weights[path], axis, 0), strict=True))
                # A new label starts between the old ones.
                average = np.mean(list(earlier.values()), axis=0)
                slices: list[Any] = [earlier.get(label, average) for label in self.corpus.labels]
                weights[path] = np.stack(slices, axis)
        own = named_weights(model).items()
        temperatures = {
            path: float(one.numpy()) for path, one in own if "." not in path and config.data.init
        }
        sizes = {key: size for key, size in model.sizes.items() if key != "teacher"}
        if featurizer.vocabulary is None:
            adapter = continued_adapter(config) if config.data.init else {}
            weights |= {path: weights[path] - one for path, one in changes(adapter).items()}
            labels = self.corpus.labels
            return Start(AspectModel, labels, featurizer, sizes, weights, adapter, temperatures)
        table = weights[f"encoder.{_TABLE}"]
        start = self._from_vectors(
            config, Embeddings(featurizer.vocabulary, table, sizes["fixed_embeddings"])
        )
        return replace(start, weights=weights | start.weights, temperatures=temperatures)

    def _once(self, key: tuple, load: Callable[[], Loaded]) -> Loaded:
        if key not in self._loaded:
            self._loaded[key] = load()
        return self._loaded[key]
