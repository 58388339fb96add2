"""The oracles and the trial loop, with a formula in place of training."""

import itertools
from dataclasses import replace
from types import SimpleNamespace

import pytest

from absa_tf.config import Config, dump_config, load_config, override
from absa_tf.data.files import read_json, write_json
from absa_tf.errors import InputError
from absa_tf.runs.stored import CHECKPOINT, CHECKPOINTS, SEARCH
from absa_tf.training.loop import Diverged
from absa_tf.tuning import search, trials
from absa_tf.tuning.oracles import make_oracle
from absa_tf.tuning.outcomes import best_outcome, read_outcomes
from absa_tf.tuning.plan import ALGORITHMS, Plan
from absa_tf.tuning.space import load_space

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:keras_tuner")

CORPUS = SimpleNamespace(fingerprint=lambda: "data")
# The preset's 16 types are not among the choices.
SPACE = """
model.dropout: {min: 0.1, max: 0.9}
model.capsules.types: [2, 4]
model.capsules.loss: [spread, cross_entropy]
model.capsules.margin: {min: 0.1, max: 0.9, log: true, when: {model.capsules.loss: spread}}
"""


class Killed(BaseException):
    pass


class Formula:
    """Stands in for `fit`, and resumes from its folder as that does."""

    def __init__(self):
        self.calls, self.epochs, self.diverges = [], 0, lambda config: False

    def __call__(self, config, inputs, folder, strategy, stop_after):
        self.calls.append((config, stop_after))
        if self.diverges(config):
            raise Diverged("the loss became NaN; lower the rate")
        folder.mkdir(parents=True, exist_ok=True)
        path = folder / CHECKPOINT
        before = read_json(path) if path.exists() else 0
        self.epochs += max(0, stop_after - before)
        write_json(path, max(before, stop_after))
        score = 0.8 - abs(config.model.dropout - 0.5) + config.seed / 100
        history = [
            {"epoch": done + 1, "dev_score": score + done / 1000} for done in range(stop_after)
        ]
        return SimpleNamespace(history=history)


@pytest.fixture
def formula(monkeypatch):
    monkeypatch.setattr(trials, "fit", fit := Formula())
    monkeypatch.setattr(trials, "_release_models", lambda: None)
    return fit


@pytest.fixture
def make_plan(tmp_path):
    numbers = itertools.count()

    def make(algorithm, count, space=SPACE, seeds=1):
        (tmp_path / "space.yaml").write_text(space)
        config = load_config("iacapsnet", {"train.epochs": 9})
        space = load_space(tmp_path / "space.yaml", config)
        return Plan(config, space, tmp_path / str(next(numbers)), algorithm, count, seeds)

    return make


def run(plan, oracle=None):
    oracle = oracle or make_oracle(plan)
    oracle.reload()
    trials.run_trials(oracle, "local", plan, None, None)
    return read_outcomes(plan)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_search_starts_unchanged_and_keeps_to_its_space(algorithm, make_plan, formula):
    plan = make_plan(algorithm, 6)
    outcomes = run(plan)
    assert [one.number for one in outcomes] == list(range(6))
    assert formula.calls[0] == (plan.config, 9)
    for settings in (one.settings for one in outcomes[1:]):
        assert all(plan.space[key].holds(value) for key, value in settings.items())
        is_spread = settings["model.capsules.loss"] == "spread"
        assert ("model.capsules.margin" in settings) == is_spread
    assert len({repr(one.settings) for one in outcomes}) == 6


def test_hyperband_promotes_the_best_from_where_they_paused(make_plan, formula):
    outcomes = run(make_plan("hyperband", 21))
    limits = [one.epoch_limit for one in outcomes]
    assert limits == [9, *[1] * 9, *[3] * 3, 9, *[3] * 5, 9, 9]
    assert outcomes[13].settings == best_outcome(outcomes[1:10]).settings
    assert formula.epochs == 57


