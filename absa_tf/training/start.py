"""The model that a training starts from: word vectors, a pretrained encoder or a trained run."""

import logging
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import keras
import numpy as np

from absa_tf.config import Config
from absa_tf.data.corpora.corpus import Corpus
from absa_tf.encoders.adapters import changes
from absa_tf.encoders.pretrained import load_pretrained, with_layers
from absa_tf.encoders.weights import assign_weights, named_weights, weight_values
from absa_tf.errors import InputError
from absa_tf.models import AspectModel, Teacher
from absa_tf.models.configured import Sizes
from absa_tf.runs.saving import continued_adapter, load_run
from absa_tf.text import Featurizer
from absa_tf.training.document_model import DocumentModelReader
from absa_tf.training.embeddings import Embeddings, make_embeddings

logger = logging.getLogger(__name__)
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
    """A continued run's low-rank adapter, to train further. It is subtracted from `weights`."""
    temperatures: dict[str, float] = field(default_factory=dict)
    """A continued run's temperatures, which are kept if dev is too small to fit new ones."""
    is_warm: bool = False
    """Whether `weights` are a ready-made model's."""

    def new_model(self, config: Config) -> Any:
        keras.utils.set_random_seed(config.seed)
        model = self.kind(config.model, self.labels, self.sizes)
        shapes = {path: tuple(weight.shape) for path, weight in named_weights(model).items()}
        fitting = {path: one for path, one in self.weights.items() if shapes.get(path) == one.shape}
        # A head whose shape has changed starts anew. An encoder would lose all that it learned.
        if any(
            path.startswith("encoder.") for path in self.weights.keys() & shapes - fitting.keys()
        ):
            raise InputError("--init cannot change the encoder's sizes; remove that --set")
        assign_weights(model, fitting)
        return model


def from_pretrained(config: Config, corpus: Corpus) -> Start:
    """A plain pretrained encoder, under new heads."""
    options = config.model.transformer
    tokenizer, sizes, weights = load_pretrained(options.name)
    if config.data.warm_start:
        logger.info("No ready-made model fits this encoder or its adapter, so it starts cold.")
    if options.frozen_layers >= sizes["num_layers"]:
        logger.warning("Every layer is frozen; to train them, lower frozen_layers.")
    placed = {f"encoder.transformer.{path}": value for path, value in weights.items()}
    return Start(AspectModel, corpus.labels, Featurizer(tokenizer=tokenizer), sizes, placed)


def from_vectors(config: Config, corpus: Corpus, earlier: Embeddings | None = None) -> Start:
    """A new BiLSTM, with word vectors for the corpus and for the words of `earlier`."""
    embeddings = make_embeddings([item.text for item in corpus.train], config, earlier)
    return Start(
        Teacher if corpus.has_documents else AspectModel,
        corpus.labels,
        Featurizer(embeddings.vocabulary),
        embeddings.sizes,
        {_TABLE if corpus.has_documents else f"encoder.{_TABLE}": embeddings.table},
    )


def from_run(run: str | Path, config: Config, corpus: Corpus) -> Start:
    """A trained run's weights, rearranged for the labels and words of `corpus`."""
    model, featurizer = load_run(run)
    # A path without a dot is a temperature. ATN's document model is added by `configured`.
    weights: dict[str, Any] = {
        path: value
        for path, value in weight_values(model).items()
        if "." in path and not path.startswith("teacher.")
    }
    if model.labels != corpus.labels:
        logger.info("The run's labels were %s; shared ones keep their weights.", model.labels)
        for path, axis in (each for task in model.tasks for each in task.label_axes().items()):
            earlier = dict(zip(model.labels, np.moveaxis(weights[path], axis, 0), strict=True))
            # A label that the run lacks starts from the mean of its labels' weights.
            average = np.mean(list(earlier.values()), axis=0)
            slices: list[Any] = [earlier.get(label, average) for label in corpus.labels]
            weights[path] = np.stack(slices, axis)
    own = named_weights(model).items()
    temperatures = {
        path: float(one.numpy()) for path, one in own if "." not in path and config.data.init
    }
    sizes = {key: size for key, size in model.sizes.items() if key != "teacher"}
    if featurizer.vocabulary is None:
        adapter = continued_adapter(config) if config.data.init else {}
        weights |= {path: weights[path] - one for path, one in changes(adapter).items()}
        labels = corpus.labels
        return Start(AspectModel, labels, featurizer, sizes, weights, adapter, temperatures)
    table = weights[f"encoder.{_TABLE}"]
    start = from_vectors(
        config, corpus, Embeddings(featurizer.vocabulary, table, sizes["fixed_embeddings"])
    )
    return replace(start, weights=weights | start.weights, temperatures=temperatures)


def from_ready_made(folder: Path, config: Config, corpus: Corpus) -> Start:
    logger.info("Starting from the run %s.", folder.name)
    return replace(from_run(folder, config, corpus), is_warm=True)


def configured(start: Start, config: Config, fused: DocumentModelReader | None) -> Start:
    """`start` with `config`'s depth and text options, and the document model of a fused head."""
    if config.model.encoder == "transformer":
        start = replace(start, sizes=with_layers(start.sizes, config.model.transformer.layers))
    featurizer = replace(
        start.featurizer,
        # Data sets with opinions often have spaces between all tokens, and users' text does not.
        respace=start.featurizer.respace or config.model.opinions is True,
        informal=start.featurizer.informal or config.model.informal,
        teacher_vocabulary=fused.featurizer.vocabulary if fused else None,
    )
    if not fused:
        return replace(start, featurizer=featurizer)
    return replace(
        start,
        featurizer=featurizer,
        sizes=start.sizes | {"teacher": fused.model.get_config()},
        weights=start.weights | weight_values(fused.model, "teacher."),
    )
