"""A run's files, held open so that they can be read after the folder is replaced or removed."""

import os
import tempfile
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from absa_tf.runs.run_folder import FILES

_BYTES_AT_ONCE = 2**26


class HeldRun:
    def __init__(self, folder: Path) -> None:
        self._folder = folder.resolve()
        self._files: dict[str, int] = {}
        weakref.finalize(self, _close, self._files)
        for name in FILES:
            if (folder / name).is_file():
                self._files[name] = os.open(folder / name, os.O_RDONLY)
        self.stamp = (str(self._folder), *map(_stamp, self._files.values()))
        """Changes when any of the files does."""

    def read(self, name: str, offset: int = 0, size: int | None = None) -> bytes:
        file = self._files[name]
        end = os.fstat(file).st_size if size is None else offset + size
        starts = range(offset, end, _BYTES_AT_ONCE)
        return b"".join(os.pread(file, min(_BYTES_AT_ONCE, end - at), at) for at in starts)

    @contextmanager
    def folder(self) -> Iterator[Path]:
        """The run's own folder while it is unchanged, or else a copy of what it held."""
        if HeldRun(self._folder).stamp == self.stamp:
            yield self._folder
            return
        with tempfile.TemporaryDirectory() as copy:
            for name in self._files:
                Path(copy, name).write_bytes(self.read(name))
            yield Path(copy)


def _stamp(file: int) -> tuple[Any, ...]:
    status = os.fstat(file)
    return status.st_size, status.st_mtime_ns


def _close(files: dict[str, int]) -> None:
    for file in files.values():
        os.close(file)
