"""A whole prediction job: progress, counts, resuming and the finished output."""

import logging
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import tee
from pathlib import Path
from typing import IO, Any

from tqdm import tqdm

from absa_tf.bulk.journal import (
    answer_lines,
    answered_items,
    journal_line,
    journal_path,
    open_journal,
    read_answers,
    remove_abandoned,
    skip_answered,
)
from absa_tf.bulk.rechecking import answers_alike
from absa_tf.bulk.spreadsheets import TABLE_EXTENSIONS, write_table
from absa_tf.bulk.stream import WorkItem, answer_in_windows
from absa_tf.data.files import WriteError, staged, writing
from absa_tf.errors import InputError
from absa_tf.inference.layout import Record, input_columns, json_line, names_cell, table_rows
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
    records: int = 0
    """More than `rows` if a row has several texts."""

    def add(self, record: Record) -> None:
        self.records += 1
        self.rows = record["row"] if names_cell(record) else self.rows + 1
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
    """A model and how to ask it. Only a job of the same `identity` resumes this one's work.

    With `is_served`, the model may have changed under the same name, so a resumed job first
    checks that the server still gives the answers in the journal.
    """

    analyzer: Analyzer
    identity: str = ""
    explain: bool = False
    in_flight: int = 1
    shows_progress: bool = True
    is_served: bool = False

    def to_stream(self, items: Iterable[WorkItem], stream: IO[bytes]) -> Counts:
        """Write JSON Lines as they are ready."""
        with writing("standard output"):
            return self._append(items, stream, Counts(), lambda item, record: json_line(record))

    def to_file(self, items: Iterable[WorkItem], out: Path, *, restart: bool = False) -> Counts:
        """Write `out`, whole or not at all, going on from where the same job last stopped."""
        with self.answering(items, out, restart=restart) as (path, counts):
            self.save(path, out)
        return counts

    @contextmanager
    def answering(
        self, items: Iterable[WorkItem], out: Path, *, restart: bool = False
    ) -> Iterator[tuple[Path, Counts]]:
        """Yield the journal beside `out` once it holds every answer. It is deleted afterwards."""
        model = self.analyzer
        abilities = (model.extracts, model.finds_opinions, model.has_topics, model.reads_questions)
        path = journal_path(out, repr((self.identity, self.explain, model.labels, abilities)))
        with writing(out), open_journal(path) as journal:
            if restart:
                journal.truncate(0)
            remaining, counts = self._resumed(journal, items)
            self._append(remaining, journal, counts, journal_line)
            os.fsync(journal.fileno())
            try:
                yield path, counts
            except (InputError, WriteError) as error:
                raise type(error)(f"{error}. The predictions are kept in {path}") from None
            path.unlink()
        remove_abandoned(out)

    def _resumed(
        self, journal: IO[bytes], items: Iterable[WorkItem]
    ) -> tuple[Iterable[WorkItem], Counts]:
        """The items that the journal has no right answer for, and the counts of the others."""
        if self.is_served and not answers_alike(
            self.analyzer, answered_items(journal), self.explain
        ):
            logger.info("the server's model has changed, so the job starts again")
            journal.truncate(0)
        counts = Counts()
        remaining = skip_answered(journal, items, counts.add)
        if counts.rows:
            logger.info(f"resuming after {counts.rows:,} rows (--restart starts again)")
        return remaining, counts

    def save(
        self, journal: Path, out: Path, amend: Callable[[Record], Record] | None = None
    ) -> None:
        """Write a finished journal's answers to `out`, each after any `amend`."""

        def records() -> Iterator[Record]:
            return map(amend, read_answers(journal)) if amend else read_answers(journal)

        if out.suffix.lower() in TABLE_EXTENSIONS:
            write_table(out, lambda: self.table(records))
        else:
            with staged(out) as draft, draft.open("wb") as lines:
                lines.writelines(map(json_line, records()) if amend else answer_lines(journal))

    def table(self, records: Callable[[], Iterable[Record]]) -> Iterator[list[Any]]:
        model = self.analyzer
        return table_rows(
            records, model.labels, opinions=model.finds_opinions, topics=model.has_topics
        )

    def _append(
        self,
        items: Iterable[WorkItem],
        stream: IO[bytes],
        counts: Counts,
        as_line: Callable[[WorkItem, Record], bytes],
    ) -> Counts:
        items, answered = tee(items)
        windows = answer_in_windows(
            self.analyzer, items, explain=self.explain, in_flight=self.in_flight
        )
        with tqdm(
            unit=" rows",
            initial=counts.records,
            disable=not self.shows_progress or stream.isatty(),
            mininterval=0.5 if sys.stderr.isatty() else 10,
        ) as progress:
            for records in windows:
                stream.writelines(as_line(next(answered), record) for record in records)
                stream.flush()
                for record in records:
                    counts.add(record)
                progress.update(len(records))
        return counts
