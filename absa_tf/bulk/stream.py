"""From rows to records, in input order, with a bounded number of rows in memory."""

import logging
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, NamedTuple

from absa_tf.bulk.questions import question_for
from absa_tf.data.input_file import InputFile
from absa_tf.data.rows.building import InputRow, long_question
from absa_tf.errors import InputError
from absa_tf.inference.answers import CANNOT_EXTRACT
from absa_tf.inference.layout import ANSWER_KEYS, Record, free_name, names_cell
from absa_tf.records import MAX_REQUEST_ROWS, Analyzer, AspectQuery

# The model sorts each window by length. Capping characters too keeps progress steady on long texts.
WINDOW_CHARACTERS = 100_000
WINDOW_ROWS = MAX_REQUEST_ROWS
PARALLEL_WINDOW_ROWS = 128  # Small enough to spread even a modest file over a fleet.

logger = logging.getLogger(__name__)


class WorkItem(NamedTuple):
    """One text to answer. `cells` has its `text`; with no `queries` the model finds aspects."""

    cells: dict[str, Any]
    queries: Sequence[AspectQuery] = ()
    problem: str | None = None
    question: str = ""
    is_rating_only: bool = False

    @property
    def is_asked(self) -> bool:
        """A problem with one aspect does not cost the others their answers."""
        return bool(self.queries) or not (self.problem or self.is_rating_only)


def work_items(
    table: InputFile, analyzer: Analyzer, questions: Mapping[str, str] | None = None
) -> Iterator[WorkItem]:
    """`questions` take the place of those columns' headings."""
    names_aspects = table.columns.aspect or table.columns.start or table.aspect_lists
    if not (names_aspects or analyzer.extracts):
        raise InputError(f"{table.name}: {CANNOT_EXTRACT}")
    if analyzer.reads_questions and not table.columns.question:
        for column, heading in table.questions.items():
            if question := (questions or {}).get(column, heading):
                logger.info(f"{column!r} answers {question!r} (see --question)")
    return (work_item(row, analyzer, questions=questions) for row in table)


def work_item(
    row: InputRow,
    analyzer: Analyzer,
    names_line: bool = True,
    questions: Mapping[str, str] | None = None,
) -> WorkItem:
    is_rating_only = not (row.text or row.problem)
    question = question_for(row, questions or {}, analyzer.reads_questions) if row.text else ""
    can_answer = row.aspects or analyzer.extracts or is_rating_only
    problem = row.problem or long_question(question) or (None if can_answer else CANNOT_EXTRACT)
    spans = (
        [] if long_question(question) else [(aspect.start, aspect.end) for aspect in row.located]
    )
    if problem and names_line:
        problem = f"line {row.line}: {problem}"
    return WorkItem(_cells(row, analyzer, question), spans, problem, question, is_rating_only)


def _cells(row: InputRow, analyzer: Analyzer, question: str) -> Record:
    """The start of the row's record. The review's other texts have records of their own."""
    roles = row.columns
    place = {"row": row.number, "column": roles.text if row.text else None} if roles.texts else {}
    asked = {"question": question} if question and question != row.cell(roles.question) else {}
    ours = ["text", *place, *asked, *ANSWER_KEYS, *["opinions"] * analyzer.finds_opinions]
    if names_cell(row.values):  # A report would mistake the user's `column` for the one we add.
        ours.append("column")
    theirs = {
        "text" if name == roles.text else free_name(name, ours, row.values): value
        for name, value in row.values.items()
        if name not in roles.texts or name == roles.text
    }
    if roles.texts:  # Every record of the file then has its keys in one order.
        theirs.pop("text", None)
    return place | theirs | {"text": row.text} | asked


def answer_in_windows(
    analyzer: Analyzer, items: Iterable[WorkItem], *, explain: bool = False, in_flight: int = 1
) -> Iterator[list[Record]]:
    """Each window's records. Up to `in_flight` windows are being answered at a time."""
    if in_flight == 1:
        yield from (_answer(analyzer, window, explain) for window in _windows(items, WINDOW_ROWS))
        return
    pool = ThreadPoolExecutor(in_flight)
    pending: deque[Future[list[Record]]] = deque()
    try:
        for window in _windows(items, PARALLEL_WINDOW_ROWS):
            pending.append(pool.submit(_answer, analyzer, window, explain))
            # A queue longer than the pool keeps every thread busy behind one slow request.
            while pending and (len(pending) >= 2 * in_flight or pending[0].done()):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _windows(items: Iterable[WorkItem], rows: int) -> Iterator[list[WorkItem]]:
    window: list[WorkItem] = []
    characters = 0
    for item in items:
        window.append(item)
        characters += len(item.cells["text"])
        if len(window) == rows or characters >= WINDOW_CHARACTERS:
            yield window
            window, characters = [], 0
    if window:
        yield window


def _answer(analyzer: Analyzer, window: list[WorkItem], explain: bool) -> list[Record]:
    sound = [item for item in window if item.is_asked]
    texts = [item.cells["text"] for item in sound]
    queries = [item.queries or None for item in sound]
    questions = [item.question or None for item in sound]
    asked: dict[str, Any] = {"questions": questions} if any(questions) else {}
    predictions = iter(analyzer.predict(texts, queries, explain=explain, **asked))
    nothing: Record = {"aspects": []} | ({"opinions": []} if analyzer.finds_opinions else {})
    nothing["error"] = None
    return [
        item.cells
        | (next(predictions).to_dict() if item.is_asked else nothing)
        | ({"error": item.problem} if item.problem else {})
        for item in window
    ]
