"""A whole search: its trials, then the best config and its run."""

import logging
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import tensorflow as tf

from absa_tf.config import Config, dump_config
from absa_tf.data.corpora.corpus import Corpus
from absa_tf.data.files import read_json, staged
from absa_tf.errors import InputError
from absa_tf.runs import run_folder
from absa_tf.runs.stored import BEST_CONFIG, BEST_RUN, LOGS, PLOT, TABLE
from absa_tf.training.inputs import TrainingInputs
from absa_tf.training.loop import Diverged, fit_final
from absa_tf.training.runs import finish
from absa_tf.tuning.cluster import cluster_name, joined, served
from absa_tf.tuning.oracles import make_oracle
from absa_tf.tuning.outcomes import Outcome, best_outcome, read_outcomes, write_trials
from absa_tf.tuning.plan import Plan
from absa_tf.tuning.plot import plot_trials
from absa_tf.tuning.trials import cause, drop_checkpoints, run_trials

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class SearchResult:
    outcomes: list[Outcome]
    best: Outcome
    metrics: dict[str, Any]
    """Of the best run."""


def search(
    plan: Plan, corpus: Corpus, strategy: tf.distribute.Strategy, overwrite: bool = False
) -> SearchResult | None:
    """Run or resume `plan`. A cluster's workers return nothing: its chief writes the result."""
    name = cluster_name()
    plan = plan.settled(corpus)
    inputs = TrainingInputs(replace(corpus, test=[]))
    inputs.models.start(plan.config)  # A missing encoder or vector file must leave nothing behind.
    if name and "chief" not in name:
        _work(name, plan, inputs, strategy)
        return None

    plan.claim(corpus, overwrite)
    oracle = make_oracle(plan)
    oracle.reload()
    if finished := len(read_outcomes(plan)):
        logger.info("Resuming after %d finished trials.", finished)
    if name:
        with served(oracle):
            return _conclude(plan, corpus, inputs, strategy)
    oracle.release(oracle.ongoing_trials)
    run_trials(oracle, "local", plan, inputs, strategy)
    return _conclude(plan, corpus, inputs, strategy)


def _work(name: str, plan: Plan, inputs: TrainingInputs, strategy: tf.distribute.Strategy) -> None:
    if len(read_outcomes(plan)) >= plan.trials and (plan.out / BEST_RUN).exists():
        logger.info("The search in %s is already over.", plan.out)
        return
    with joined(make_oracle(plan), name) as chief:  # It answers once it has claimed the folder.
        if not plan.is_started(inputs.corpus):
            raise InputError(f"{plan.out} is not the chief's --out; put it on a shared file system")
        run_trials(chief, name, plan, inputs, strategy)


def _conclude(
    plan: Plan, corpus: Corpus, inputs: TrainingInputs, strategy: tf.distribute.Strategy
) -> SearchResult:
    outcomes = read_outcomes(plan)
    if len(outcomes) < plan.trials:
        logger.warning("The space had no new settings left after %d trials.", len(outcomes))
    write_trials(plan, outcomes)
    best = best_outcome(outcomes)
    if best is None:
        raise InputError(f"every trial failed (see {plan.out / TABLE}); search lower rates")
    config, run = best.config(plan), plan.out / BEST_RUN
    if not _holds(run, config):
        folder = plan.checkpoints(config)
        try:
            # The trial's epochs come from its checkpoint, unless Hyperband left it paused.
            fitted = fit_final(config, inputs, folder, strategy)
        except Diverged as error:
            replace(best, scores=[], epochs=[], error=cause(error)).save(plan)
            return _conclude(plan, corpus, inputs, strategy)
        finish(fitted, config, inputs.with_corpus(corpus), folder / LOGS, run, overwrite=True)
    with staged(plan.out / BEST_CONFIG) as draft:
        draft.write_text(dump_config(config), encoding="utf-8")
    plot_trials(plan.space, outcomes, best, plan.out / PLOT)
    drop_checkpoints(plan, outcomes, is_over=True)
    return SearchResult(outcomes, best, read_json(run / run_folder.METRICS))


def _holds(run: Path, config: Config) -> bool:
    try:
        return run_folder.run_config(run_folder.check_run(run)) == config
    except InputError:
        return False
