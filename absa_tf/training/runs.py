"""From a config to a finished run folder."""

import shutil
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf

from absa_tf.config import Config, override
from absa_tf.data.corpora.corpus import Corpus, load_documents, load_examples
from absa_tf.data.files import write_json
from absa_tf.errors import InputError
from absa_tf.inference.languages import foreign_language
from absa_tf.runs import run_folder
from absa_tf.runs.identity import changed_parts, settled, training_identity
from absa_tf.runs.migration import Identity, config_to_resume
from absa_tf.runs.prerequisites import check_prerequisites, inherited_labels
from absa_tf.runs.saving import save_run
from absa_tf.runs.stored import CHECKPOINT, LOGS, TRAINING, stored_files
from absa_tf.runs.writing import check_free, remove, staged_folder, training_reads
from absa_tf.scoring import evaluate
from absa_tf.scoring.metrics import figures
from absa_tf.training.devices import Workers, default_strategy
from absa_tf.training.inputs import TrainingInputs
from absa_tf.training.loop import Fitted, fit_final

_LANGUAGE_SAMPLE = 5_000


def train(
    config: Config,
    out: str | Path,
    *,
    corpus: Corpus | None = None,
    overwrite: bool = False,
    strategy: tf.distribute.Strategy | None = None,
) -> dict[str, Any]:
    """Train an aspect model into the run folder `out`, and return its `metrics.json`.

    A training that was killed resumes. `corpus` stands in for the files that `config.data` names.
    """
    check_prerequisites(config)
    corpus = corpus or load_examples(config.data, known_labels=inherited_labels(config))
    return _run(config, Path(out), corpus, overwrite, strategy)


def pretrain(
    config: Config,
    out: str | Path,
    *,
    corpus: Corpus | None = None,
    overwrite: bool = False,
    strategy: tf.distribute.Strategy | None = None,
) -> dict[str, Any]:
    """As `train`, for ATN's document model."""
    check_prerequisites(config, is_teacher=True)
    return _run(config, Path(out), corpus or load_documents(config.data), overwrite, strategy)


def finish(
    fitted: Fitted, config: Config, inputs: TrainingInputs, logs: Path, out: Path, overwrite: bool
) -> dict[str, Any]:
    """Calibrate on dev, only then score the test set, and write the run."""
    metrics = _assess(fitted, config, inputs)
    with staged_folder(out, run_folder.MANIFEST, overwrite) as draft:
        save_run(draft, fitted.final.model, fitted.final.featurizer, config, metrics)
        if fitted.final.is_adapter:
            halved: dict = {path: np.float16(one) for path, one in fitted.final.trained.items()}
            np.savez_compressed(draft / run_folder.ADAPTER, **halved)
        if logs.is_dir():
            shutil.copytree(logs, draft / LOGS)
    return metrics


def _assess(fitted: Fitted, config: Config, inputs: TrainingInputs) -> dict[str, Any]:
    scorer, corpus = fitted.scorer, inputs.corpus
    metrics: dict[str, Any] = {"best_epoch": fitted.best["epoch"]}
    if not corpus.has_documents:
        temperatures = scorer.calibrate(corpus.dev)
        metrics |= temperatures
        if fitted.refitted:
            metrics |= fitted.refitted.calibrate_like(scorer, temperatures, corpus.train)
    metrics["dev"] = scorer.score(corpus.dev)
    if corpus.test:
        metrics["test"] = fitted.final.score(corpus.test)
    if parent := inputs.models.parent(config):
        split = "test" if corpus.test else "dev"
        metrics["before"] = {split: figures(evaluate(parent, getattr(corpus, split)).metrics)}
    if fitted.refitted:
        metrics["refitted"] = True
    trainable = sum(one.size for path, one in fitted.final.trained.items() if "." in path)
    return metrics | {
        "trainable_parameters": trainable,
        "data": corpus.counts(),
        "history": fitted.history,
    }


def _run(
    config: Config,
    out: Path,
    corpus: Corpus,
    overwrite: bool,
    strategy: tf.distribute.Strategy | None,
) -> dict[str, Any]:
    check_free(out, overwrite, training_reads(config))
    strategy = strategy or default_strategy()
    workers, inputs = Workers(strategy), TrainingInputs(corpus)
    folder = run_folder.unfinished_folder(out)
    if not overwrite:
        config = config_to_resume(config, folder / TRAINING)
    config = _with_languages_of(corpus, settled(config, corpus))
    identity = training_identity(config, corpus)
    inputs.models.start(config)  # A missing encoder or vector file must leave nothing behind.
    with workers.watched():
        is_started = _is_started(folder, identity, overwrite)
        if not workers.agree(identity):
            raise InputError("the workers' settings or data differ; give each the same command")
        if workers.is_chief and not is_started:
            with staged_folder(folder, TRAINING, overwrite=True) as draft:
                write_json(draft / TRAINING, identity)
        workers.wait()  # No worker may read a checkpoint that the chief is about to discard.
        fitted = fit_final(config, inputs, folder, strategy)
        if workers.is_chief:
            metrics = finish(fitted, config, inputs, folder / LOGS, out, overwrite)
            remove(stored_files(folder), folder)
        else:
            metrics = _assess(fitted, config, inputs)
        workers.wait()  # A worker that left early would look lost.
    return metrics


def _with_languages_of(corpus: Corpus, config: Config) -> Config:
    """Add the training data's languages, so that the model does not refuse them later."""
    if not (known := config.model.languages):
        return config
    sample = corpus.train[:: 1 + len(corpus.train) // _LANGUAGE_SAMPLE]
    found = Counter(foreign_language(one.text, known) for one in sample)
    taught = [code for code, count in found.items() if code and count > found.total() / 50]
    return override(config, {"model.languages": [*known, *sorted(taught)]})


def _is_started(folder: Path, identity: Identity, overwrite: bool) -> bool:
    """Whether `folder` is this training's. Refuses one that may not be replaced."""
    if (changed := changed_parts(folder / TRAINING, identity, strict=overwrite)) is not None:
        if not changed:
            return True
        if (folder / CHECKPOINT).exists() and not overwrite:
            parts = " and ".join(changed)
            raise InputError(
                f"{folder} holds an unfinished training that differs in its {parts}; "
                "resume it with what it began with, or add --overwrite to start again"
            )
    elif folder.exists():
        raise InputError(
            f"{folder} is in the way of the checkpoints; move it, or choose another --out"
        )
    return False
