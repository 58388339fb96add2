"""KerasTuner's oracles, which choose each trial's settings, made safe to kill."""

import json
from collections.abc import Iterable
from typing import Any

import keras_tuner
from keras_tuner.engine.trial import Trial
from keras_tuner.src.engine import hyperparameters
from keras_tuner.src.engine.conditions import Parent
from threadpoolctl import threadpool_limits

from absa_tf.data.files import read_json, staged
from absa_tf.runs.stored import ORACLE
from absa_tf.tuning.plan import Plan
from absa_tf.tuning.space import Dimension, active, setting

OBJECTIVE = "dev_score"


class _Oracle(keras_tuner.Oracle):
    """Starts with the unchanged config, and keeps all of its state in one file.

    KerasTuner writes several files in place, which a kill can leave cut or in disagreement.
    """

    def __init__(self, plan: Plan, **options: Any) -> None:
        space = keras_tuner.HyperParameters()
        space.merge([_hyperparameter(key, one) for key, one in plan.space.items()])
        super().__init__(
            objective=keras_tuner.Objective(OBJECTIVE, "max"),
            hyperparameters=space,
            seed=plan.config.seed * 10_000 % 2**31 + 1,  # KerasTuner takes 0 as no seed.
            **options,
        )
        self.plan, self.max_trials, self.verbose = plan, plan.trials, 0

    def populate_space(self, trial_id: str) -> dict[str, Any]:
        if self.trials:
            return super().populate_space(trial_id)
        space = self.plan.space
        values = {
            key: json.dumps(value) if space[key].choices else value
            for key, value in _unchanged(self.plan).items()
            if space[key].choices or value is not None  # A chief could not send a bare None.
        }
        return {"status": "RUNNING", "values": values}

    def save(self) -> None:
        trials = [trial.get_state() for trial in self.trials.values()]
        with staged(self.plan.out / ORACLE) as draft:
            draft.write_text(json.dumps({"trials": trials, "oracle": self.get_state()}))

    def reload(self) -> None:
        if not (self.plan.out / ORACLE).exists():
            return
        saved = read_json(self.plan.out / ORACLE)
        self.trials = {state["trial_id"]: Trial.from_state(state) for state in saved["trials"]}
        self.set_state(saved["oracle"])
        # KerasTuner saves a trial's end before it takes the trial from its worker.
        running = [one for one in self.trials.values() if one.status == "RUNNING"]
        held = {worker: one for worker, one in self.ongoing_trials.items() if one in running}
        self.ongoing_trials: dict[str, Trial] = held
        self._retry_queue = [one.trial_id for one in running if one not in held.values()]

    def release(self, workers: Iterable[str]) -> None:
        """Give the unfinished trials of `workers` to whoever asks next."""
        for worker in sorted(self.ongoing_trials.keys() & workers):
            self._retry_queue.append(self.ongoing_trials.pop(worker).trial_id)

    def _save_trial(self, trial: Trial) -> None:
        """Nothing to do: `save` writes the trials into the one state file."""


class _Random(_Oracle, keras_tuner.oracles.RandomSearchOracle):
    pass


class _Hyperband(_Oracle, keras_tuner.oracles.HyperbandOracle):
    def __init__(self, plan: Plan) -> None:
        # No limit on Hyperband's passes: the number of trials ends the search.
        super().__init__(plan, max_epochs=plan.config.train.epochs, hyperband_iterations=None)


class _Bayesian(_Oracle, keras_tuner.oracles.BayesianOptimizationOracle):
    def __init__(self, plan: Plan) -> None:
        # KerasTuner starts with three random trials per dimension, which can use up a small search.
        random_trials = max(3, min(3 * len(plan.space), plan.trials // 2))
        super().__init__(plan, num_initial_points=random_trials)

    def populate_space(self, trial_id: str) -> dict[str, Any]:
        with threadpool_limits(1):  # On such small matrices, threads only wait for one another.
            proposal = super().populate_space(trial_id)
        if proposal["values"] and self._duplicate(proposal["values"]):
            return self._random_populate_space()
        return proposal

    def _vectorize_trials(self) -> Any:
        everything = self.trials
        if not all(self.plan.space[key].holds(one) for key, one in _unchanged(self.plan).items()):
            self.trials = {name: one for name, one in everything.items() if int(name)}
        try:
            return super()._vectorize_trials()
        finally:
            self.trials = everything


def make_oracle(plan: Plan) -> keras_tuner.Oracle:
    return {"hyperband": _Hyperband, "bayesian": _Bayesian, "random": _Random}[plan.algorithm](plan)


def trial_settings(trial: Trial, plan: Plan) -> dict[str, Any]:
    if int(trial.trial_id) == 0:
        return _unchanged(plan)
    values = trial.hyperparameters.values
    return {key: _decode(values[key], one) for key, one in plan.space.items() if key in values}


def epoch_limit(trial: Trial) -> int | None:
    return trial.hyperparameters.values.get("tuner/epochs")


def _unchanged(plan: Plan) -> dict[str, Any]:
    return active(plan.space, {key: setting(plan.config, key) for key in plan.space})


def _hyperparameter(key: str, dimension: Dimension) -> Any:
    # Choices travel as JSON, because KerasTuner takes no null, list or mixture of types.
    conditions = [Parent(name, list(map(json.dumps, ok))) for name, ok in dimension.when.items()]
    if dimension.choices:
        choices = list(map(json.dumps, dimension.choices))
        return hyperparameters.Choice(key, choices, conditions=conditions)
    kind = hyperparameters.Int if dimension.is_whole else hyperparameters.Float
    sampling = "log" if dimension.log else "linear"
    return kind(key, dimension.min, dimension.max, sampling=sampling, conditions=conditions)


def _decode(value: Any, dimension: Dimension) -> Any:
    if dimension.choices:
        return json.loads(value)
    rounded = value if dimension.is_whole else float(f"{value:.3g}")
    return sorted([dimension.min, rounded, dimension.max])[1]  # type: ignore[type-var]
