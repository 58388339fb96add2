"""Running the trials that an oracle hands out."""

import gc
import logging
import time
from typing import Any

import keras
import tensorflow as tf

from absa_tf.config import Config, override
from absa_tf.runs.stored import checkpoint_files
from absa_tf.runs.writing import remove
from absa_tf.training.choosing import best_epoch
from absa_tf.training.inputs import TrainingInputs
from absa_tf.training.loop import Diverged, fit
from absa_tf.tuning.oracles import OBJECTIVE, epoch_limit, trial_settings
from absa_tf.tuning.outcomes import Outcome, best_outcome, read_outcomes, write_trials
from absa_tf.tuning.plan import Plan

logger = logging.getLogger(__name__)
POLL_SECONDS = 0.5


def run_trials(
    oracle: Any, name: str, plan: Plan, inputs: TrainingInputs, strategy: tf.distribute.Strategy
) -> None:
    """Work as `name` until the oracle, here or on a chief, has no more trials."""
    while (trial := oracle.create_trial(name)).status != "STOPPED":
        if trial.status == "IDLE":  # Hyperband, or a restarted chief, waits for other workers.
            time.sleep(POLL_SECONDS)
            continue
        number = int(trial.trial_id)
        # A kill can come after a trial is saved and before the oracle hears of it.
        outcome = next((one for one in read_outcomes(plan) if one.number == number), None)
        if outcome is None:
            settings = trial_settings(trial, plan)
            outcome = _run_trial(number, settings, epoch_limit(trial), plan, inputs, strategy)
            outcome.save(plan)
            logger.info("Trial %d: %s", number, outcome.describe())
            _release_models()
        # A failure counts as the worst score: Hyperband never promotes past a missing one.
        oracle.update_trial(trial.trial_id, {OBJECTIVE: outcome.score or 0.0})
        trial.status = "COMPLETED"
        oracle.end_trial(trial)
        outcomes = read_outcomes(plan)
        write_trials(plan, outcomes)
        drop_checkpoints(plan, outcomes)


def cause(error: Diverged) -> str:
    """The message without its advice, since the search chose the settings, not the user."""
    return str(error).partition(";")[0]


def seeded(config: Config, seeds: int) -> list[Config]:
    return [override(config, {"seed": (config.seed + index) % 2**31}) for index in range(seeds)]


def drop_checkpoints(plan: Plan, outcomes: list[Outcome], is_over: bool = False) -> None:
    """Keep only the best trial's, and those that Hyperband may still promote."""
    best = best_outcome(outcomes)
    for outcome in outcomes:
        config = outcome.config(plan)
        is_paused = outcome.epoch_limit < config.train.epochs and not is_over
        if not is_paused and not (best and best.settings == outcome.settings):
            for one in seeded(config, plan.seeds):
                remove(checkpoint_files(folder := plan.checkpoints(one)), folder)


def _run_trial(
    number: int,
    settings: dict[str, Any],
    limit: int | None,
    plan: Plan,
    inputs: TrainingInputs,
    strategy: tf.distribute.Strategy,
) -> Outcome:
    config = override(plan.config, settings)
    limit = limit or config.train.epochs
    named = " ".join(f"{key}={value}" for key, value in settings.items())
    logger.info("Trial %d, up to epoch %d: %s", number, limit, named)
    try:
        histories = [
            fit(one, inputs, plan.checkpoints(one), strategy, limit).history[:limit]
            for one in seeded(config, plan.seeds)
        ]
    except Diverged as error:
        return Outcome(number, settings, limit, [], [], cause(error))
    except tf.errors.ResourceExhaustedError:
        return Outcome(number, settings, limit, [], [], "out of memory")
    scores = [best_epoch(history, config.train)["dev_score"] for history in histories]
    return Outcome(number, settings, limit, scores, list(map(len, histories)))


def _release_models() -> None:
    keras.utils.clear_session(free_memory=False)
    gc.collect()  # Models and graphs hold reference cycles, so memory would grow with each trial.
