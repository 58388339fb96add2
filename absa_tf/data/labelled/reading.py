"""Labelled files as examples or documents, with every problem listed at once."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import TypeVar

from absa_tf.data.formats.annotations import as_list
from absa_tf.data.input_file import InputFile, open_table
from absa_tf.data.labelled.corrections import as_corrected
from absa_tf.data.labelled.labels import (
    normalize_label,
    normalize_label_map,
    settle_labels,
    unknown_label,
)
from absa_tf.data.labelled.merging import agreed, merge_examples
from absa_tf.data.labelled.oddities import check_repeated_terms, count_oddities
from absa_tf.data.labelled.opinions import read_opinions, stated
from absa_tf.data.labelled.problems import FileProblems
from absa_tf.data.rows.building import InputRow, long_question
from absa_tf.data.rows.formulas import unguard_formula
from absa_tf.data.rows.options import DEFAULT_OPTIONS, ReadOptions
from absa_tf.data.rows.spans import whole_number
from absa_tf.data.words.terms import fold
from absa_tf.errors import InputError
from absa_tf.records import CONFLICT, Document, Example

logger = logging.getLogger(__name__)

Paths = Path | str | Sequence[Path | str]
Record = TypeVar("Record", Example, Document)

_VERDICT_ROLES = ("polarity", "opinion", "opinion_start", "opinion_end", "opinion_polarity")
_RATING = re.compile(r"([1-4](?:[.,]\d+)?|5(?:[.,]0+)?)\s*(?:(?:/|out of)\s*5)?\s*(?:stars?)?")


@dataclass(frozen=True)
class LoadedFile:
    """A whole file in memory: its good rows, and what was found in the others."""

    format: str | None
    rows: list[InputRow]
    problems: FileProblems
    table: InputFile | None = None

    def note_columns(self, *roles: str) -> None:
        """Note, for the user, which columns were taken for the text and for `roles`."""
        self.problems.columns = self.table.describe(("text", *roles)) if self.table else []


def read_examples(paths: Paths, options: ReadOptions = DEFAULT_OPTIONS) -> list[Example]:
    """Read aspect-level files. Rows of the same text become one `Example`; none is dropped.

    Raises one `InputError` that lists every problem with its file and line.
    """
    return merge_examples(_read(paths, options, to_examples))


def read_documents(paths: Paths, options: ReadOptions = DEFAULT_OPTIONS) -> list[Document]:
    """Read texts with a label or a 1-5 rating. Below 3 is negative and above it positive.

    Ratings of 3 are left out and counted in the log, unless `label_map` gives "3" a name.
    """
    return _read(paths, options, to_documents)


def _read(
    paths: Paths, options: ReadOptions, convert: Callable[[LoadedFile, ReadOptions], list[Record]]
) -> list[Record]:
    records: list[Record] = []
    messages: list[str] = []
    count = 0
    for path in [paths] if isinstance(paths, Path | str) else paths:
        file = load_file(path, options)
        records += convert(file, options)
        messages += file.problems.messages
        count += file.problems.count
        for remark in file.problems.columns + file.problems.remarks:
            logger.info(remark)
    if count > 1:
        messages.insert(0, f"{count:,} problems in the data")
    if messages:
        raise InputError("\n".join(messages))
    return records


def load_file(path: Path | str, options: ReadOptions) -> LoadedFile:
    problems = FileProblems(str(path))
    format = table = None
    rows = []
    try:
        with open_table(path, options, roles=()) as table:
            format, problems = table.format, FileProblems(table.name, table.notes)
            for row in table:
                if row.left_out:
                    problems.notes[f"{row.left_out}, left out"] += 1
                elif row.problem:
                    problems.add(row.line, row.problem)
                else:
                    rows.append(as_corrected(row, problems.notes))
    except InputError as error:
        problems.add_fault(str(error))
    if not rows and not problems.count:
        besides = "".join(f" but {note}" for note in +problems.notes if note.endswith("left out"))
        problems.add_fault(f"{problems.name}: the file has no rows{besides}")
    return LoadedFile(format, rows, problems, table)


def to_examples(file: LoadedFile, options: ReadOptions) -> list[Example]:
    problems = file.problems
    parts = list(_typed_examples(file))
    typed = Counter(label for _, part in parts for label in _polarities(part))
    need = (
        "no aspect has a polarity; a table needs the columns text, aspect and polarity "
        "(see --aspect-column and --polarity-column). Texts with one overall label are for pretrain"
    )
    meanings = _meanings(file, typed, options, need)
    roles = (*_VERDICT_ROLES, "topic", "question", "request")
    file.note_columns("aspect", "start", "end", *roles)
    if meanings is None or any(_in_doubt(file, role) for role in roles):
        return []
    labelled = {(row.text, a.start, a.end) for row in file.rows for a in row.aspects if a.polarity}
    examples = []
    for row, part in parts:
        given = dict.fromkeys(_polarities(part))
        if unknown := [label for label in given if label not in meanings]:
            for label in unknown:
                problems.add(row.line, unknown_label(label))
            continue
        example = _settled(part, meanings)
        for aspect in example.aspects:
            # .atepc repeats a sentence for each aspect, and marks the others without a polarity.
            if not aspect.polarity and (row.text, aspect.start, aspect.end) not in labelled:
                fix = "add one, or link an opinion to it" if example.marks_opinions else "add one"
                problems.add(row.line, f"the aspect {aspect.term!r:.80} has no polarity; {fix}")
        if not example.opinions:
            example = replace(example, aspects=tuple(a for a in example.aspects if a.polarity))
        if not (row.aspects or part.opinions):
            _check_bare(row, problems)
        examples.append(example)
    examples = merge_examples(examples)
    count_oddities(examples, problems.notes)
    check_repeated_terms(file.rows, problems)
    return examples


def _polarities(example: Example) -> list[str]:
    of_aspects = [one.polarity for one in example.aspects if one.polarity]
    return of_aspects + [one.polarity for one in example.opinions]


def _typed_examples(file: LoadedFile) -> Iterator[tuple[InputRow, Example]]:
    """Each row as an example, with its polarities as typed."""
    has_opinion_cells = any(
        row.cell(row.columns.opinion) or row.cell(row.columns.opinion_start) for row in file.rows
    )
    for row in file.rows:
        is_listed = isinstance(row.labels.get("opinions"), list)
        try:
            opinions = read_opinions(row)
            marks_opinions = stated(row, "marks_opinions", is_listed or has_opinion_cells)
            marks_unjudged = stated(row, "marks_unjudged", True)
            question = _question(row)
        except InputError as error:
            file.problems.add(row.line, str(error))
            continue
        aspects = row.aspects
        if opinions and not is_listed:  # The row's one topic is its opinion's.
            aspects = tuple(replace(aspect, topic=None) for aspect in aspects)
        yield row, Example(row.text, aspects, opinions, marks_opinions, marks_unjudged, question)


def _question(row: InputRow) -> str:
    question = unguard_formula(row.cell(row.columns.question))
    if problem := long_question(question):
        raise InputError(problem)
    return question


def _settled(typed: Example, meanings: dict[str, str]) -> Example:
    """With the model's labels. An aspect without a polarity takes that of its opinions."""
    opinions = tuple(replace(one, polarity=meanings[one.polarity]) for one in typed.opinions)
    judged = defaultdict(list)
    for opinion in opinions:
        judged[opinion.aspect].append(opinion.polarity)
    aspects = tuple(
        replace(one, polarity=meanings[one.polarity] if one.polarity else agreed(judged[index]))
        for index, one in enumerate(typed.aspects)
    )
    return replace(typed, aspects=aspects, opinions=opinions)


