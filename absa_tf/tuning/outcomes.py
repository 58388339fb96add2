"""What each finished trial found: one file a trial, and the table of them all."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from statistics import fmean, stdev
from typing import Any

from absa_tf.bulk.spreadsheets import write_table
from absa_tf.config import Config, override
from absa_tf.data.files import read_json, staged, write_json
from absa_tf.runs.stored import OUTCOMES, TABLE
from absa_tf.tuning.plan import Plan


@dataclass(frozen=True)
class Outcome:
    number: int
    """From 0, which is the unchanged config."""
    settings: dict[str, Any]
    epoch_limit: int
    scores: list[float]
    """For each seed, the dev score of its best epoch. Empty if the trial failed."""
    epochs: list[int]
    """For each seed, how many it trained for."""
    error: str | None = None

    @property
    def score(self) -> float | None:
        return fmean(self.scores) if self.scores else None

    def config(self, plan: Plan) -> Config:
        return override(plan.config, self.settings)

    def describe(self) -> str:
        if self.score is None:
            return f"failed: {self.error}"
        return f"dev score {self.score:.2%} in {max(self.epochs)} epochs"

    def save(self, plan: Plan) -> None:
        with staged(plan.out / OUTCOMES / f"{self.number}.json") as draft:
            write_json(draft, asdict(self))


def read_outcomes(plan: Plan) -> list[Outcome]:
    files = (plan.out / OUTCOMES).glob("*.json")
    found = [Outcome(**read_json(one)) for one in files if one.stem.isdecimal()]
    return sorted(found, key=lambda outcome: outcome.number)


def best_outcome(outcomes: Sequence[Outcome]) -> Outcome | None:
    """Of equals, the earliest: a change must beat the unchanged config to replace it."""
    # Settings that diverged after a promotion cannot be trained to the end.
    failed = [outcome.settings for outcome in outcomes if outcome.error]
    sound = [outcome for outcome in outcomes if outcome.settings not in failed]
    return max(sound, key=lambda outcome: fmean(outcome.scores), default=None)


def write_trials(plan: Plan, outcomes: Sequence[Outcome]) -> None:
    header = ["trial", "dev_score", "seed_deviation", "epochs", *plan.space, "error"]
    rows = [
        [
            one.number,
            None if one.score is None else round(one.score, 5),
            round(stdev(one.scores), 5) if len(one.scores) > 1 else None,
            max(one.epochs, default=None),
            *(one.settings.get(key) for key in plan.space),
            one.error,
        ]
        for one in outcomes
    ]
    write_table(plan.out / TABLE, lambda: [header, *rows])
