"""A whole prediction job: progress, counts, resuming and the finished output."""

import logging
import os
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from tqdm import tqdm

from absa_tf.bulk.journal import journal_path, open_journal, read_records, skip_answered
from absa_tf.bulk.spreadsheets import TABLE_EXTENSIONS, write_table
from absa_tf.bulk.stream import Task, answer_in_windows
from absa_tf.data.files import WriteError, staged, writing
from absa_tf.errors import InputError
from absa_tf.inference.layout import Record, input_columns, json_line, table_rows
from absa_tf.records import Analyzer

OUTPUT_EXTENSIONS = (".jsonl", ".ndjson", ".json", *TABLE_EXTENSIONS)

logger = logging.getLogger(__name__)


@dataclass
class Counts:
    rows: int = 0
    aspects: int = 0
    errors: int = 0
    first_error: str | None = None
    opinions: int = 0

    def add(self, record: Record) -> None:
        self.rows += 1
        self.aspects += len(record["aspects"])
        self.opinions += (
            0 if "opinions" in input_columns(record) else len(record.get("opinions", ()))
        )
        self.errors += bool(record["error"])
        self.first_error = self.first_error or record["error"]

    def __str__(self) -> str:
        counts = {"row": self.rows, "aspect": self.aspects}
        counts |= ({"opinion": self.opinions} if self.opinions else {}) | {"error": self.errors}
        line = ", ".join(f"{n:,} {noun}{'s' * (n != 1)}" for noun, n in counts.items())
        return f"{line} (the first: {self.first_error})" if self.errors else line


@dataclass(frozen=True)
class Job:
    """A model and how to ask it. Only a job of the same `identity` resumes this one's work."""

    analyzer: Analyzer
    identity: str = ""
    explain: bool = False
    in_flight: int = 1
    shows_progress: bool = True

    def to_stream(self, tasks: Iterable[Task], stream: IO[bytes]) -> Counts:
        """Write JSON Lines as they are ready."""
        with writing("standard output"):
            return self._append(tasks, stream, Counts())

    def to_file(self, tasks: Iterable[Task], out: Path, *, restart: bool = False) -> Counts:
        """Write `out`, whole or not at all, going on from where the same job last stopped."""
        with self.answering(tasks, out, restart=restart) as (path, counts):
            self.save(path, out)
        return counts

    @contextmanager
    def answering(
        self, tasks: Iterable[Task], out: Path, *, restart: bool = False
    ) -> Iterator[tuple[Path, Counts]]:
        """Yield the journal beside `out` once it holds every answer. The caller removes it."""
        path = journal_path(out, repr((self.identity, self.explain, self.analyzer.labels)))
        counts = Counts()
        with writing(out), open_journal(path) as journal:
            if restart:
                journal.truncate(0)
            remaining = skip_answered(journal, tasks, counts.add)
            if counts.rows:
                logger.info(f"resuming after {counts.rows:,} rows (--restart starts again)")
            self._append(remaining, journal, counts)
            os.fsync(journal.fileno())
            try:
                yield path, counts
            except (InputError, WriteError) as error:
                raise type(error)(f"{error}. The predictions are kept in {path}") from None

    def save(self, journal: Path, out: Path) -> None:
        """Turn a finished journal into `out`."""
        if out.suffix.lower() in TABLE_EXTENSIONS:
            write_table(out, lambda: self.table(lambda: read_records(journal)))
            journal.unlink()
        elif journal.parent == out.parent:
            journal.replace(out)
        else:  # It may be on another disk.
            with staged(out) as draft:
                shutil.copyfile(journal, draft)
            journal.unlink()

    def table(self, records: Callable[[], Iterable[Record]]) -> Iterator[list[Any]]:
        model = self.analyzer
        return table_rows(
            records, model.labels, opinions=model.finds_opinions, topics=model.has_topics
        )

    def _append(self, tasks: Iterable[Task], stream: IO[bytes], counts: Counts) -> Counts:
        windows = answer_in_windows(
            self.analyzer, tasks, explain=self.explain, in_flight=self.in_flight
        )
        with tqdm(
            unit=" rows",
            initial=counts.rows,
            disable=not self.shows_progress or stream.isatty(),
            mininterval=0.5 if sys.stderr.isatty() else 10,
        ) as progress:
            for records in windows:
                stream.writelines(map(json_line, records))
                stream.flush()
                for record in records:
                    counts.add(record)
                progress.update(len(records))
        return counts
