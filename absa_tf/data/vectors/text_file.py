"""Scanning a text file of word vectors, and reading chosen rows of it."""

import gzip
import hashlib
import io
import zipfile
import zlib
from array import array
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from absa_tf.data.words.terms import fold
from absa_tf.errors import InputError

_MAX_LINE_BYTES = 1 << 20
_NOT_TEXT = (
    "not word vectors in text form, with a word and its numbers on each line; for a binary "
    "word2vec or fastText model, use its .txt or .vec version"
)


def word_key(word: str) -> int:
    """A 64-bit stand-in for a word, so that an index of millions takes little memory."""
    return int.from_bytes(hashlib.blake2b(word.encode(errors="replace"), digest_size=8).digest())


def index_rows(path: Path) -> dict[str, np.ndarray]:
    """For each distinct folded word, in the file's order: its key and its best row's position."""
    keys, positions, is_cased = array("Q"), array("q"), array("b")
    promised = width = position = 0
    with _open(path) as stream:
        lines = iter(lambda: stream.readline(_MAX_LINE_BYTES), b"")
        progress = tqdm(lines, "indexing vectors", unit=" words", disable=None, leave=False)
        for number, line in enumerate(progress, 1):
            start, position = position, position + len(line)
            line = line.removeprefix(b"\xef\xbb\xbf").rstrip()
            if not line:
                continue
            if not width:
                fields = line.split()
                if len(fields) == 2 and all(map(bytes.isdigit, fields)):
                    promised, width = map(int, fields)
                    continue
                width = len(fields) - 1
            if not keys and not (width and all(map(_is_number, line.split()[-width:]))):
                raise InputError(f"{path}: {_NOT_TEXT}")
            word = _word(line, width)
            if word is None:
                raise InputError(
                    f"{path}: line {number}: expected a word and {width} numbers, found "
                    f"{len(line.split())} fields; the file is damaged or cut short, so get it again"
                )
            folded = fold(word)
            keys.append(word_key(folded))
            positions.append(start)
            is_cased.append(word != folded)
    if not keys:
        raise InputError(f"{path}: {_NOT_TEXT}")
    if len(keys) < promised:
        raise InputError(
            f"{path}: the first line promises {promised:,} words but {len(keys):,} follow; "
            "the file is cut short, so get it again or remove that line"
        )
    all_keys = np.asarray(keys)
    by_word = np.lexsort(
        (np.asarray(is_cased), all_keys)
    )  # Stable: lower case first, then the file's order.
    _, group_starts = np.unique(all_keys[by_word], return_index=True)
    first_seen = np.minimum.reduceat(by_word, group_starts)
    best = by_word[group_starts][np.argsort(first_seen)]
    return {
        "keys": all_keys[best],
        "positions": np.asarray(positions)[best],
        "width": np.array(width),
    }


def read_rows(path: Path, positions: Sequence[int], width: int) -> tuple[list[str], np.ndarray]:
    """The folded words and the vectors of the rows at these ascending byte positions."""
    words = []
    matrix = np.empty((len(positions), width), np.float32)
    with _open(path) as stream:
        progress = tqdm(positions, "reading vectors", unit=" words", disable=None, leave=False)
        for row, position in enumerate(progress):
            stream.seek(position)
            line = stream.readline().removeprefix(b"\xef\xbb\xbf").rstrip()
            words.append(fold(_word(line, width) or ""))
            try:
                matrix[row] = line.split()[-width:]
            except ValueError:
                matrix[row] = np.nan
            if not np.isfinite(matrix[row]).all():
                raise InputError(
                    f"{path}: the vector of {words[-1]!r} is not all finite numbers; "
                    "correct or remove its line"
                )
    return words, matrix


def _word(line: bytes, width: int) -> str | None:
    """The row's word, or None if the row does not have `width` numbers."""
    if line.count(b" ") == width and b"  " not in line:
        return line[: line.index(b" ")].decode(errors="replace")
    # Some words of GloVe 840B hold spaces, so the numbers are counted from the right.
    word, *numbers = line.rsplit(None, width)
    if len(numbers) < width or any(map(_is_number, word.split()[1:][-1:])):
        return None
    return word.decode(errors="replace")


def _is_number(field: bytes) -> bool:
    try:
        float(field)
    except ValueError:
        return False
    return True


@contextmanager
def _open(path: Path) -> Iterator[io.BufferedReader]:
    try:
        with ExitStack() as stack:
            stream: Any
            if path.suffix.lower() == ".zip":
                archive = stack.enter_context(zipfile.ZipFile(path))
                stream = archive.open(_only_member(path, archive))
            elif path.suffix.lower() == ".gz":
                stream = gzip.GzipFile(path)
            else:
                stream = path.open("rb", buffering=0)
            yield stack.enter_context(io.BufferedReader(stream, 1 << 16))
    except (zipfile.BadZipFile, gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path}: the archive is damaged ({error}); get it again") from None


def _only_member(path: Path, archive: zipfile.ZipFile) -> str:
    names = [n for n in archive.namelist() if not n.endswith("/") and not n.startswith("__MACOSX")]
    if len(names) != 1:
        raise InputError(
            f"{path} holds {len(names)} files ({', '.join(names[:10])}); "
            "unpack the one you want and give its path"
        )
    return names[0]
