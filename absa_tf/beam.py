"""Apache Beam: a model handler for `RunInference`, and a reader of review files."""

import inspect
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any, TypeAlias

try:
    import apache_beam as beam
except ModuleNotFoundError:
    raise ModuleNotFoundError(
        "absa_tf.beam needs Apache Beam. Install the beam extra: pip install apache-beam"
    ) from None
import numpy as np
from apache_beam.io import fileio
from apache_beam.io.filesystem import CompressionTypes
from apache_beam.io.filesystems import FileSystems
from apache_beam.ml.inference.base import ModelHandler, PredictionResult

import absa_tf
from absa_tf.bulk.stream import WorkItem, answer_in_windows, work_item
from absa_tf.data import ReadOptions, open_table
from absa_tf.data.formats.typed import plain
from absa_tf.data.rows.building import InputRow, ParsedRow, RowBuilder
from absa_tf.data.rows.columns import find_columns
from absa_tf.data.rows.options import DEFAULT_OPTIONS
from absa_tf.data.topics import Topics, TopicSource, is_topic_file, read_topics
from absa_tf.errors import InputError
from absa_tf.inference.layout import Record, free_name
from absa_tf.inference.queries import checked_questions
from absa_tf.records import MAX_REQUEST_ROWS, Analyzer
from absa_tf.runs import run_folder

__all__ = ["AspectModelHandler", "ReadReviews"]

Review: TypeAlias = str | Mapping[str, Any] | InputRow
SOURCE = "source"
_USUAL_MIN_BATCH = 256


class _SharedModel:
    """For Beam to share between processes: its proxy passes on methods, and no properties."""

    def __init__(self, model: Analyzer) -> None:
        self._model = model

    def apply(self, work: Callable[..., Any], *arguments: Any) -> Any:
        return work(self._model, *arguments)


class AspectModelHandler(ModelHandler[Any, PredictionResult, Any]):
    """Answers texts, dicts of columns, or the rows of `ReadReviews`.

    Each result's `inference` is the record that `absa-tf predict` writes: the row's own columns,
    then `aspects`, any `opinions`, and `error`. A bad row has an `error` and fails nothing.

    Args:
        run: A ready-made model, or a run folder: on every worker, or at an address such as gs://.
        topics: As for `absa_tf.load`, like `int8` and `bfloat16`.
        explain: Whether each aspect gets its word weights.
        options: Which keys of a dict hold the text and the aspect, if their names are unusual.
        question: What the texts answer, unless a row names its own. Also in `inference_args`.
        **kwargs: Beam's usual ones, such as `max_batch_size`, `large_model` and `env_vars`.
    """

    def __init__(
        self,
        run: str | Path = "reviews-small",
        *,
        topics: TopicSource | None = None,
        int8: bool | None = None,
        bfloat16: bool = False,
        explain: bool = False,
        options: ReadOptions = DEFAULT_OPTIONS,
        question: str | None = None,
        **kwargs: Any,
    ) -> None:
        known = {*inspect.signature(ModelHandler.__init__).parameters, "env_vars"}
        if unknown := sorted(kwargs.keys() - known):  # Beam would ignore a misspelt one.
            raise TypeError(f"AspectModelHandler takes no argument {unknown[0]!r}")
        super().__init__(**_with_batch_sizes(kwargs))
        self._run, self._explain, self._options = str(run), explain, options
        (self._question,) = checked_questions(1, question)
        # A file of topics is read here, because the workers may not have it.
        self._settings: dict[str, Any] = {
            "topics": None if topics is None else _read_topics(topics),
            "int8": int8,
            "bfloat16": bfloat16,
        }

    def load_model(self) -> Any:
        with tempfile.TemporaryDirectory() as scratch:  # A loaded model outlives its folder.
            run = _fetch_run(self._run, Path(scratch)) if _is_remote(self._run) else self._run
            model = absa_tf.load(run, **self._settings)
        return _SharedModel(model) if self.share_model_across_processes() else model

    def update_model_path(self, model_path: str | None = None) -> None:
        self._run = model_path or self._run

    def validate_inference_args(self, inference_args: dict[str, Any] | None) -> None:
        if unknown := sorted((inference_args or {}).keys() - {"question"}):
            raise InputError(f"inference_args takes only 'question', not {unknown[0]!r}")

    def run_inference(
        self, batch: Sequence[Review], model: Any, inference_args: dict[str, Any] | None = None
    ) -> Iterable[PredictionResult]:
        question = (inference_args or {}).get("question", self._question)
        if self.share_model_across_processes():
            records = model.apply(_answer, batch, self._options, question, self._explain)
        else:
            records = _answer(model, batch, self._options, question, self._explain)
        return [PredictionResult(*pair, self._run) for pair in zip(batch, records, strict=True)]

    def get_metrics_namespace(self) -> str:
        return "absa_tf"


