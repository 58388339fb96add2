"""A model folder as TF Serving reads it: one SavedModel in each integer-named subfolder."""

import contextlib
from pathlib import Path

from absa_tf.data.files import staged
from absa_tf.errors import InputError
from absa_tf.runs.stored import GRAPH_FILE

IDENTITY = "identity"
"""The signature that tells one export from every other."""
_LAST_NUMBER_FILE = ".last-version"


def version_folders(model: Path) -> dict[int, Path]:
    """The versions by number, newest first."""
    found = {int(path.name): path for path in model.glob("*") if _is_number(path.name)}
    return dict(sorted(found.items(), reverse=True))


def publish(draft: Path, model: Path) -> Path:
    """Rename `draft` to a new version. A server would not load a number that it has, again."""
    while True:
        number = max([_last_number(model), *version_folders(model)]) + 1
        version = model / str(number)
        try:
            draft.rename(version)
        except OSError:
            if version.exists():  # Another export has just taken this number.
                continue
            raise
        with staged(model / _LAST_NUMBER_FILE) as note:
            note.write_text(f"{number}\n")
        return version


def _last_number(model: Path) -> int:
    with contextlib.suppress(OSError, ValueError):
        return int((model / _LAST_NUMBER_FILE).read_text())
    return 0


def check_model_folder(model: Path) -> None:
    """Refuse a path that versions cannot be in."""
    if model.exists() and not model.is_dir():
        raise InputError(f"{model} is a file; give a folder such as models/demo")
    if (model / GRAPH_FILE).exists():
        raise InputError(f"{model} is one version; give the folder of all versions, {model.parent}")


def _is_number(name: str) -> bool:
    return name.isascii() and name.isdigit()
