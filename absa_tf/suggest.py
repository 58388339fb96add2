"""Draw a sample of reviews, and fill in the model's answers to be corrected."""

import argparse
import json
import logging
import random
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

import absa_tf
from absa_tf.bulk import label_studio
from absa_tf.bulk.correction_sheet import sheet
from absa_tf.bulk.job import OUTPUT_EXTENSIONS
from absa_tf.bulk.questions import read_questions
from absa_tf.bulk.spreadsheets import TABLE_EXTENSIONS, write_table
from absa_tf.bulk.stream import WorkItem, answer_in_windows, work_items
from absa_tf.cli import command, start_tensorflow
from absa_tf.cli.predicting import add_int8_argument, add_topic_and_question_arguments
from absa_tf.cli.reading import add_read_arguments, read_options
from absa_tf.cli.training import count
from absa_tf.data import open_table
from absa_tf.data.files import staged, write_json
from absa_tf.data.topics import read_topics
from absa_tf.data.words.terms import fold
from absa_tf.errors import InputError
from absa_tf.inference.layout import Record, json_line
from absa_tf.records import Analyzer
from absa_tf.runs.run_folder import check_run, digest
from absa_tf.runs.writing import check_output

logger = logging.getLogger("absa_tf.suggest")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="absa-tf suggest", description=__doc__)
    add = parser.add_argument
    add("run", metavar="RUN", help="a ready-made model, or a run folder")
    add("file", type=Path, metavar="FILE", help="unlabelled reviews")
    add("--count", type=count, default=50, metavar="N", help="reviews to draw (default: 50)")
    add("--out", type=Path, required=True, metavar="FILE", help="a table; .json for Label Studio")
    add("--overwrite", action="store_true", help="replace --out, with any corrections in it")
    add_topic_and_question_arguments(parser)
    add("--aspects-only", action="store_true", help="leave out opinions, links and requests")
    add_int8_argument(add)
    add_read_arguments(parser)
    return parser


@command
def main(argv: Sequence[str] | None = None) -> None:
    args = _parser().parse_args(argv)
    # The same model draws the same reviews, and a corrected one draws others.
    seed = digest(check_run(args.run))
    extension, interface = args.out.suffix.lower(), None
    _check_free(args.out, OUTPUT_EXTENSIONS, args)
    if extension == ".json":
        interface = args.out.with_suffix(".interface.xml")
        _check_free(interface, (".xml",), args)
    topics = None if args.topics is None else read_topics(args.topics)

    with open_table(args.file, read_options(args)) as table:
        questions = read_questions(args.question, table.questions)
        start_tensorflow()
        model = absa_tf.load(args.run, topics=topics, int8=args.int8)
        items = work_items(table, model, questions)
        asked = [_with_question(item, table.columns.question) for item in items]
    chosen, refusals = _answered(model, _shuffled(asked, seed), args.count)
    errors = [item.problem for item in asked if item.problem] + refusals
    skipped = f"Skipped for an error: {len(errors):,} (the first: {errors[0]})" if errors else ""
    for record in chosen if args.aspects_only else ():
        record.pop("opinions", None)
    if not chosen:
        raise InputError(f"{args.file} has no review that could be answered. {skipped}".strip())
    if skipped:
        logger.warning(skipped)

    step, corrected = "Correct them", args.out
    if extension in TABLE_EXTENSIONS:
        write_table(args.out, lambda: sheet(chosen, has_topics=bool(topics)))
    elif interface:
        with staged(args.out) as draft, staged(interface) as xml:
            write_json(draft, label_studio.tasks(chosen))
            xml.write_text(label_studio.interface(chosen, model.labels, [*(topics or ())]), "utf-8")
        step = f"Submit them in a Label Studio project with the interface {interface}, export JSON"
        corrected = "EXPORT.json"
    else:
        with staged(args.out) as draft:
            draft.write_bytes(b"".join(map(json_line, chosen)))
    logger.info(
        f"Wrote {len(chosen)} reviews. {step}, then: "
        f"absa-tf train --init {args.run} --train {corrected}"
    )


def _shuffled(items: Iterable[WorkItem], seed: str) -> list[WorkItem]:
    """Each text once for each question."""
    sound = (item for item in items if item.is_asked and not item.problem)
    distinct = {(fold(item.cells["text"]), item.question): item for item in sound}
    return random.Random(seed).sample(list(distinct.values()), len(distinct))


def _answered(model: Analyzer, items: list[WorkItem], count: int) -> tuple[list[Record], list[str]]:
    """The first `count` that get no error, with cells as JSON has them, and the errors met."""
    records: list[Record] = []
    errors: list[str] = []
    for at in range(0, len(items), count):
        for window in answer_in_windows(model, items[at : at + count]):
            records += (json.loads(json_line(one)) for one in window if not one["error"])
            errors += (one["error"] for one in window if one["error"])
        if len(records) >= count:
            break
    return records[:count], errors


def _check_free(out: Path, extensions: Sequence[str], args: argparse.Namespace) -> None:
    check_output(out, extensions, args.file, args.topics)
    if out.exists() and not args.overwrite:
        raise InputError(f"{out} may hold corrections; choose another --out, or --overwrite")


def _with_question(item: WorkItem, column: str | None) -> WorkItem:
    """What the model was asked, under the name that `train` reads with no option."""
    if not item.question:
        return item
    others = {name: cell for name, cell in item.cells.items() if name != column}
    return item._replace(cells=others | {"question": item.question})


if __name__ == "__main__":
    sys.exit(main())
