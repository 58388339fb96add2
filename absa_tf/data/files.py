"""Outputs that appear whole or not at all, JSON files and the cache."""

import json
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from absa_tf.errors import InputError


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """Yield a path to write a file or folder at; it becomes `target` if the block succeeds."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=f".{target.name}.") as scratch:
        draft = Path(scratch, target.name)
        yield draft
        if draft.is_dir() and target.is_dir():
            # A rename cannot replace a folder, so the old one leaves with the scratch folder.
            shutil.move(target, Path(scratch, f"{target.name}.old"))
        draft.replace(target)


def cache_folder() -> Path:
    """Where downloads and extracts are kept: `ABSA_TF_CACHE`, or the user's cache folder."""
    default = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "absa_tf")
    return Path(os.environ.get("ABSA_TF_CACHE") or default)


def check_output(out: Path, extensions: Iterable[str], source: Path | None) -> None:
    """Refuse at the start an output that could not be written at the end."""
    if out.suffix.lower() not in extensions:
        raise InputError(f"{out}: the name must end with {' or '.join(extensions)}")
    if out.is_dir():
        raise InputError(f"{out} is a folder; give the name of a file")
    if source and source.exists() and out.exists() and out.samefile(source):
        raise InputError(f"{out} is the input; write to another file")


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except ValueError as error:
        raise InputError(f"{path} is damaged ({error}); copy or make it again") from None


def write_json(path: Path, content: Any) -> None:
    path.write_text(json.dumps(content, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
