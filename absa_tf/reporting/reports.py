"""From predictions to a page and its tables."""

import gc
import logging
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from html import escape
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tqdm import tqdm

import absa_tf
from absa_tf.bulk.job import OUTPUT_EXTENSIONS
from absa_tf.bulk.spreadsheets import TABLE_EXTENSIONS, write_table
from absa_tf.data.topics import TopicSource, read_topics
from absa_tf.errors import InputError
from absa_tf.inference.frames import is_frame
from absa_tf.inference.layout import Record
from absa_tf.records import Analyzer, Prediction
from absa_tf.reporting.counting.figures import Figures
from absa_tf.reporting.counting.names import read_synonyms
from absa_tf.reporting.counting.tables import TABLES, aspect_rows
from absa_tf.reporting.counting.tallies import common_errors, tally
from absa_tf.reporting.drawing.report_page import write_report_page
from absa_tf.reporting.drawing.sheets import table_files, write_tables
from absa_tf.reporting.drawing.templates import counted
from absa_tf.reporting.drawing.topics_file import write_topics
from absa_tf.reporting.options import ReportOptions
from absa_tf.reporting.reading.compared_periods import read_periods
from absa_tf.reporting.reading.feedback import gather
from absa_tf.reporting.reading.filing import FiledFindings, Filer, choose_filer
from absa_tf.reporting.reading.reviews import Review, frame_reviews, listed_reviews, read_files
from absa_tf.runs.writing import check_output

if TYPE_CHECKING:
    from pandas import DataFrame

_LOGGED_ERRORS = 3

logger = logging.getLogger(__name__)


class Report:
    """A report that was written. A notebook shows its page."""

    def __init__(self, path: Path, figures: Figures, filed: FiledFindings | None) -> None:
        self.path, self.figures, self.filed = path, figures, filed
        self._page = path.read_text(encoding="utf-8")  # The file may be replaced later.

    @cached_property
    def tables(self) -> "dict[str, DataFrame]":
        """Those of `--tables`, by name."""
        import pandas  # Slow to import.

        frames = {}
        for name, table in TABLES.items():
            header, *rows = table(self.figures)
            frames[name] = pandas.DataFrame(rows, columns=header)
        return frames

    def __repr__(self) -> str:
        return f"Report({str(self.path)!r})"

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles, script and address apart from the notebook's.
        return (
            '<iframe title="Report" sandbox="allow-scripts allow-downloads" '
            f'style="width:100%;height:760px;border:0" srcdoc="{escape(self._page)}"></iframe>'
        )


class ReportWriter:
    """Making one checks the report's files and options, so that mistakes cost no work."""

    def __init__(self, out: Path, options: ReportOptions, *reads: str | Path | None) -> None:
        self.out, self.options = out, options
        tables = [Path(options.csv)] if options.csv else []
        tables += table_files(Path(options.tables)) if options.tables else []
        saved = [Path(options.save_topics)] if options.save_topics else []
        self.files = [out, *tables, *saved]
        check_output(out, (".html", ".htm"), options.synonyms, *reads)
        for table in tables:
            check_output(table, TABLE_EXTENSIONS, options.synonyms, *reads)
        for file in saved:
            check_output(file, (".yaml", ".yml"), options.synonyms, *reads)
        if len({table.resolve() for table in tables}) < len(tables):
            raise InputError(f"--csv and --tables would both write {tables[0]}; rename one")
        self.synonyms = read_synonyms(Path(options.synonyms)) if options.synonyms else {}
        self.compared = read_periods(options.compare) if options.compare else None

    def check_filer(self, filer: Filer | None) -> None:
        if self.options.save_topics and not filer:
            raise InputError(
                "--save-topics has no themes to save: find them with `report --themes`, or with "
                "`analyze` without --no-themes, and a model such as reviews-small"
            )

    def write(
        self,
        parts: Iterable[Review],
        filer: Filer | None = None,
        topics: Iterable[str] = (),
        ranks_aspects: bool = False,
    ) -> Report:
        """`topics` are those that were asked for, so that the page can name any that is absent."""
        self.check_filer(filer)
        options = self.options
        with _without_garbage_collection():
            parts = tqdm(parts, "reading", unit=" texts", disable=None)
            feedback = gather(parts, options.keep_duplicates)
            if feedback.reviews or feedback.ratings_alone or feedback.failed:
                options.check_columns(feedback.columns)
            filed = filer.file(feedback) if filer else None
            if filed:
                feedback = filed.applied(feedback)
            elif ranks_aspects:
                feedback = feedback._replace(has_topics=False)
            else:
                _log_unfiled(feedback.reviews)
            figures = Figures(tally(feedback, options, self.synonyms), self.compared)
            write_report_page(self.out, figures, options, topics)
        if options.csv:
            write_table(Path(options.csv), partial(aspect_rows, figures))
        if options.tables:
            write_tables(Path(options.tables), figures)
        if filed and options.save_topics and filed.topics:
            write_topics(Path(options.save_topics), filed.topics)
        self._log(figures, filed)
        return Report(self.out, figures, filed)

    def _log(self, figures: Figures, filed: FiledFindings | None) -> None:
        tallies = figures.tallies
        counts = {"review": len(tallies.reviews), "mention": len(tallies.mentions)}
        counts |= {"rating": len(tallies.ratings.values)} if tallies.ratings else {}
        counts |= {"found theme": len(filed.filing.themes)} if filed and filed.filing.themes else {}
        logger.info(", ".join(counted(number, noun) for noun, number in counts.items()))
        if filed and not filed.has_topics:
            unsaved = f", and {self.options.save_topics} is not written"
            logger.info(
                "too few opinions are alike to show a theme, so aspects are ranked"
                + unsaved * bool(self.options.save_topics)
            )
        if tallies.duplicates:
            logger.info(f"{counted(tallies.duplicates, 'duplicate')} left out (--keep-duplicates)")
        for message, rows in common_errors(tallies.failed)[:_LOGGED_ERRORS]:
            logger.info(f"{counted(len(rows), 'row')} not analysed: {message}")