def _check_bare(row: InputRow, problems: FileProblems) -> None:
    # Beside a list of aspects, as in `predict`'s output, a label is the whole text's.
    is_listed = isinstance(row.labels.get("aspects"), list)
    if not is_listed and row.cell(row.columns.polarity):
        problems.add(row.line, "a polarity has no aspect; add the term or clear the polarity")
    elif is_listed and row.cell("error"):
        problems.add(row.line, "this prediction failed, so it has no labels; remove the row")


def to_documents(file: LoadedFile, options: ReadOptions) -> list[Document]:
    problems = file.problems
    if any(row.aspects for row in file.rows):
        problems.add_fault(
            f"{problems.name}: this file labels aspects, not whole texts; give a table with text "
            'and label or rating, or pass --aspect-column ""'
        )
        return []
    has_labels = any(_classes(row) for row in file.rows)
    has_ratings = any(row.columns.rating for row in file.rows)
    by_rating = options.rating_column or (has_ratings and not has_labels)
    file.note_columns("rating" if by_rating else "label")
    documents = []
    file = replace(file, rows=_whole_reviews(file.rows))
    for row, label in (_rated if by_rating else _labelled)(file, options):
        if label == CONFLICT:
            problems.notes["conflict texts, left out"] += 1
        else:
            documents.append(Document(row.text, label))
    return documents


