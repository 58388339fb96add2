"""Which files of a run, an unfinished training, a search or an export are absa_tf's own."""

import contextlib
from pathlib import Path
from typing import Any

from absa_tf.data.files import read_json
from absa_tf.errors import InputError
from absa_tf.runs import run_folder

TRAINING = "identity.json"
CHECKPOINT = "checkpoint.npz"
LOGS = "logs"
REFIT = "refit"

SEARCH = "search.json"
ORACLE = "oracle.json"
OUTCOMES = "trials"
CHECKPOINTS = "checkpoints"
TABLE = "trials.csv"
PLOT = "trials.png"
BEST_CONFIG = "best.yaml"
BEST_RUN = "best"

GRAPH_FILE = "saved_model.pb"

_EVENTS = f"{LOGS}/events.out.tfevents.*"


def stored_files(folder: Path) -> set[Path]:
    """Those that absa_tf keeps in `folder`, with the names that it would read if they appeared."""
    if run_folder.is_manifest(manifest := _marker(folder / run_folder.MANIFEST)):
        listed = {path.name for path in folder.iterdir() if path.name in manifest["files"]}
        return _find(folder, *run_folder.FILES, _EVENTS) | {folder / name for name in listed}
    if is_identity(_marker(folder / TRAINING)):
        return {folder / TRAINING} | checkpoint_files(folder)
    if is_identity(_marker(folder / SEARCH)):
        names = (SEARCH, ORACLE, TABLE, PLOT, BEST_CONFIG)
        return _find(folder, *names).union(
            (path for path in _find(folder, f"{OUTCOMES}/*.json") if path.stem.isdecimal()),
            stored_files(folder / BEST_RUN),
            *map(checkpoint_files, folder.glob(f"{CHECKPOINTS}/*")),
        )
    if (folder / GRAPH_FILE).is_file():
        return _find(folder, GRAPH_FILE, "fingerprint.pb", "variables/*", "assets.extra/*")
    return set()


def checkpoint_files(folder: Path) -> set[Path]:
    """What the training loop writes, with the drafts that a kill leaves."""
    names = (CHECKPOINT, f".{CHECKPOINT}.*/{CHECKPOINT}")
    return _find(folder, *names, *(f"{REFIT}/{name}" for name in names), _EVENTS)


def is_identity(content: Any) -> bool:
    return (
        isinstance(content, dict) and isinstance(content.get("config"), dict) and "data" in content
    )


def _find(folder: Path, *patterns: str) -> set[Path]:
    found = {
        path for one in patterns for path in (folder.glob(one) if "*" in one else [folder / one])
    }
    # A linked subfolder may hold other runs' files.
    return {path for path in found if path.parent.resolve().is_relative_to(folder.resolve())}


def _marker(path: Path) -> Any:
    with contextlib.suppress(OSError, InputError):
        return read_json(path)
