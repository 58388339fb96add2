"""Pretrained word vectors, cut down to the words that a model needs."""

import hashlib
import logging
import zipfile
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from absa_tf.data.files import cache_folder, staged
from absa_tf.data.vectors.text_file import index_rows, read_rows, word_key
from absa_tf.data.words.terms import fold
from absa_tf.errors import InputError

logger = logging.getLogger(__name__)

_NAMED = {"glove.840B.300d": ("stanfordnlp/glove", "glove.840B.300d.zip")}
_CACHE_VERSION = 1


@dataclass(frozen=True, eq=False)
class WordVectors:
    """`matrix[i]`, of float32, is the vector of `words[i]`."""

    words: list[str]
    matrix: np.ndarray


def load_vectors(source: str | Path, words: Collection[str], common: int = 50_000) -> WordVectors:
    """The vectors of the file's first `common` distinct words, and of those `words` that it has.

    `source` is a GloVe, word2vec or fastText text file (plain, gz or zip), or "glove.840B.300d".
    Words come back folded, in the file's order. Of several casings, the lower-case row is used,
    or else the first. The file is scanned once; an index and the rows read so far are cached.
    """
    path = _locate(str(source))
    cache = _cache_for(path)
    index = _load(cache / "index.npz")
    if index is None:
        logger.info("indexing %s; later runs use the cache", path)
        index = index_rows(path)
        _save(cache / "index.npz", index)
    wanted = np.isin(index["keys"], np.array([word_key(fold(word)) for word in words], np.uint64))
    wanted[: max(common, 0)] = True
    return _extract(path, index["positions"][wanted], int(index["width"]), cache / "rows.npz")


def _extract(path: Path, positions: np.ndarray, width: int, cache: Path) -> WordVectors:
    """The rows at `positions`. Only those that no earlier run needed are read from the file."""
    held, words, matrix = np.empty(0, np.int64), [], np.empty((0, width), np.float32)
    if saved := _load(cache):
        held, matrix = saved["positions"], saved["matrix"]
        words = saved["words"].tobytes().decode().split("\n")
    missing = np.setdiff1d(positions, held)
    if missing.size:
        new_words, new_rows = read_rows(path, missing.tolist(), width)
        held, words = np.concatenate([held, missing]), words + new_words
        matrix = np.concatenate([matrix, new_rows]) if len(matrix) else new_rows
        # One string, because an array of strings pads every word to the longest.
        joined = np.frombuffer("\n".join(words).encode(), np.uint8)
        _save(cache, {"positions": held, "words": joined, "matrix": matrix})
    order = np.argsort(held)
    rows = order[np.searchsorted(held, positions, sorter=order)]
    return WordVectors([words[row] for row in rows], matrix[rows])


def _locate(source: str) -> Path:
    path = Path(source).expanduser()
    if path.is_file():
        return path
    if source not in _NAMED:
        raise InputError(f"no vectors file {source!r}; give a file, or one of: {', '.join(_NAMED)}")
    import huggingface_hub  # Slow to import, and needed only for a name.

    repository, file = _NAMED[source]
    cached = huggingface_hub.try_to_load_from_cache(repository, file)
    try:
        return Path(
            cached if isinstance(cached, str) else huggingface_hub.hf_hub_download(repository, file)
        )
    except Exception as error:  # Its errors share no class across versions and HTTP libraries.
        raise InputError(
            f"could not download {source} ({type(error).__name__}); check the network, or get "
            f"{file} from the Hugging Face repository {repository} and give its path"
        ) from error


def _cache_for(path: Path) -> Path:
    status = path.stat()
    identity = repr((_CACHE_VERSION, str(path.resolve()), status.st_size, status.st_mtime_ns))
    return cache_folder() / "vectors" / hashlib.sha256(identity.encode()).hexdigest()[:24]


def _load(path: Path) -> dict[str, np.ndarray] | None:
    try:
        with path.open("rb") as stream, np.load(stream, allow_pickle=False) as saved:
            return dict(saved)
    except (OSError, ValueError, EOFError, zipfile.BadZipFile):
        return None  # Absent or damaged: either way it is made again.


def _save(path: Path, arrays: dict[str, Any]) -> None:
    try:
        with staged(path, private=True) as draft:
            np.savez(draft, **arrays)
    except OSError as error:
        logger.warning("vectors not cached (%s); set ABSA_TF_CACHE to a writable folder", error)
