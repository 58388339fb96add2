"""`absa-tf report`: turn predictions into one HTML page."""

import argparse
import logging
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path

from tqdm import tqdm

from absa_tf.bulk.spreadsheets import TABLE_EXTENSIONS
from absa_tf.cli import command
from absa_tf.reporting.names import read_synonyms
from absa_tf.reporting.report_page import write_report_page, write_summary_table
from absa_tf.reporting.reviews import read_reviews
from absa_tf.reporting.tallies import summarise
from absa_tf.runs.writing import check_output

logger = logging.getLogger("absa_tf.report")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="absa-tf report", description="Turn predictions into one self-contained HTML page."
    )
    add = parser.add_argument
    add("predictions", type=Path, help="any output of predict, or - for standard input")
    add("--out", type=Path, required=True, metavar="FILE.html", help="the page to write")
    add("--csv", type=Path, metavar="FILE.csv", help="also write the table of every aspect")
    add("--by", action="append", default=[], metavar="COLUMN", help="break down by it; repeatable")
    add("--date-column", metavar="NAME", help="default: one named date, timestamp or the like")
    add("--date-format", metavar="FORMAT", help="such as %%d/%%m/%%Y (default: ISO or Unix time)")
    add("--synonyms", type=Path, metavar="FILE", help="lines such as: staff, waiter, waitress")
    add("--title", default="What customers say", help="the page's heading")
    add("--encoding", help="of a table that was saved again (default: utf-8)")
    return parser


@contextmanager
def _rereadable(path: Path) -> Iterator[Path]:
    """A pipe is copied, because a report reads twice: first to count, then to quote."""
    if str(path) != "-" and not path.is_fifo():
        yield path
        return
    with (
        nullcontext(sys.stdin.buffer) if str(path) == "-" else path.open("rb") as pipe,
        tempfile.NamedTemporaryFile(prefix="piped-predictions-") as copy,
    ):
        shutil.copyfileobj(pipe, copy)
        copy.flush()
        yield Path(copy.name)


@command
def main(argv: Sequence[str] | None = None) -> None:
    args = _parser().parse_args(argv)
    check_output(args.out, (".html", ".htm"), args.predictions, args.synonyms)
    if args.csv:
        check_output(args.csv, TABLE_EXTENSIONS, args.predictions, args.synonyms)
    synonyms = read_synonyms(args.synonyms) if args.synonyms else None

    with _rereadable(args.predictions) as path:
        summary = summarise(
            tqdm(read_reviews(path, args.encoding), "counting", unit=" reviews", disable=None),
            by=args.by,
            date_column=args.date_column,
            date_format=args.date_format,
            synonyms=synonyms,
        )
        whole = summary.whole
        again = read_reviews(path, args.encoding, is_again=True)
        quoting = tqdm(again, "quoting", whole.reviews, unit=" reviews", disable=None)
        write_report_page(args.out, summary, quoting, title=args.title)
    if args.csv:
        write_summary_table(args.csv, summary)
    logger.info(
        f"{whole.reviews:,} reviews, {whole.split.total():,} mentions of "
        f"{len(whole.aspects):,} aspects"
    )
    print(args.out)


if __name__ == "__main__":
    sys.exit(main())
