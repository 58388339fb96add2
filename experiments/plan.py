"""Which runs there are: every experiment in `configs/`, with its group's seeds."""

from dataclasses import dataclass
from fnmatch import fnmatch
from functools import cached_property
from pathlib import Path
from typing import Any

from absa_tf.config import Config, chosen_settings, load_config, override
from absa_tf.errors import InputError
from experiments.grids import read_group, resolve

SEEDS = {
    "teachers": 1,
    "folds": 3,
    "tables": 3,
    "protocol": 3,
    "plain": 5,
    "analyses": 2,
    "small": 3,
    "base": 1,
    "cold-small": 3,
    "heads": 2,
    "cold-base": 1,
    "triplets": 1,
    "stages": 1,
    "distilled": 3,
}
"""By group, in the order of running."""
_RUNS = "runs/"


@dataclass(frozen=True)
class Run:
    configs: Path
    name: str
    """`GROUP/NAME`: an entry of `GROUP.yaml` in `configs`."""
    seed: int = 0

    @property
    def group(self) -> str:
        return self.name.partition("/")[0]

    @property
    def sees_test(self) -> bool:
        """Folds choose settings and first stages feed other runs, so neither sees a test set."""
        return self.group not in ("folds", "stages")

    @property
    def is_distilled(self) -> bool:
        """Whether its teacher is an aspect model, which labels the training texts."""
        return "teacher" in self.needs and self.needs["teacher"].group != "teachers"

    @property
    def is_warm(self) -> bool:
        """Whether it, or a run that it learns from, starts from a ready-made model."""
        return self.config.data.warm_start or any(one.is_warm for one in self.needs.values())

    @cached_property
    def config(self) -> Config:
        added = {"seed": self.seed}
        if self.group == "stages":
            # Its dev set is all that it is scored on.
            added |= {"train.refit": False, "train.refit_epochs": 0}
        source, settings = resolve(self.configs, self.name)
        config = load_config(source, settings | added)
        # What a row measures must not depend on how its data is read, so `auto` is off here.
        auto = [name for name, value in config.model if value == "auto"]
        return override(config, {f"model.{name}": False for name in auto})

    @cached_property
    def needs(self) -> dict[str, "Run"]:
        """By setting. A teacher or first stage called `runs/NAME` is seed 0 of experiment NAME."""
        data = self.config.data
        return {
            key: Run(self.configs, path.removeprefix(_RUNS))
            for key, path in {"teacher": data.teacher, "init": data.init}.items()
            if path
        }

    @cached_property
    def settings(self) -> dict[str, Any]:
        """All that decides the result but the seed, where it differs from the schema's defaults."""
        settings = chosen_settings(self.config)
        settings.pop("seed", None)
        for key, needed in self.needs.items():
            settings["data"][key] = needed.settings
        return settings

    def folder(self, runs: Path) -> Path:
        return runs / (f"{self.name}-seed-{self.seed}" if self.seed else self.name)


def planned_runs(configs: Path, patterns: list[str] | None = None) -> list[Run]:
    """Group by group and seed by seed, so that a part of the work covers every experiment."""
    files = sorted(configs.glob("*.yaml"))
    if strays := [file for file in files if file.stem not in SEEDS]:
        raise InputError(f"{strays[0]} is none of the groups {', '.join(SEEDS)}; add it to SEEDS")
    names = sorted(name for file in files for name in read_group(file))
    for pattern in patterns or []:
        if not any(fnmatch(name, pattern) for name in names):
            raise InputError(f"no experiment matches {pattern!r}; try a pattern such as 'tables/*'")
    return [
        Run(configs, name, seed)
        for group, seeds in SEEDS.items()
        for seed in range(seeds)
        for name in names
        if name.startswith(f"{group}/") and any(fnmatch(name, one) for one in patterns or ["*"])
    ]
