"""From predictions to a page and its tables."""

import logging
from collections.abc import Hashable, Iterable
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from tqdm import tqdm

from absa_tf.bulk.spreadsheets import TABLE_EXTENSIONS, write_table
from absa_tf.errors import InputError
from absa_tf.inference.frames import is_frame
from absa_tf.inference.layout import Record
from absa_tf.records import Prediction
from absa_tf.reporting.counting.names import read_synonyms
from absa_tf.reporting.counting.tables import aspect_rows, table_files, write_tables
from absa_tf.reporting.counting.tallies import common_errors, tally
from absa_tf.reporting.drawing.report_page import write_report_page
from absa_tf.reporting.drawing.templates import counted
from absa_tf.reporting.options import ReportOptions
from absa_tf.reporting.reading.reviews import Review, frame_reviews, listed_reviews, read_reviews
from absa_tf.runs.writing import check_output

if TYPE_CHECKING:
    from pandas import DataFrame

_LOGGED_ERRORS = 3

logger = logging.getLogger(__name__)


class Report:
    """A report to be written. Making one checks its files, so that mistakes cost no work."""

    def __init__(self, out: Path, options: ReportOptions, *reads: str | Path | None) -> None:
        self.options = options
        tables = [Path(options.csv)] if options.csv else []
        tables += table_files(Path(options.tables)) if options.tables else []
        self.out, self.files = out, [out, *tables]
        check_output(out, (".html", ".htm"), options.synonyms, *reads)
        for table in tables:
            check_output(table, TABLE_EXTENSIONS, options.synonyms, *reads)
        if len({table.resolve() for table in tables}) < len(tables):
            raise InputError(f"--csv and --tables would both write {tables[0]}; rename one")
        self.synonyms = read_synonyms(Path(options.synonyms)) if options.synonyms else {}

    def write(self, reviews: Iterable[Review], topics: Iterable[str] = ()) -> None:
        """`topics` are those that were asked for, so that the page can name any that is absent."""
        options = self.options
        tallies = tally(
            tqdm(reviews, "counting", unit=" reviews", disable=None), options, self.synonyms
        )
        write_report_page(self.out, tallies, options, topics)
        if options.csv:
            write_table(Path(options.csv), partial(aspect_rows, tallies))
        if options.tables:
            write_tables(Path(options.tables), tallies)
        counts = {"review": len(tallies.reviews), "mention": len(tallies.mentions)}
        counts |= {"rating": len(tallies.ratings.values)} if tallies.ratings else {}
        logger.info(", ".join(counted(number, noun) for noun, number in counts.items()))
        for message, rows in common_errors(tallies.failed)[:_LOGGED_ERRORS]:
            logger.info(f"{counted(len(rows), 'row')} not analysed: {message}")


def write_report(
    predictions: "str | PathLike[str] | DataFrame | Iterable[Prediction | Record]",
    out: str | PathLike[str],
    *,
    text: Hashable | None = None,
    encoding: str | None = None,
    **options: Any,
) -> None:
    """Write the page of `absa-tf report`.

    Example:
        write_report(model.predict_frame(frame), "report.html", by=["product"], tables="all.xlsx")

    Args:
        predictions: What `predict` or `predict_frame` returned, or a file of `absa-tf predict`.
        out: The page to write.
        text: A frame's column of reviews, if its name is not a usual one.
        encoding: A file's, if it is not UTF-8.
        **options: Those of `ReportOptions`.
    """
    if isinstance(predictions, str | PathLike):
        path = Path(predictions)
        Report(Path(out), ReportOptions(**options), path).write(read_reviews(path, encoding))
    elif is_frame(predictions):
        reviews = frame_reviews(cast("DataFrame", predictions), text)
        Report(Path(out), ReportOptions(**options)).write(reviews)
    else:
        Report(Path(out), ReportOptions(**options)).write(listed_reviews(predictions))
