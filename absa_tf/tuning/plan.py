"""What a search is asked to do, and the folder that belongs to it."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

from absa_tf.config import Config, chosen_settings
from absa_tf.data.corpus import Corpus
from absa_tf.data.files import staged, write_json
from absa_tf.errors import InputError
from absa_tf.runs.identity import Identity, changed_parts, training_identity
from absa_tf.tuning.space import Space, size

ALGORITHMS = ("hyperband", "bayesian", "random")
IDENTITY = "search.json"
ORACLE = "oracle.json"
OUTCOMES = "trials"
CHECKPOINTS = "checkpoints"
TABLE = "trials.csv"
PLOT = "trials.png"
BEST_CONFIG = "best.yaml"
BEST_RUN = "best"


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

    def checkpoints(self, config: Config) -> Path:
        """Named by the settings, so a trial that Hyperband promotes finds its earlier epochs."""
        settings = json.dumps(chosen_settings(config), sort_keys=True)
        digest = hashlib.sha256(settings.encode()).hexdigest()
        return self.out / CHECKPOINTS / digest[:12]

    def is_started(self, corpus: Corpus, overwrite: bool = False) -> bool:
        """Whether `out` holds this search. Refuses a folder that holds something else."""
        if not self.out.exists() or (self.out.is_dir() and not any(self.out.iterdir())):
            return False
        changed = changed_parts(self.out / IDENTITY, self._identity(corpus))
        if changed is None:
            raise InputError(f"{self.out} exists and is not a search; choose another --out")
        if changed and not overwrite:
            parts = " and ".join(changed).replace("runs", "teacher or --init run")
            raise InputError(
                f"{self.out} holds a search that differs in its {parts}; repeat "
                "its command to resume it, choose another --out, or add --overwrite"
            )
        return not changed

    def claim(self, corpus: Corpus, overwrite: bool) -> None:
        if not self.is_started(corpus, overwrite):
            with staged(self.out) as draft:
                draft.mkdir()
                write_json(draft / IDENTITY, self._identity(corpus))

    def _identity(self, corpus: Corpus) -> Identity:
        teachers = self.space["data.teacher"].choices if "data.teacher" in self.space else None
        # Without `trials`, so that a search can be extended.
        return training_identity(self.config, corpus, teachers or ()) | {
            "space": {key: one.model_dump(mode="json") for key, one in self.space.items()},
            "algorithm": self.algorithm,
            "seeds": self.seeds,
        }


def default_algorithm(space: Space) -> str:
    """Hyperband, unless it cannot run or would run out of new settings before it promotes any."""
    return "random" if size(space) <= 30 or "train.epochs" in space else "hyperband"
