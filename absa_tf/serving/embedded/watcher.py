"""Keeps the newest version that loads in service."""

import asyncio
import contextlib
import logging
from pathlib import Path
from typing import NamedTuple, TypeAlias

from absa_tf.errors import InputError
from absa_tf.inference.saved_model import SavedModel
from absa_tf.runtime import release_memory
from absa_tf.serving.embedded.batching import Batcher
from absa_tf.serving.versions import version_folders
from absa_tf.serving.warming import load_warm

logger = logging.getLogger(__name__)

POLL_SECONDS = 1.0
Listing: TypeAlias = set[tuple[Path, int, int]]


class Version(NamedTuple):
    number: int
    model: SavedModel
    files: Listing


class Failure(NamedTuple):
    files: Listing
    reason: str


class Watcher:
    """`current` is replaced only by a version that has loaded and warmed up."""

    current: Version

    def __init__(self, folder: Path, batcher: Batcher, int8: bool | None = None) -> None:
        self._folder, self._batcher, self._int8 = folder, batcher, int8
        self.failures: dict[int, Failure] = {}

    async def start(self) -> None:
        version = await self._load_newest(unless=None)
        if version is None:
            raise InputError(f"no version in {self._folder} loads; write one with `absa-tf export`")
        self.current = version

    async def watch(self) -> None:
        while True:
            await asyncio.sleep(POLL_SECONDS)
            with contextlib.suppress(OSError):  # A folder can vanish while it is being listed.
                await self._refresh()

    async def _refresh(self) -> None:
        version = await self._load_newest(unless=self.current)
        if version is None:
            return
        retired, self.current = self.current.model, version
        logger.info("now serving version %d", version.number)
        await self._batcher.finish(retired)
        retired.close()
        del retired
        release_memory()

    async def _load_newest(self, unless: Version | None) -> Version | None:
        folders = version_folders(self._folder)
        self.failures = {number: why for number, why in self.failures.items() if number in folders}
        for number, folder in folders.items():
            files = _listing(folder)
            # The same number may now hold another model.
            if unless and (number, files) == (unless.number, unless.files):
                break
            # A version that failed while it was being copied gets another try when it changes.
            if number in self.failures and self.failures[number].files == files:
                continue
            try:
                model = await asyncio.to_thread(load_warm, folder, self._int8)
            except Exception as error:
                reason = str(error).strip().partition("\n")[0] or type(error).__name__
                logger.warning("version %d does not load, so it is skipped: %s", number, reason)
                self.failures[number] = Failure(files, reason)
            else:
                self.failures.pop(number, None)
                if model.is_int8:
                    logger.info("version %d runs in int8", number)
                return Version(number, model, files)
        return None


def _listing(folder: Path) -> Listing:
    stats = {path: path.lstat() for path in folder.rglob("*")}
    return {(path, stat.st_size, stat.st_ctime_ns) for path, stat in stats.items()}
