"""What is slow to make from a run, kept between processes: graphs, int8 encoders, soft targets."""

import contextlib
import hashlib
import logging
import os
import re
import zipfile
from importlib import metadata
from typing import Any, TypeAlias

import tensorflow as tf

from absa_tf.data.files import cache_folder, source_digest, staged

logger = logging.getLogger(__name__)

Parts: TypeAlias = dict[str, bytes]
KEPT_ENTRIES = {"graphs": 64, "int8": 8, "soft-targets": 1_000}
_ENTRY = re.compile(r"[0-9a-f]{32}\.zip")


class Entry:
    """Named by `key` and by the code that would make it, so a stale one is never found."""

    def __init__(self, kind: str, *key: Any) -> None:
        name = hashlib.sha256(repr((key, _CODE)).encode(errors="replace")).hexdigest()
        self._path = cache_folder() / kind / f"{name[:32]}.zip"
        self._kept = KEPT_ENTRIES[kind]

    def exists(self) -> bool:
        return os.access(self._path, os.R_OK)

    def read(self) -> Parts | None:
        try:
            with zipfile.ZipFile(self._path) as archive:
                parts = {name: archive.read(name) for name in archive.namelist()}
                if archive.comment != _listing(parts):
                    return None
        except (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile):
            return None  # Absent or damaged: either way it is made again.
        with contextlib.suppress(OSError):  # A cache may be read-only.
            self._path.touch()
        return parts

    def write(self, parts: Parts) -> None:
        if _code_stamp() != _CODE:  # Upgraded while running: parts may come from either version.
            return
        try:
            with staged(self._path, private=True) as draft, zipfile.ZipFile(draft, "w") as archive:
                archive.comment = _listing(parts)
                for name, content in parts.items():
                    archive.writestr(name, content)
        except OSError as error:
            logger.warning("%s. Set ABSA_TF_CACHE to a writable folder to load faster.", error)
            return
        with contextlib.suppress(OSError):  # Another process may be doing the same.
            own = [path for path in self._path.parent.iterdir() if _ENTRY.fullmatch(path.name)]
            for unused in sorted(own, key=lambda path: path.stat().st_mtime_ns)[: -self._kept]:
                unused.unlink()


def _listing(parts: Parts) -> bytes:
    """A damaged zip directory can lose a member without an error."""
    return " ".join(parts).encode()


def _code_stamp() -> str:
    libraries = map(metadata.version, ("tensorflow-text", "keras"))
    return " ".join([source_digest(), tf.__version__, *libraries])


_CODE = _code_stamp()
