"""What is slow to make from a run, kept between processes: SavedModels and soft targets."""

import atexit
import contextlib
import hashlib
import logging
import os
import re
import shutil
import tempfile
from collections.abc import Callable
from importlib import metadata
from pathlib import Path
from typing import Any, TypeVar

from absa_tf.data.files import WriteError, cache_folder, source_digest, staged
from absa_tf.errors import InputError

logger = logging.getLogger(__name__)

Value = TypeVar("Value")
KEPT_BYTES = 3 * 2**30
"""For each kind. Beyond this, the entries that were used longest ago are removed."""
_ENTRY = re.compile(r"[0-9a-f]{32}")


def cached(
    kind: str, key: Any, write: Callable[[Path], None], read: Callable[[Path], Value]
) -> Value:
    """`read(folder)`, once `write(folder)` has filled it, in this process or an earlier one.

    The folder is named by `key` and by the code that makes it, so a stale one is never found.
    """
    name = hashlib.sha256(repr((key, CODE_STAMP)).encode(errors="replace")).hexdigest()
    folder = cache_folder().absolute() / kind / name[:32]
    if os.access(folder, os.R_OK):
        with contextlib.suppress(OSError):  # A cache may be read-only.
            os.utime(folder)
        try:
            return read(folder)
        except (ImportError, InputError, MemoryError):
            raise
        except Exception:  # Each damaged file fails in its own reader's way.
            logger.warning("The cached copy %s is damaged, so it is made again.", folder)
            shutil.rmtree(folder, ignore_errors=True)
    if _code_stamp() != CODE_STAMP:  # Upgraded while running: the result may mix the two versions.
        return uncached(write, read)
    try:
        with staged(folder, private=True) as draft:
            draft.mkdir()
            write(draft)
    except WriteError as error:
        with contextlib.suppress(Exception):  # Another process may have been quicker.
            return read(folder)
        logger.warning("%s. Set ABSA_TF_CACHE to a writable folder to load faster.", error)
        return uncached(write, read)
    with contextlib.suppress(OSError):  # Another process may be doing the same.
        _remove_oldest(folder.parent)
    return read(folder)


def uncached(write: Callable[[Path], None], read: Callable[[Path], Value]) -> Value:
    """The same in a folder that lasts only as long as this process."""
    folder = Path(tempfile.mkdtemp(prefix="absa_tf-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    write(folder)
    return read(folder)


def _remove_oldest(kind: Path) -> None:
    own = [path for path in kind.iterdir() if _ENTRY.fullmatch(path.name)]
    total = 0
    for folder in sorted(own, key=lambda path: -path.stat().st_mtime_ns):
        if total > KEPT_BYTES:
            shutil.rmtree(folder)
        else:
            total += sum(file.stat().st_size for file in folder.rglob("*"))


def _code_stamp() -> str:
    # tensorflow-text pins TensorFlow's own version.
    return " ".join([source_digest(), *map(metadata.version, ("tensorflow-text", "keras"))])


CODE_STAMP = _code_stamp()
