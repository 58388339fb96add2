"""The results file: a JSON line for each finished run."""

import json
from pathlib import Path
from typing import Any

from experiments.plan import Run

Row = dict[str, Any]


class Results:
    """A row counts only while its experiment's file still resolves to the row's settings."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def rows(self) -> list[Row]:
        lines = self._path.read_bytes().splitlines() if self._path.exists() else []
        return [json.loads(line) for line in lines]

    def find(self, run: Run) -> Row | None:
        wanted = (run.name, run.seed, run.settings)
        matches = (
            row for row in self.rows() if (row["experiment"], row["seed"], row["config"]) == wanted
        )
        return next(matches, None)

    def append(self, run: Run, measured: Row) -> None:
        row = {"experiment": run.name, "seed": run.seed, **measured, "config": run.settings}
        # One unbuffered write, so that the lines of two commands never mix.
        with self._path.open("ab", buffering=0) as file:
            file.write(json.dumps(row, separators=(",", ":")).encode() + b"\n")
