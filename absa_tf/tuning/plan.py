"""What a search is asked to do, and the folder that belongs to it."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from absa_tf import run_folder
from absa_tf.config import Config, chosen_settings
from absa_tf.corpus import Corpus
from absa_tf.errors import InputError
from absa_tf.files import staged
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
        if not (self.out / IDENTITY).is_file():
            raise InputError(f"{self.out} exists and is not a search; choose another --out")
        held = run_folder.read_identity(self.out / IDENTITY)
        changed = [name for name, part in self._identity(corpus).items() if held.get(name) != part]
        if changed and not overwrite:
            raise InputError(
                f"{self.out} holds a search that differs in its {' and '.join(changed)}; repeat "
                "its command to resume it, choose another --out, or add --overwrite"
            )
        return not changed

    def claim(self, corpus: Corpus, overwrite: bool) -> None:
        if not self.is_started(corpus, overwrite):
            with staged(self.out) as draft:
                draft.mkdir()
                run_folder.write_json(draft / IDENTITY, self._identity(corpus))

    def _identity(self, corpus: Corpus) -> dict[str, Any]:
        # Without `trials`, so that a search can be extended.
        return {
            "config": self.config.model_dump(mode="json"),
            "space": {key: one.model_dump(mode="json") for key, one in self.space.items()},
            "algorithm": self.algorithm,
            "seeds": self.seeds,
            "data": corpus.fingerprint(),
        }


def default_algorithm(space: Space) -> str:
    """Hyperband, unless it cannot run or would run out of new settings before it promotes any."""
    return "random" if size(space) <= 30 or "train.epochs" in space else "hyperband"
