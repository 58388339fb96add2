"""What a search is asked to do, and the folder that belongs to it."""

import hashlib
import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from absa_tf.config import Config, chosen_settings
from absa_tf.data.corpora.corpus import Corpus
from absa_tf.data.files import write_json
from absa_tf.errors import InputError
from absa_tf.runs.identity import changed_parts, settled, training_identity
from absa_tf.runs.migration import Identity
from absa_tf.runs.stored import CHECKPOINTS, SEARCH
from absa_tf.runs.writing import staged_folder
from absa_tf.tuning.space import Space, size

ALGORITHMS = ("hyperband", "bayesian", "random")


@dataclass(frozen=True)
class Plan:
    config: Config
    """The first trial, which the others vary. No trial outlasts its `train.epochs`."""
    space: Space
    out: Path
    algorithm: str
    trials: int
    seeds: int = 1

    def __post_init__(self) -> None:
        if self.algorithm == "hyperband" and "train.epochs" in self.space:
            raise InputError(
                "train.epochs cannot be searched by Hyperband, which hands out the epochs; remove "
                "it from the space, or use --algorithm bayesian"
            )

    @property
    def teachers(self) -> list[str]:
        return (self.space["data.teacher"].choices or []) if "data.teacher" in self.space else []

    def settled(self, corpus: Corpus) -> Self:
        return replace(self, config=settled(self.config, corpus))

    def checkpoints(self, config: Config) -> Path:
        """Named by the settings, so a trial that Hyperband promotes finds its earlier epochs."""
        settings = json.dumps(chosen_settings(config), sort_keys=True)
        digest = hashlib.sha256(settings.encode()).hexdigest()
        return self.out / CHECKPOINTS / digest[:12]

    def is_started(self, corpus: Corpus, overwrite: bool = False) -> bool:
        """Whether `out` holds this search. Refuses a folder that holds something else."""
        if not self.out.exists() or (self.out.is_dir() and not any(self.out.iterdir())):
            return False
        changed = changed_parts(self.out / SEARCH, self._identity(corpus), strict=overwrite)
        if changed is None:
            raise InputError(f"{self.out} exists and is not a search; choose another --out")
        if changed and not overwrite:
            parts = " and ".join(changed)
            raise InputError(
                f"{self.out} holds a search that differs in its {parts}; resume "
                "it with what it began with, choose another --out, or add --overwrite"
            )
        return not changed

    def claim(self, corpus: Corpus, overwrite: bool) -> None:
        if not self.is_started(corpus, overwrite):
            with staged_folder(self.out, SEARCH, overwrite) as draft:
                write_json(draft / SEARCH, self._identity(corpus))

    def _identity(self, corpus: Corpus) -> Identity:
        # Without `trials`, so that a search can be extended.
        return training_identity(self.config, corpus, self.teachers) | {
            "space": {key: one.model_dump(mode="json") for key, one in self.space.items()},
            "algorithm": self.algorithm,
            "seeds": self.seeds,
        }


def default_algorithm(space: Space) -> str:
    """Hyperband, unless it cannot run or would run out of new settings before it promotes any."""
    return "random" if size(space) <= 30 or "train.epochs" in space else "hyperband"
