"""A model folder as TF Serving reads it: one SavedModel in each integer-named subfolder."""

from pathlib import Path

from absa_tf.errors import InputError
from absa_tf.runs.stored import GRAPH_FILE


def version_folders(model: Path) -> dict[int, Path]:
    """The versions by number, newest first."""
    found = {int(path.name): path for path in model.glob("*") if _is_number(path.name)}
    return dict(sorted(found.items(), reverse=True))


def check_model_folder(model: Path) -> None:
    """Refuse a path that versions cannot be in."""
    if model.exists() and not model.is_dir():
        raise InputError(f"{model} is a file; give a folder such as models/demo")
    if (model / GRAPH_FILE).exists():
        raise InputError(f"{model} is one version; give the folder of all versions, {model.parent}")


def _is_number(name: str) -> bool:
    return name.isascii() and name.isdigit()
