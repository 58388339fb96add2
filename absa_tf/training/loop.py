"""The training loop: epochs, dev scores, early stopping, refitting and resuming."""

import logging
import math
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf
from tqdm import tqdm

from absa_tf.config import Config, override
from absa_tf.data.files import writing
from absa_tf.errors import InputError
from absa_tf.runs.stored import LOGS, REFIT
from absa_tf.scoring.metrics import figures
from absa_tf.training.augmentation import add_clauses
from absa_tf.training.batches import bucket
from absa_tf.training.choosing import best_epoch, has_stalled
from absa_tf.training.devices import Workers
from absa_tf.training.inputs import TrainingInputs
from absa_tf.training.negation import is_english, negated_copies
from absa_tf.training.optimizer import rate_scale
from absa_tf.training.progress import Progress
from absa_tf.training.scorer import Scorer, monitored_score
from absa_tf.training.stepper import Stepper

logger = logging.getLogger(__name__)


class Diverged(InputError):
    """The loss or its gradient stopped being a number."""


@dataclass(frozen=True)
class Fitted:
    scorer: Scorer
    """Holds the model, with the weights of the best epoch."""
    history: list[dict[str, Any]]
    best: dict[str, Any]
    refitted: Scorer | None = None
    """With `train.refit`, the model that has also learned from the dev set."""

    @property
    def final(self) -> Scorer:
        return self.refitted or self.scorer


def fit(
    config: Config,
    inputs: TrainingInputs,
    folder: Path,
    strategy: tf.distribute.Strategy,
    stop_after: int | None = None,
) -> Fitted:
    """Train, keeping a checkpoint and TensorBoard logs in `folder` and resuming from them.

    `stop_after` pauses after that epoch; the schedule still spans `config.train.epochs`. Of
    several workers, all read `folder` and only the chief writes it.
    """
    stepper, scorer, progress = _resume(config, inputs, folder, strategy)
    workers = Workers(strategy)
    last_epoch = min(stop_after or config.train.epochs, config.train.epochs)

    while len(progress.history) < last_epoch and not has_stalled(progress.history, config.train):
        record = train_epoch(stepper, config, inputs, progress)
        weights = stepper.results()
        scorer.adopt(weights)
        dev = scorer.score(inputs.corpus.dev)
        record["dev_score"] = workers.from_chief(monitored_score(dev, config.train.monitor))
        record |= {f"dev_{name}": value for name, value in figures(dev).items()}
        if config.train.track_test and inputs.corpus.test:
            test = scorer.score(inputs.corpus.test)
            record |= {f"test_{name}": value for name, value in figures(test).items()}
        progress.history.append(record)
        if best_epoch(progress.history, config.train) is record:
            progress.best_weights = weights
        if workers.is_chief:
            progress.save(folder, stepper.state())
            with writing(folder / LOGS, tf.errors.OpError):
                _write_summaries(record, folder / LOGS)
        scores = ", ".join(f"{name} {value:.1%}" for name, value in figures(dev).items())
        logger.info("epoch %d: loss %.3f; dev %s", record["epoch"], record["loss"], scores)

    scorer.adopt(progress.best_weights)
    return Fitted(scorer, progress.history, best_epoch(progress.history, config.train))


def fit_final(
    config: Config, inputs: TrainingInputs, folder: Path, strategy: tf.distribute.Strategy
) -> Fitted:
    """`fit`; then, if `config` asks, train on train plus dev: anew, or on from what it chose."""
    fitted = fit(config, inputs, folder, strategy)
    if not config.train.refit:
        return fitted
    corpus, folder, workers = inputs.corpus, folder / REFIT, Workers(strategy)
    more = config.train.refit_epochs
    both = replace(corpus, train=corpus.train + corpus.dev, dev=[])
    whole = inputs.with_corpus(both, same_start=bool(more))
    if more:
        config = override(config, {"train.epochs": more})
    stepper, scorer, progress = _resume(config, whole, folder, strategy)
    if more and not progress.history:
        for path, weight in stepper.optimizer.weights.items():
            weight.assign(fitted.scorer.trained[path])
    while len(progress.history) < (more or fitted.best["epoch"]):
        record = train_epoch(stepper, config, whole, progress)
        progress.history.append(record)
        if workers.is_chief:
            progress.save(folder, stepper.state())
        logger.info("refit on train plus dev, epoch %d: loss %.3f", record["epoch"], record["loss"])
    scorer.adopt(stepper.results())
    return replace(fitted, refitted=scorer)


def train_epoch(
    stepper: Stepper, config: Config, inputs: TrainingInputs, progress: Progress
) -> dict[str, Any]:
    """Run the epoch that follows `progress`, and return the start of its history entry."""
    done, options = len(progress.history), config.train
    generator = np.random.default_rng([config.seed, done])
    passages = inputs.passages(config, noise=generator)
    if options.negate and is_english(passages):
        labels, informal = inputs.corpus.labels, inputs.models.start(config).featurizer.informal
        copies = negated_copies(passages, labels, options.negate, generator, informal)
        passages = passages + copies
    if options.augment:
        passages = add_clauses(passages, options.augment, generator, options.contrast)
    if options.negate or options.augment:
        passages = inputs.guided(config, passages)
    batches = bucket(passages, options.batch_size, generator)
    shares = (done + (np.arange(len(batches)) + 0.5) / len(batches)) / options.epochs
    scales = [rate_scale(share, options) for share in shares.tolist()]
    steps = stepper.run(batches, generator, progress.steps + 1, scales)

    total = 0.0
    title = f"epoch {done + 1}/{options.epochs}"
    with tqdm(steps, title, len(batches), leave=False, unit="step", disable=None) as bar:
        for step, loss in enumerate(bar, 1):
            if not math.isfinite(loss):
                raise Diverged(
                    f"the loss became NaN or infinite at step {step} of epoch {done + 1}; lower "
                    "train.learning_rate (or train.encoder_learning_rate), or set train.clip_norm"
                )
            total += loss
            bar.set_postfix_str(f"loss {total / step:.3f}", refresh=False)
    return {"epoch": done + 1, "steps": progress.steps + len(batches), "loss": total / len(batches)}


def _resume(
    config: Config, inputs: TrainingInputs, folder: Path, strategy: tf.distribute.Strategy
) -> tuple[Stepper, Scorer, Progress]:
    start = inputs.models.start(config)
    stepper, scorer = Stepper(start, config, strategy), Scorer(start, config)
    for task in stepper.model.tasks:
        task.prepare(inputs.passages(config))
    progress = Progress.restore(folder, stepper.state())
    if not Workers(strategy).agree(progress.history):
        raise InputError(
            f"the workers disagree about the checkpoint in {folder}: this one has "
            f"{len(progress.history)} finished epochs. Put --out on a file system that they share, "
            "or copy the chief's folder to each"
        )
    if progress.history:
        logger.info("Resuming after epoch %d.", len(progress.history))
    return stepper, scorer, progress


def _write_summaries(record: dict[str, Any], folder: Path) -> None:
    writer = tf.summary.create_file_writer(str(folder))
    with writer.as_default(step=record["epoch"]):
        for name in record.keys() - {"epoch", "steps"}:
            tf.summary.scalar(name, record[name])
    writer.close()
