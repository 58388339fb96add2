"""`absa-tf report`: turn predictions into one HTML page."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from absa_tf.cli import command
from absa_tf.cli.reporting import add_report_arguments, report_options
from absa_tf.reporting.reading.reviews import read_reviews
from absa_tf.reporting.reports import Report


@command
def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        prog="absa-tf report", description="Turn predictions into one self-contained HTML page."
    )
    add = parser.add_argument
    add("predictions", type=Path, help="any output of predict, or - for standard input")
    add("--encoding", help="of a table that was saved again (default: utf-8)")
    add("--rating-column", metavar="NAME", help="default: one named rating, stars or the like")
    add_report_arguments(parser)
    args = parser.parse_args(argv)
    report = Report(args.out, report_options(args), args.predictions)
    report.write(read_reviews(args.predictions, args.encoding))
    print(args.out)


if __name__ == "__main__":
    sys.exit(main())
