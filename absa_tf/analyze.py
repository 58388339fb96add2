"""`absa-tf analyze`: from a file of reviews to a report, in one step."""

import argparse
import logging
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from absa_tf.bulk.job import OUTPUT_EXTENSIONS
from absa_tf.bulk.journal import read_answers
from absa_tf.bulk.questions import read_questions
from absa_tf.bulk.spreadsheets import check_width
from absa_tf.bulk.stream import work_items
from absa_tf.cli import command
from absa_tf.cli.predicting import add_job_arguments, check_job_arguments, log_notes, open_job
from absa_tf.cli.reading import read_options
from absa_tf.cli.reporting import DEFAULT_MODEL, add_report_arguments, report_options
from absa_tf.data.input_file import open_table
from absa_tf.data.topics import read_topics
from absa_tf.errors import InputError
from absa_tf.reporting.reading.filing import choose_filer
from absa_tf.reporting.reading.reviews import listed_reviews
from absa_tf.reporting.reports import ReportWriter
from absa_tf.runs.run_folder import check_run
from absa_tf.runs.writing import check_output

_ROLES = ("text", "aspect", "start", "end", "question")  # The report names those that it reads.

logger = logging.getLogger("absa_tf.analyze")


def _parse(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="absa-tf analyze",
        usage="%(prog)s FILE --out FILE.html [--topics TOPICS] [--by COLUMN] [options]",
        description="Find what reviews complain about and praise, and write one HTML page.",
    )
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="the reviews, or - for standard input")
    add("--model", type=Path, metavar="RUN", help=f"a name or a folder (default: {DEFAULT_MODEL})")
    add("--predictions", type=Path, metavar="FILE", help="also keep them, for another `report`")
    add("--no-themes", dest="themes", action="store_false", help="rank aspects, or only --topics")
    add_report_arguments(parser)
    add_job_arguments(parser)
    args = parser.parse_args(argv)
    check_job_arguments(parser, args)
    if args.server and args.model:
        parser.error("give one model: --model or --server")
    args.run = None if args.server else args.model or Path(DEFAULT_MODEL)
    return args


@command
def main(argv: Sequence[str] | None = None) -> None:
    args = _parse(argv)
    if args.run:
        check_run(args.run)
    reads = (args.file, args.topics)
    writer = ReportWriter(args.out, report_options(args), *reads)
    if args.predictions:
        check_output(args.predictions, OUTPUT_EXTENSIONS, args.synonyms, *reads)
        if args.predictions.resolve() in map(Path.resolve, writer.files):
            raise InputError(f"the report also writes {args.predictions}; rename --predictions")
    topics = None if args.topics is None else read_topics(args.topics)
    with ExitStack() as stack:
        table = stack.enter_context(open_table(args.file, read_options(args), _ROLES))
        if table.format not in ("jsonl", "json"):  # There, a later row may bring the column.
            writer.options.check_columns(
                [one for one in table.header if one not in table.questions]
            )
        questions = read_questions(args.question, table.questions)
        check_width(args.predictions, len(table.header))
        job = open_job(args, topics, stack)
        filer = choose_filer(job.analyzer, topics or {}, args.themes, job.analyzer.has_topics)
        writer.check_filer(filer)
        items = work_items(table, job.analyzer, questions)
        with job.answering(items, args.out, restart=args.restart) as (journal, counts):
            log_notes(table)
            logger.info(counts)
            filed = writer.write(listed_reviews(read_answers(journal)), filer, topics or ()).filed
            if args.predictions:
                job.save(journal, args.predictions, filed.amended if filed else None)
    print(args.out)


if __name__ == "__main__":
    sys.exit(main())
