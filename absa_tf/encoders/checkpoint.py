"""A pretrained encoder's files, in a folder or fetched one by one, with a record of those read."""

import hashlib
import logging
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import huggingface_hub
from huggingface_hub import constants

from absa_tf.data.files import cache_folder, can_write_in, read_json
from absa_tf.errors import InputError

logger = logging.getLogger(__name__)
WEIGHTS = "model.safetensors"


class Checkpoint:
    """Asks for each file by name, as some mirrors serve no listing."""

    def __init__(
        self, name: str, revision: str | None = None, pinned: Mapping[str, str] | None = None
    ) -> None:
        self.name, self.revision, self._pinned = name, revision, pinned
        self.hashes: dict[str, str] = {}
        self.config = read_json(self.file("config.json"))

    def file(self, file: str) -> Path:
        if path := self.find(file, is_needed=True):
            return path
        raise InputError(f"{self.name} has no {file}; save the encoder in Hugging Face's format")

    def find(self, file: str, is_needed: bool = False) -> Path | None:
        pinned = self._pinned.get(file) if self._pinned else None
        if self._pinned and not pinned and not is_needed:
            return None
        folder = Path(self.name).expanduser()
        path = folder / file if folder.is_dir() else self._fetch(file, is_needed or bool(pinned))
        if path is None or not (pinned or path.is_file()):
            return None
        if not path.is_file():
            raise InputError(f"{path} is missing; copy the whole encoder again")
        with path.open("rb") as content:
            self.hashes[file] = hashlib.file_digest(content, "sha256").hexdigest()
        if self._pinned and self.hashes[file] != pinned:
            raise InputError(
                f"{path} is not the file that the model was made with (its SHA-256 should be "
                f"{pinned}); remove {path.resolve()} and fetch it again"
            )
        return path

    def json(self, file: str) -> dict[str, Any]:
        """Empty if there is no such file."""
        path = self.find(file)
        return read_json(path) if path else {}

    def _fetch(self, file: str, is_needed: bool) -> Path | None:
        repository, revision = self.name.removeprefix("hf://"), self.revision
        has_weights, cache = False, None
        try:
            cache = _hub_cache(repository, revision)
            has_weights = _has_weights(cache, repository, revision)
            if file == WEIGHTS and not has_weights:
                logger.info("Downloading the encoder %s.", repository)
            path = Path(
                huggingface_hub.hf_hub_download(
                    repository, file, revision=revision, cache_dir=cache
                )
            )
        except Exception as error:  # The hub's errors share no base class.
            answers = (getattr(one, "response", None) for one in (error, error.__cause__))
            is_absent = any(one is not None and one.status_code in (403, 404) for one in answers)
            # The weights are fetched last. If they are cached and this file is not, it is absent.
            if (is_absent and self.hashes and not self._pinned) or (has_weights and not is_needed):
                return None
            if cache and not revision and (commit := _newest_commit(cache, repository)):
                self.revision = commit
                return self._fetch(file, is_needed)
            if cache and not can_write_in(cache):
                raise InputError(
                    f"the encoder {self.name} cannot be downloaded into {cache}; "
                    "set HF_HOME or ABSA_TF_CACHE to a writable folder"
                ) from None
            wanted = " ".join([repository, *(self._pinned or ())])
            raise InputError(
                f"the encoder {self.name} is not a folder, and its {file} could not be downloaded "
                f"({str(error.__cause__ or error).strip().partition(chr(10))[0]}).\n"
                f"Offline, run `hf download {wanted} --revision {revision or 'main'}` on another "
                "machine, and copy its ~/.cache/huggingface/hub here. Training can also take a "
                "local copy, with --set model.transformer.name=FOLDER, or a model that needs no "
                "download: --model base-asc or --model iacapsnet"
            ) from None
        self.revision = path.parent.name  # The commit, so that every file is of one version.
        return path


def _hub_cache(repository: str, revision: str | None) -> Path:
    """Hugging Face's cache if it has the encoder or can take it, and otherwise ours."""
    usual = Path(constants.HF_HUB_CACHE)
    has_home = not str(usual).startswith("~")  # The hub would make a folder of that name.
    is_cached = _has_weights(usual, repository, revision or _newest_commit(usual, repository))
    return usual if is_cached or (has_home and can_write_in(usual)) else cache_folder() / "hub"


def _has_weights(cache: Path, repository: str, revision: str | None) -> bool:
    return os.access(cache, os.R_OK) and isinstance(
        huggingface_hub.try_to_load_from_cache(repository, WEIGHTS, cache, revision), str
    )


def _newest_commit(cache: Path, repository: str) -> str | None:
    """A cache that was filled by commit has no `refs/main` to say which one to read."""
    snapshots = cache / f"models--{repository.replace('/', '--')}" / "snapshots"
    found = snapshots.glob(f"*/{WEIGHTS}") if os.access(snapshots, os.R_OK) else ()
    newest = max(found, key=lambda path: path.lstat().st_mtime, default=None)
    return newest.parent.name if newest else None
