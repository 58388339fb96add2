"""How far a training has come, saved after each epoch so that a killed one resumes."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np
import tensorflow as tf

from absa_tf.data.files import staged
from absa_tf.runs.stored import CHECKPOINT

_BEST = "best/"


@dataclass
class Progress:
    history: list[dict[str, Any]] = field(default_factory=list)
    """For each finished epoch: `epoch`, `steps` so far, `loss`, `dev_score` and its parts."""
    best_weights: dict[str, np.ndarray] = field(default_factory=dict)

    @property
    def steps(self) -> int:
        return self.history[-1]["steps"] if self.history else 0

    def save(self, folder: Path, state: Mapping[str, tf.Variable]) -> None:
        arrays: dict[str, Any] = {name: variable.numpy() for name, variable in state.items()}
        arrays |= {_BEST + path: value for path, value in self.best_weights.items()}
        with staged(folder / CHECKPOINT) as draft:
            np.savez(draft, history=json.dumps(self.history), **arrays)

    @classmethod
    def restore(cls, folder: Path, state: Mapping[str, tf.Variable]) -> Self:
        """Fill `state` from the checkpoint in `folder`, if there is one."""
        if not (folder / CHECKPOINT).exists():
            return cls()
        with np.load(folder / CHECKPOINT) as saved:
            for name, variable in state.items():
                variable.assign(saved[name])
            best = {
                name.removeprefix(_BEST): saved[name] for name in saved if name.startswith(_BEST)
            }
            return cls(json.loads(str(saved["history"])), best)
