"""The options that `report` and `analyze` share."""

import argparse
from dataclasses import fields
from pathlib import Path

from absa_tf.reporting.options import ReportOptions

DEFAULT_MODEL = "reviews-small"


def add_report_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the report").add_argument
    add("--out", type=Path, required=True, metavar="FILE.html", help="the page to write")
    add("--by", action="append", default=[], metavar="COLUMN", help="break down by it; repeatable")
    add("--title", default=ReportOptions.title, help="the page's heading")
    add("--tables", metavar="FILE", help="also write every table: .xlsx, or .csv for a file each")
    add("--csv", metavar="FILE.csv", help="also write the table of every aspect")
    add(
        "--compare",
        nargs=2,
        metavar="PERIOD",
        help="explain the change between two periods, such as 2024-Q1 2024-Q2",
    )
    add("--save-topics", metavar="FILE.yaml", help="write the themes, to edit and give to --topics")
    add("--keep-duplicates", action="store_true", help="count a repeated review every time")
    add("--date-column", metavar="NAME", help="default: the one that holds dates")
    add("--date-format", metavar="FORMAT", help="such as %%d/%%m/%%Y (default: as the dates show)")
    add("--synonyms", metavar="FILE", help="lines such as: staff, waiter, waitress")
    add(
        "--no-grouping",
        dest="grouping",
        action="store_false",
        help="keep plurals and near-synonyms apart",
    )
    add("--neutral", action="store_true", help="rank neutral mentions too")
    add(
        "--min-confidence",
        type=float,
        default=ReportOptions.min_confidence,
        metavar="P",
        help="leave less sure answers out of the rankings (default: %(default)s)",
    )


def report_options(args: argparse.Namespace) -> ReportOptions:
    return ReportOptions(**{one.name: getattr(args, one.name) for one in fields(ReportOptions)})