def test_diverged_trials_are_recorded_and_block_no_promotion(make_plan, formula):
    formula.diverges = lambda config: config.model.capsules.types != 2
    plan = make_plan("hyperband", 14)
    outcomes = run(plan)
    assert outcomes[0].error == "the loss became NaN"
    assert sum(bool(one.error) for one in outcomes[1:10]) >= 3
    assert (outcomes[-1].epoch_limit, outcomes[-1].error) == (9, None)
    assert "the loss became NaN" in (plan.out / "trials.csv").read_text()


def fatal_the_second_time(method):
    calls = itertools.count(1)

    def call(*arguments):
        result = method(*arguments)
        if next(calls) == 2:
            raise Killed
        return result

    return call


@pytest.mark.parametrize("method", ["create_trial", "update_trial", "end_trial"])
def test_a_kill_at_any_point_repeats_and_changes_nothing(method, make_plan, formula):
    expected = run(make_plan("hyperband", 12))
    plan, formula.calls = make_plan("hyperband", 12), []
    while True:
        oracle = make_oracle(plan)
        setattr(oracle, method, fatal_the_second_time(getattr(oracle, method)))
        try:
            assert run(plan, oracle) == expected
            break
        except Killed:
            pass
    assert len(formula.calls) == 12


def test_seeds_are_averaged_and_beaten_checkpoints_dropped(make_plan, formula):
    plan = make_plan("random", 9, "model.dropout: [0.3, 0.5, 0.6]", seeds=2)
    outcomes = run(plan)
    assert len(outcomes) == 3, "the space has no more"
    best = best_outcome(outcomes)
    assert best.settings == {"model.dropout": 0.5}
    assert best.score == pytest.approx((0.808 + 0.818) / 2)
    kept = {plan.checkpoints(one) for one in trials.seeded(best.config(plan), 2)}
    assert set((plan.out / CHECKPOINTS).iterdir()) == kept


def test_a_paused_winner_that_later_diverges_gives_way(make_plan, formula, monkeypatch):
    plan = make_plan("hyperband", 10)
    winner = best_outcome(run(plan))
    assert winner.epoch_limit == 1

    def fit(config, *_):
        if config == winner.config(plan):
            raise Diverged("the loss became NaN")

    def finish(fitted, config, inputs, logs, out, overwrite):
        out.mkdir()
        (out / "metrics.json").write_text("{}")

    monkeypatch.setattr(search, "fit_final", fit)
    monkeypatch.setattr(search, "finish", finish)
    monkeypatch.setattr(search, "plot_trials", lambda *_: None)
    found = search._conclude(plan, None, SimpleNamespace(with_corpus=lambda _: None), None)
    assert found.outcomes[winner.number].error and found.best.number != winner.number
    assert (plan.out / "best.yaml").read_text() == dump_config(found.best.config(plan))


def test_a_search_from_before_a_setting_existed_resumes(make_plan):
    plan = make_plan("random", 2)
    plan.claim(CORPUS, overwrite=False)
    held = read_json(plan.out / SEARCH)
    del held["config"]["train"]["track_test"], held["runs"]
    write_json(plan.out / SEARCH, held)
    assert plan.is_started(CORPUS)
    # Stored searches have folders of such names, which a new setting must not change.
    assert plan.checkpoints(Config(seed=1)).name == "a4bbadc1c789"


@pytest.mark.parametrize("foreign", [[], {"query": "x"}])
def test_another_tools_search_is_never_overwritten(make_plan, foreign):
    plan = make_plan("random", 2)
    plan.out.mkdir()
    write_json(plan.out / SEARCH, foreign)
    with pytest.raises(InputError, match="is not a search"):
        plan.claim(CORPUS, overwrite=True)


def test_a_search_does_not_resume_with_a_retrained_teacher(make_plan, tmp_path):
    plan = make_plan("random", 2)
    plan = replace(plan, config=override(plan.config, {"data.teacher": str(tmp_path)}))
    (tmp_path / "model.keras").write_text("first")
    plan.claim(CORPUS, overwrite=False)
    (tmp_path / "model.keras").write_text("second")
    with pytest.raises(InputError, match="differs in its teacher"):
        plan.is_started(CORPUS)
