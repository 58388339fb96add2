"""The file of finished rows beside `--out`, from which a killed job resumes."""

import fcntl
import functools
import glob
import hashlib
import json
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import IO

from absa_tf.bulk.stream import WorkItem
from absa_tf.data.files import source_digest
from absa_tf.errors import InputError
from absa_tf.inference.layout import Record, input_columns, json_line

_NAME_DIGITS = 10
_OWNER_ONLY = 0o600
_ITEM_KEY = b', "absa_tf_item": '
_END = b"}\n"


def journal_path(out: Path, job: str) -> Path:
    """Named after the job and the code, so that nothing else ever continues it."""
    digest = hashlib.sha256(f"{job} {_code_digest()}".encode(errors="replace")).hexdigest()
    return out.with_name(f"{out.name}.{digest[:_NAME_DIGITS]}.partial")


_code_digest = functools.cache(source_digest)


@contextmanager
def open_journal(path: Path) -> Iterator[IO[bytes]]:
    """It holds the reviews, so only its owner can read it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(path, "a+b", opener=_private) as journal:
        try:
            fcntl.flock(journal, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(
                f"another predict is writing {path}; wait for it, or choose another --out"
            ) from None
        try:
            yield journal
        except BaseException:
            if not path.stat().st_size:
                path.unlink()
            raise


def _private(path: str, flags: int) -> int:
    return os.open(path, flags | os.O_NOFOLLOW, _OWNER_ONLY)


def remove_abandoned(out: Path) -> None:
    """Delete the journals of earlier jobs for `out`, but none that a job is still writing."""
    for path in out.parent.glob(f"{glob.escape(out.name)}.{'[0-9a-f]' * _NAME_DIGITS}.partial"):
        with suppress(OSError), path.open("rb") as journal:
            fcntl.flock(journal, fcntl.LOCK_EX | fcntl.LOCK_NB)
            path.unlink()


def journal_line(item: WorkItem, record: Record) -> bytes:
    """The record, which starts with the item's cells, and the rest of the item as a last key."""
    return json_line(record).removesuffix(_END) + _ending(item)


def _ending(item: WorkItem) -> bytes:
    return _ITEM_KEY + json.dumps(item[1:]).encode() + _END


def skip_answered(
    journal: IO[bytes], items: Iterable[WorkItem], on_record: Callable[[Record], None]
) -> Iterator[WorkItem]:
    """Return the items still to do, and cut the journal after the last line that is still right.

    Each line is compared with its item, so a torn line or an edited input costs only the work from
    there on, and standard input resumes like a file.
    """
    remaining = iter(items)
    journal.seek(0)
    kept = 0
    for item in remaining:
        line = journal.readline()
        start = json_line(item.cells).removesuffix(_END) + b', "aspects": '
        answered = line.startswith(start) and line.endswith(_ending(item)) and _parsed(line)
        if not answered:
            remaining = chain([item], remaining)
            break
        on_record(answered[1])
        kept += len(line)
    journal.seek(kept)
    journal.truncate()
    return remaining


def answered_items(journal: IO[bytes]) -> Iterator[tuple[WorkItem, Record]]:
    journal.seek(0)
    return filter(None, map(_parsed, journal))


def _parsed(line: bytes) -> tuple[WorkItem, Record] | None:
    """None for a line that a kill has torn."""
    answer, _, asked = line.rpartition(_ITEM_KEY)
    try:
        record, (queries, *rest) = json.loads(answer + _END), json.loads(asked.removesuffix(_END))
    except ValueError:
        return None
    queries = [one if isinstance(one, str) else tuple(one) for one in queries]
    return WorkItem(input_columns(record), queries, *rest), record


def answer_lines(journal: Path) -> Iterator[bytes]:
    """A finished journal as the JSON Lines of the output."""
    with journal.open("rb") as lines:
        yield from (line.rpartition(_ITEM_KEY)[0] + _END for line in lines)


def read_answers(journal: Path) -> Iterator[Record]:
    return map(json.loads, answer_lines(journal))


def read_records(path: Path) -> Iterator[Record]:
    """From a finished output."""
    with path.open("rb") as lines:
        yield from map(json.loads, lines)
