"""Outputs that appear whole or not at all."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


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
