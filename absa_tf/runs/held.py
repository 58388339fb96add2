"""A run's files, held open so that they can be read after the folder is replaced or removed."""

import hashlib
import logging
import os
import shutil
import tempfile
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from absa_tf.errors import InputError
from absa_tf.runs.run_folder import ADAPTER, FILES, MODEL

logger = logging.getLogger(__name__)
_BYTES_AT_ONCE = 2**26
_ZIP_END_BYTES = 2**16


class HeldRun:
    def __init__(self, folder: Path) -> None:
        self.path = folder.resolve()
        self._files: dict[str, int] = {}
        weakref.finalize(self, _close, self._files)
        for name in FILES:
            if (folder / name).is_file():
                self._files[name] = os.open(folder / name, os.O_RDONLY)
        self.stamp = self._stamp()
        """Changes when any of the files does, and not when the run is copied."""

    @property
    def is_intact(self) -> bool:
        """Holding a file does not keep another program from writing into it."""
        return self._stamp() == self.stamp

    def check(self) -> None:
        if not self.is_intact:
            raise InputError(f"{self.path} was overwritten after it was loaded; load it again")

    def read(self, name: str, offset: int = 0, size: int | None = None) -> bytes:
        file = self._files[name]
        end = os.fstat(file).st_size if size is None else offset + size
        starts = range(offset, end, _BYTES_AT_ONCE)
        return b"".join(os.pread(file, min(_BYTES_AT_ONCE, end - at), at) for at in starts)

    def contents(self) -> dict[str, bytes]:
        contents = {name: self.read(name) for name in self._files}
        self.check()
        return contents

    @contextmanager
    def folder(self) -> Iterator[Path]:
        """The run's own folder while it is unchanged, or else a copy of what it held."""
        if HeldRun(self.path).stamp == self.stamp:
            yield self.path
            return
        self.check()
        with tempfile.TemporaryDirectory() as copy:
            for name in self._files:
                Path(copy, name).write_bytes(self.read(name))
            yield Path(copy)

    def _stamp(self) -> list[tuple[str, str]]:
        return [(name, self._digest(name)) for name in self._files]

    def _digest(self, name: str) -> str:
        # A zip file ends with its members' checksums, so the weights need not be read.
        size = os.fstat(self._files[name]).st_size
        start = max(size - _ZIP_END_BYTES, 0) if name in (MODEL, ADAPTER) else 0
        return hashlib.sha256(self.read(name, start)).hexdigest()


def discard_merged(cached: Path) -> None:
    """Remove a damaged merged run from the cache, so that it is made again."""
    logger.warning("The cached copy %s is damaged, so it is made again.", cached)
    shutil.rmtree(cached, ignore_errors=True)


def _close(files: dict[str, int]) -> None:
    for file in files.values():
        os.close(file)