def _whole_reviews(rows: list[InputRow]) -> list[InputRow]:
    """A review's label is for all of its texts together, such as its title and its body."""
    reviews = (list(cells) for _, cells in groupby(rows, lambda row: row.number))
    return [replace(cells[0], text="\n".join(row.text for row in cells)) for cells in reviews]


def _classes(row: InputRow) -> list[str]:
    cell = row.cell(row.columns.label)
    listed = as_list(row.values[row.columns.label]) if row.columns.label and cell else []
    return [cell] if listed is None else [str(one) for one in listed]


def _labelled(file: LoadedFile, options: ReadOptions) -> Iterator[tuple[InputRow, str]]:
    classes = list(map(_classes, file.rows))
    need = "no text has a label or a rating; choose one with --label-column or --rating-column"
    meanings = _meanings(file, Counter(one for some in classes for one in some), options, need)
    if meanings is None or _in_doubt(file, "label"):
        return
    for row, given in zip(file.rows, classes, strict=True):
        if any(one.startswith(("[", "{")) for one in given):
            file.problems.add(row.line, "the label is a list that cannot be read; export it again")
        elif len(given) > 1:
            file.problems.add(row.line, f"the text has the labels {given!r:.80}; keep one")
        elif given and given[0] in meanings:
            yield row, meanings[given[0]]
        else:
            file.problems.add(row.line, unknown_label(given[0]) if given else "the label is empty")


def _rated(file: LoadedFile, options: ReadOptions) -> Iterator[tuple[InputRow, str]]:
    if _in_doubt(file, "rating"):
        return
    named = normalize_label_map(options.label_map)
    for row in file.rows:
        typed = row.cell(row.columns.rating)
        rating = _RATING.fullmatch(fold(str(whole_number(typed) or typed)))
        stars = normalize_label(rating[1] if rating else typed)
        if stars in named:
            yield row, named[stars]
        elif rating is None:
            file.problems.add(row.line, f"the rating {typed!r:.40} is not a number from 1 to 5")
        elif stars == "3":
            file.problems.notes["ratings of 3, left out (--label-map 3=neutral keeps them)"] += 1
        else:
            yield row, "positive" if float(stars) > 3 else "negative"


def _in_doubt(file: LoadedFile, role: str) -> bool:
    doubt = next(filter(None, (row.columns.doubts.get(role) for row in file.rows)), None)
    if doubt:
        file.problems.add_fault(f"{file.problems.name}: {doubt}")
    return doubt is not None


def _meanings(
    file: LoadedFile, typed: Counter[str], options: ReadOptions, need: str
) -> dict[str, str] | None:
    """What the file's labels mean, or None after recording why that cannot be told."""
    problems = file.problems
    if not typed:
        if not problems.count:
            problems.add_fault(f"{problems.name}: {need}")
        return None
    try:
        return settle_labels(typed, options.label_map, signed=file.format == "three-line")
    except InputError as error:
        problems.add_fault(f"{problems.name}: {error}")
        return None
