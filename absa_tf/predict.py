"""`absa-tf predict`: find aspects and their sentiment, in one text or in a whole file."""

import argparse
import logging
import os
import sys
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from absa_tf.bulk.job import OUTPUT_EXTENSIONS, Job
from absa_tf.bulk.questions import read_questions
from absa_tf.bulk.spreadsheets import check_width
from absa_tf.bulk.stream import WorkItem, work_items
from absa_tf.cli import command
from absa_tf.cli.predicting import add_job_arguments, check_job_arguments, log_notes, open_job
from absa_tf.cli.reading import read_options
from absa_tf.data.input_file import open_table
from absa_tf.data.topics import read_topics
from absa_tf.runs.run_folder import check_run
from absa_tf.runs.writing import check_output

USAGE = """%(prog)s (RUN | --server HOST:PORT --name NAME)
         (FILE | --text TEXT [--aspect TERM ...]) [--out FILE] [options]"""

logger = logging.getLogger("absa_tf.predict")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="absa-tf predict", usage=USAGE, description="Find aspects and their sentiment."
    )
    add = parser.add_argument
    add("paths", nargs="*", type=Path, metavar="RUN FILE", help="FILE may be - for standard input")
    add("--text", action="append", help="a text to analyse instead of a file; repeatable")
    add("--aspect", action="extend", nargs="+", metavar="TERM", help="what to ask of each --text")
    add("--out", type=Path, metavar="FILE", help=".jsonl, or a table: .csv .tsv .xlsx .parquet")
    add_job_arguments(parser)
    return parser


def _parse(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = _parser()
    args = parser.parse_intermixed_args(argv)
    check_job_arguments(parser, args)
    if not (args.server or args.paths):
        parser.error(
            "give a run folder or a ready-made model, such as reviews-small, or --server and --name"
        )
    args.run = None if args.server else args.paths.pop(0)
    if not (args.paths or args.text or sys.stdin.isatty()):
        args.paths = [Path("-")]
    if len(args.paths) + bool(args.text) != 1:
        parser.error("give one model (RUN or --server) and one input (FILE or --text)")
    args.file = None if args.text else args.paths[0]
    if args.aspect and args.file:
        parser.error("--aspect goes with --text; a file names its aspects in an aspect column")
    return args


def _show(job: Job, texts: list[str], terms: list[str] | None, question: str) -> None:
    from absa_tf.reporting.drawing.terminal import describe  # Its package is slow to import.

    colour = not os.environ.get("NO_COLOR")
    asked: dict[str, Any] = {"questions": question} if question else {}
    queries = [terms] * len(texts)
    for prediction in job.analyzer.predict(texts, queries, explain=job.explain, **asked):
        print(describe(prediction, job.analyzer.labels, colour=colour))


@command
def main(argv: Sequence[str] | None = None) -> None:
    args = _parse(argv)
    if args.run:
        check_run(args.run)
    if args.out:
        check_output(args.out, OUTPUT_EXTENSIONS, args.file, args.topics)
    topics = None if args.topics is None else read_topics(args.topics)
    with ExitStack() as stack:
        table = args.file and stack.enter_context(open_table(args.file, read_options(args)))
        questions = read_questions(args.question, table.questions if table else ["text"])
        question = questions.get("text", "")
        check_width(args.out, len(table.header) if table else 1)
        job = open_job(args, topics, stack, shows_progress=not args.text)
        items: Iterable[WorkItem]
        if table:
            items = work_items(table, job.analyzer, questions)
        elif args.out or not sys.stdout.isatty():
            asked = {"question": question} if question else {}
            rows = ({"text": text} | asked for text in args.text)
            items = [WorkItem(row, args.aspect or (), question=question) for row in rows]
        else:
            _show(job, args.text, args.aspect, question)
            return
        if args.out:
            counts = job.to_file(items, args.out, restart=args.restart)
        else:
            counts = job.to_stream(items, sys.stdout.buffer)
    if table:
        log_notes(table)
    if table or args.out:
        logger.info(counts)


if __name__ == "__main__":
    sys.exit(main())