def _log_unfiled(reviews: Sequence[Review]) -> None:
    filed = {one.source for one in reviews if one.has_topics}
    unfiled = sorted({one.source for one in reviews if one.mentions} - filed)
    if filed and unfiled:
        logger.warning(
            f"no topics in {', '.join(unfiled)}: its findings count as 'other'. "
            "--themes or --topics files all the files alike"
        )


@contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """Millions of small objects are made and all are kept, so looking for cycles is wasted."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def write_report(
    predictions: "str | PathLike[str] | DataFrame | Iterable[Prediction | Record | str | Path]",
    out: str | PathLike[str],
    *,
    text: Hashable | None = None,
    encoding: str | None = None,
    model: Analyzer | str | Path | None = None,
    topics: TopicSource | None = None,
    themes: bool = True,
    **options: Any,
) -> Report:
    """Write the page of `absa-tf report`, and return it with its tables.

    Example:
        report = write_report(model.predict_frame(frame), "report.html", model=model)
        report.tables["drivers"]

    Args:
        predictions: What `predict` or `predict_frame` returned, or files of `absa-tf predict`.
        out: The page to write.
        text: A frame's column of reviews, if its name is not a usual one.
        encoding: A file's, if it is not UTF-8.
        model: A model or its name, to find themes and reasons. If it has topics, the predictions
            keep theirs.
        topics: Those to file the findings under anew, by `model` or else by the default one.
        themes: With False, none are found, and without topics aspects are ranked.
        **options: Those of `ReportOptions`.
    """
    reviews, files = _reviews(predictions, text, encoding)
    topic_file = [topics] if isinstance(topics, str | Path) else []
    writer = ReportWriter(Path(out), ReportOptions(**options), *files, *topic_file)
    given = {} if topics is None else read_topics(topics)
    if isinstance(model, str | Path):
        model = absa_tf.load(model)
    elif model is None and given:
        model = absa_tf.load()
    keeps_topics = bool(model and model.has_topics and not given)
    filer = choose_filer(model, given, themes, keeps_topics) if model else None
    return writer.write(reviews, filer, given, ranks_aspects=not (themes or keeps_topics))


def _reviews(
    predictions: Any, text: Hashable | None, encoding: str | None
) -> tuple[Iterator[Review], list[Path]]:
    """They are read only once asked for. The paths are of any files that they come from."""
    if is_frame(predictions):
        return frame_reviews(predictions, text), []
    is_file = isinstance(predictions, str | PathLike)
    listed: list[Any] = [Path(predictions)] if is_file else list(predictions)
    if not all(isinstance(one, PathLike) or _names_file(one) for one in listed):
        return listed_reviews(listed), []
    paths = list(map(Path, listed))
    return read_files(paths, encoding), paths


def _names_file(one: object) -> bool:
    """A list of strings may also be reviews that were not predicted yet."""
    return isinstance(one, str) and one.lower().removesuffix(".gz").endswith(OUTPUT_EXTENSIONS)