def _with_batch_sizes(kwargs: dict[str, Any]) -> dict[str, Any]:
    """Our usual sizes, as far as they fit those given."""
    given = {name: value for name, value in kwargs.items() if value is not None}
    if given.keys() & {"max_batch_weight", "element_size_fn"}:
        return given
    most = given.get("max_batch_size", max(MAX_REQUEST_ROWS, given.get("min_batch_size", 0)))
    return {"min_batch_size": min(_USUAL_MIN_BATCH, most), "max_batch_size": most} | given


def _answer(
    model: Analyzer,
    batch: Sequence[Review],
    options: ReadOptions,
    question: str | None,
    explain: bool,
) -> list[Record]:
    items = [_work_item(review, model, options, question) for review in batch]
    return [one for window in answer_in_windows(model, items, explain=explain) for one in window]


def _work_item(
    review: Any, model: Analyzer, options: ReadOptions, question: str | None
) -> WorkItem:
    if isinstance(review, InputRow):
        return work_item(review, model, questions=_asked(review, question))
    values, problem = {"text": review}, None
    options = options if isinstance(review, Mapping) else DEFAULT_OPTIONS
    if isinstance(review, Mapping):
        values = {str(key): _cell(value) for key, value in review.items()}
    elif not isinstance(review, str | None):
        values, problem = {}, f"a review is a text or a dict, not {type(review).__name__}"
    try:
        columns = find_columns(list(values), options)
    except InputError as error:
        columns, problem = find_columns(["text"], DEFAULT_OPTIONS), problem or str(error)
    row = RowBuilder().build(ParsedRow(0, values, problem), columns)
    return work_item(row, model, names_line=False, questions=_asked(row, question))


def _asked(row: InputRow, question: str | None) -> dict[str, str]:
    has_own = row.columns.question and row.cell(row.columns.question)
    return {row.columns.text: question} if question and not has_own else {}


class ReadReviews(beam.PTransform):
    """The rows of every file that matches `pattern`, in any format that `predict` reads.

    Beam keeps no order, so each row gains the column `source`: its file and line, as `FILE:LINE`.
    """

    def __init__(self, pattern: str | Path, options: ReadOptions = DEFAULT_OPTIONS) -> None:
        super().__init__()
        self._pattern, self._options = str(pattern), options

    def expand(self, start: Any) -> Any:
        return (
            start
            | fileio.MatchFiles(self._pattern, fileio.EmptyMatchTreatment.DISALLOW)
            | "Share out the files" >> beam.Reshuffle()
            | beam.FlatMap(_rows, self._options)
            # Otherwise one worker would also answer all of a file that it reads.
            | "Share out the rows" >> beam.Reshuffle()
        )


def _rows(file: Any, options: ReadOptions) -> Iterator[Any]:
    with tempfile.TemporaryDirectory() as scratch:
        local = Path(file.path)
        if _is_remote(file.path):
            local = _fetch(file.path, Path(scratch))
        with open_table(local, options) as table:
            for row in table:
                yield _with_source(row, f"{file.path}:{row.line}")


def _with_source(row: InputRow, source: str) -> InputRow:
    names = {key: free_name(key, [SOURCE], row.values) for key in row.values}
    roles = vars(row.columns).items()
    moved: dict[str, Any] = {
        role: names[key] for role, key in roles if isinstance(key, str) and key in names
    }
    values = {SOURCE: source} | {names[key]: one for key, one in row.values.items()}
    return replace(row, values=values, columns=replace(row.columns, **moved))


def _cell(value: Any) -> Any:
    return plain(value.tolist() if isinstance(value, np.ndarray | np.generic) else value)


def _is_remote(address: str) -> bool:
    return FileSystems.get_scheme(address) is not None


def _read_topics(source: TopicSource) -> Topics:
    if not (isinstance(source, str) and is_topic_file(source) and _is_remote(source)):
        return read_topics(source)
    with tempfile.TemporaryDirectory() as scratch:
        return read_topics(_fetch(source, Path(scratch)))


def _fetch_run(address: str, folder: Path) -> Path:
    files = [FileSystems.join(address, name) for name in run_folder.FILES]
    if not [_fetch(file, folder) for file in files if FileSystems.exists(file)]:
        raise InputError(f"{address} is not a run; copy a folder that train wrote to there")
    return folder


def _fetch(address: str, folder: Path) -> Path:
    copy = folder / PurePosixPath(address).name
    with (
        FileSystems.open(address, compression_type=CompressionTypes.UNCOMPRESSED) as remote,
        copy.open("wb") as local,
    ):
        shutil.copyfileobj(remote, local)
    return copy
