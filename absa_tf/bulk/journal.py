"""The file of finished rows beside `--out`, from which a killed job resumes."""

import fcntl
import hashlib
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import IO

from absa_tf.bulk.stream import Task
from absa_tf.errors import InputError
from absa_tf.inference.layout import Record, input_columns


def journal_path(out: Path, job: str) -> Path:
    """Named after the job, so that another model or other options never continue it."""
    digest = hashlib.sha256(job.encode(errors="replace")).hexdigest()[:10]
    return out.with_name(f"{out.name}.{digest}.partial")


@contextmanager
def open_journal(path: Path) -> Iterator[IO[bytes]]:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a+b") as journal:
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


def skip_answered(
    journal: IO[bytes], tasks: Iterable[Task], on_record: Callable[[Record], None]
) -> Iterator[Task]:
    """Return the tasks still to do, and cut the journal after the last line that is still right.

    Each line is compared with its row, so a torn line or an edited input costs only the work from
    there on, and standard input resumes like a file.
    """
    remaining = iter(tasks)
    journal.seek(0)
    kept = 0
    for task in remaining:
        line = journal.readline()
        record = _record_for(task, line)
        if record is None:
            remaining = chain([task], remaining)
            break
        on_record(record)
        kept += len(line)
    journal.seek(kept)
    journal.truncate()
    return remaining


def _record_for(task: Task, line: bytes) -> Record | None:
    try:
        record = json.loads(line)
    except ValueError:
        return None
    return record if line.endswith(b"\n") and input_columns(record) == task.columns else None


def read_records(path: Path) -> Iterator[Record]:
    with path.open("rb") as lines:
        yield from map(json.loads, lines)
