"""Outputs that appear whole or not at all, JSON files and the cache."""

import json
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from absa_tf.errors import InputError


class WriteError(OSError):
    """A failed write. The message names the file."""


@contextmanager
def writing(target: Path | str, *failures: type[Exception]) -> Iterator[None]:
    """Name `target` if the block fails: a full disk names no file, and a draft the wrong one."""
    failures = (OSError, *failures)
    try:
        yield
    except (WriteError, BrokenPipeError):
        raise
    except failures as error:
        cause = getattr(error, "strerror", None) or error
        raise WriteError(f"could not write {target}: {cause}") from error


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """Yield a path to write a file at; it becomes `target` if the block succeeds."""
    with writing(target):
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=f".{target.name}.") as scratch:
            draft = Path(scratch, target.name)
            yield draft
            draft.replace(target)


def cache_folder() -> Path:
    """Where downloads and extracts are kept: `ABSA_TF_CACHE`, or the user's cache folder."""
    default = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "absa_tf")
    return Path(os.environ.get("ABSA_TF_CACHE") or default)


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except ValueError as error:
        raise InputError(f"{path} is damaged ({error}); copy or make it again") from None


def write_json(path: Path, content: Any) -> None:
    path.write_text(json.dumps(content, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
