"""From rows to records, in input order, with a bounded number of rows in memory."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, NamedTuple

from absa_tf.data.tables import Row, Table
from absa_tf.errors import InputError
from absa_tf.inference.answers import CANNOT_EXTRACT
from absa_tf.inference.layout import ANSWER_KEYS, Record, free_name
from absa_tf.records import MAX_REQUEST_ROWS, Analyzer, AspectQuery

# The model sorts each window by length. Capping characters too keeps progress steady on long texts.
WINDOW_CHARACTERS = 100_000
WINDOW_ROWS = MAX_REQUEST_ROWS
PARALLEL_WINDOW_ROWS = 128  # Small enough to spread even a modest file over a fleet.


class Task(NamedTuple):
    """One row to answer. `columns` has its `text`; with no `queries` the model finds aspects."""

    columns: dict[str, Any]
    queries: Sequence[AspectQuery] = ()
    problem: str | None = None

    @property
    def is_asked(self) -> bool:
        """A problem with one aspect does not cost the others their answers."""
        return bool(self.queries) or not self.problem


def tasks_from_table(table: Table, analyzer: Analyzer) -> Iterator[Task]:
    names_aspects = table.columns.aspect or table.columns.start or table.aspect_lists
    if not (names_aspects or analyzer.extracts):
        raise InputError(f"{table.name}: {CANNOT_EXTRACT}")
    return (task_for(row, analyzer) for row in table)


def task_for(row: Row, analyzer: Analyzer, names_line: bool = True) -> Task:
    ours = ("text", *ANSWER_KEYS, *["opinions"] * analyzer.finds_opinions)
    columns = {
        "text" if name == row.columns.text else free_name(name, ours, row.values): value
        for name, value in row.values.items()
    }
    columns["text"] = row.text
    problem = row.problem or (None if row.aspects or analyzer.extracts else CANNOT_EXTRACT)
    spans = [(aspect.start, aspect.end) for aspect in row.located]
    if problem and names_line:
        problem = f"line {row.line}: {problem}"
    return Task(columns, spans, problem)


def answer_in_windows(
    analyzer: Analyzer, tasks: Iterable[Task], *, explain: bool = False, in_flight: int = 1
) -> Iterator[list[Record]]:
    """Each window's records. Up to `in_flight` windows are being answered at a time."""
    if in_flight == 1:
        yield from (_answer(analyzer, window, explain) for window in _windows(tasks, WINDOW_ROWS))
        return
    pool = ThreadPoolExecutor(in_flight)
    pending: deque[Future[list[Record]]] = deque()
    try:
        for window in _windows(tasks, PARALLEL_WINDOW_ROWS):
            pending.append(pool.submit(_answer, analyzer, window, explain))
            # A queue longer than the pool keeps every thread busy behind one slow request.
            while pending and (len(pending) >= 2 * in_flight or pending[0].done()):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _windows(tasks: Iterable[Task], rows: int) -> Iterator[list[Task]]:
    window: list[Task] = []
    characters = 0
    for task in tasks:
        window.append(task)
        characters += len(task.columns["text"])
        if len(window) == rows or characters >= WINDOW_CHARACTERS:
            yield window
            window, characters = [], 0
    if window:
        yield window


def _answer(analyzer: Analyzer, window: list[Task], explain: bool) -> list[Record]:
    sound = [task for task in window if task.is_asked]
    texts = [task.columns["text"] for task in sound]
    queries = [task.queries or None for task in sound]
    predictions = iter(analyzer.predict(texts, queries, explain=explain))
    nothing: Record = {"aspects": []} | ({"opinions": []} if analyzer.finds_opinions else {})
    return [
        task.columns
        | (next(predictions).to_dict() if task.is_asked else nothing)
        | ({"error": task.problem} if task.problem else {})
        for task in window
    ]
