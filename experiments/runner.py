"""Trains the runs that have no result yet. Several commands can share the work."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from absa_tf.cli import start_tensorflow
from absa_tf.config import Config, override
from absa_tf.errors import InputError
from absa_tf.runs import run_folder
from experiments.corpora import corpus_for
from experiments.plan import Run
from experiments.results import Results

logger = logging.getLogger(f"absa_tf.{__name__}")


@dataclass(frozen=True)
class Runner:
    results: Results
    runs: Path
    documents: Path
    """The folder that the configs' training files are named from."""
    vectors: str | None = None
    """Stands in for the vectors that the configs name."""

    def run_all(self, runs: Iterable[Run]) -> None:
        for run in runs:
            try:
                with self._lock(run).acquire(timeout=0):
                    if not self.results.find(run):
                        self._finish(run)
            except Timeout:
                logger.info("%s, seed %d: another command has it", run.name, run.seed)

    def _finish(self, run: Run) -> None:
        """Leave the run's folder and its result, making whichever is missing."""
        for needed in run.needs.values():
            with self._lock(needed):
                self._finish(needed)
        config, folder = self._local_config(run), run.folder(self.runs)
        is_trained = folder.is_dir() and run_folder.run_config(folder) == config
        # A folder that is older than its teacher or first stage was made from another one.
        is_trained = is_trained and all(
            _trained_at(needed.folder(self.runs)) < _trained_at(folder)
            for needed in run.needs.values()
        )
        if is_trained and self.results.find(run):
            return

        logger.info("%s, seed %d", run.name, run.seed)
        start_tensorflow(for_training=True)
        corpus = corpus_for(run, config.data, self.runs)
        from absa_tf import training
        from experiments.measures import measure

        if not is_trained:
            train = training.pretrain if run.group == "teachers" else training.train
            train(config, folder, corpus=corpus, overwrite=True)
        if not self.results.find(run):
            self.results.append(run, measure(run, folder, corpus))

    def _local_config(self, run: Run) -> Config:
        data = run.config.data
        files = [self.documents / file for file in data.train]
        if missing := [file for file in files if not file.is_file()]:
            raise InputError(
                f"{run.name} needs {missing[0]}; put it there, or name its folder with --documents"
            )
        local: dict[str, str | None] = {
            key: str(needed.folder(self.runs)) for key, needed in run.needs.items()
        }
        if run.is_distilled:
            local["teacher"] = None
        vectors = data.vectors and (self.vectors or data.vectors)
        return override(
            run.config, {"data": local | {"train": list(map(str, files)), "vectors": vectors}}
        )

    def _lock(self, run: Run) -> FileLock:
        return FileLock(f"{run.folder(self.runs)}.lock")


def _trained_at(folder: Path) -> int:
    return (folder / run_folder.MODEL).stat().st_mtime_ns
