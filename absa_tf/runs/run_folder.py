"""The files of a run, and what can be read from them without TensorFlow."""

import hashlib
from pathlib import Path
from typing import Any, Literal

from absa_tf.config import Config, load_config
from absa_tf.data.files import read_json
from absa_tf.errors import InputError

FORMAT_VERSION = 1

MANIFEST = "run.json"
CONFIG = "config.yaml"
LABELS = "labels.json"
METRICS = "metrics.json"
MODEL = "model.keras"
ADAPTER = "adapter.npz"
VOCABULARY = "vocabulary.json"
TEACHER_VOCABULARY = "teacher_vocabulary.json"
TOKENIZER = "pieces.json"
FEATURIZER = "featurizer.json"
_OPTIONAL = (VOCABULARY, TEACHER_VOCABULARY, TOKENIZER, FEATURIZER, ADAPTER)
FILES = (MANIFEST, CONFIG, LABELS, METRICS, MODEL, *_OPTIONAL)

READY_MADE = ("reviews-small", "reviews-base", "reviews-multilingual", "reviews-fast")
"""Runs inside the package. Each has an adapter in place of `model.keras` and the tokenizer."""
READY_MADE_FOLDER = Path(__file__).with_name("ready_made")

Kind = Literal["aspects", "teacher"]
_WRONG_KIND = {
    "aspects": "is a document-level teacher: it only serves as `train --teacher`",
    "teacher": "is not a teacher: make one with `absa-tf pretrain --train DOCUMENTS --out RUN`",
}


def locate(run: str | Path) -> Path:
    """A ready-made model's folder for its name, unless a folder of that name exists."""
    is_ready_made = str(run) in READY_MADE and not Path(run).is_dir()
    return READY_MADE_FOLDER / run if is_ready_made else Path(run)


def check_run(folder: str | Path, kind: Kind = "aspects") -> Path:
    """`folder`, if it is a whole run of that kind in a format that this version reads."""
    folder = locate(folder)
    if not (folder / MANIFEST).is_file():
        if unfinished_folder(folder).is_dir():
            raise InputError(f"{folder} is not finished; repeat its train command to resume it")
        raise InputError(
            f"{folder} is not a run (no {MANIFEST}); give a folder that train wrote, or one of "
            + ", ".join(READY_MADE)
        )
    manifest = read_json(folder / MANIFEST)
    version = manifest.get("format_version") if isinstance(manifest, dict) else None
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise InputError(
            f"{folder} has format version {version}, and this absa_tf reads up "
            f"to {FORMAT_VERSION}; upgrade absa_tf"
        )
    if not is_manifest(manifest):
        raise InputError(f"{folder} is another tool's run; give a folder that train wrote")
    if manifest["kind"] != kind:
        raise InputError(f"{folder} {_WRONG_KIND[kind]}")
    if missing := [name for name in manifest["files"] if not (folder / name).is_file()]:
        raise InputError(f"{folder} lacks {', '.join(missing)}; copy the whole run folder")
    return folder


def is_manifest(content: Any) -> bool:
    """Whether a `run.json` is ours: other tools use that name too."""
    match content:
        case {"format_version": int(), "kind": "aspects" | "teacher", "files": list()}:
            return True
    return False


def unfinished_folder(folder: Path) -> Path:
    """Where a run's checkpoint and logs are until it is whole."""
    folder = folder.resolve()
    return folder.parent / f"{folder.name}.partial"


def run_config(folder: Path) -> Config:
    return load_config(locate(folder) / CONFIG)


def digest(folder: Path) -> str:
    """Text that changes when the run is trained again, and not when it is copied."""
    folder = locate(folder)
    is_merged = (folder / MODEL).exists()
    parts = [MODEL] if is_merged else [ADAPTER, CONFIG]
    return "".join(_sha256(folder / part) for part in parts)


def files_digest(folder: Path) -> str:
    """Text that changes when any file of the run does."""
    return " ".join(
        f"{name}:{_sha256(folder / name)}" for name in FILES if (folder / name).is_file()
    )


def _sha256(path: Path) -> str:
    with path.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()
