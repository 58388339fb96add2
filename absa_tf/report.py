"""`absa-tf report`: turn predictions into one HTML page."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

import absa_tf
from absa_tf.cli import command
from absa_tf.cli.predicting import add_int8_argument
from absa_tf.cli.process import start_tensorflow
from absa_tf.cli.reporting import DEFAULT_MODEL, add_report_arguments, report_options
from absa_tf.data.topics import read_topics
from absa_tf.reporting.reading.filing import choose_filer
from absa_tf.reporting.reading.reviews import read_files
from absa_tf.reporting.reports import ReportWriter
from absa_tf.runs.run_folder import check_run


def _parse(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="absa-tf report",
        usage="%(prog)s FILE... --out FILE.html [--topics TOPICS] [--by COLUMN] [options]",
        description="Turn predictions into one self-contained HTML page.",
    )
    add = parser.add_argument
    add("files", type=Path, nargs="+", metavar="FILE", help="outputs of predict; - reads a pipe")
    add("--encoding", help="of a table that was saved again (default: utf-8)")
    add("--rating-column", metavar="NAME", help="default: one named rating, stars or the like")
    add = parser.add_argument_group("filing anew, which needs a model").add_argument
    add("--topics", help="names with commas between them, or a YAML file of example phrases")
    add(
        "--themes",
        action=argparse.BooleanOptionalAction,
        help="find themes (default: with --topics or --model); --no-themes alone ranks aspects",
    )
    add("--model", type=Path, metavar="RUN", help=f"a name or a folder (default: {DEFAULT_MODEL})")
    add_int8_argument(add)
    add_report_arguments(parser)
    return parser.parse_intermixed_args(argv)


@command
def main(argv: Sequence[str] | None = None) -> None:
    args = _parse(argv)
    writer = ReportWriter(args.out, report_options(args), *args.files, args.topics)
    topics = {} if args.topics is None else read_topics(args.topics)
    finds_themes = bool(topics or args.model) if args.themes is None else args.themes
    filer = None
    if topics or finds_themes:
        run = args.model or Path(DEFAULT_MODEL)
        check_run(run)
        start_tensorflow()
        filer = choose_filer(
            absa_tf.load(run, int8=args.int8), topics, finds_themes, keeps_topics=False
        )
    reviews = read_files(args.files, args.encoding)
    writer.write(reviews, filer, topics, ranks_aspects=args.themes is False)
    print(args.out)


if __name__ == "__main__":
    sys.exit(main())
