"""Apache Beam: a model handler for `RunInference`, and a reader of review files."""

import atexit
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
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
from absa_tf.bulk.stream import Task, answer_in_windows, task_for
from absa_tf.data import ReadOptions, open_table
from absa_tf.data.columns import find_columns
from absa_tf.data.formats.typed import plain
from absa_tf.data.options import DEFAULT_OPTIONS
from absa_tf.data.rows import Entry, Row, RowBuilder
from absa_tf.data.topics import TopicSource, read_topics
from absa_tf.errors import InputError
from absa_tf.inference.layout import free_name
from absa_tf.records import MAX_REQUEST_ROWS, Analyzer
from absa_tf.runs import run_folder

__all__ = ["AspectModelHandler", "ReadReviews"]

Review: TypeAlias = str | Mapping[str, Any] | Row
SOURCE = "source"


class AspectModelHandler(ModelHandler[Any, PredictionResult, Any]):
    """Answers texts, dicts of columns, or the rows of `ReadReviews`.

    Each result's `inference` is the record that `absa-tf predict` writes: the row's own columns,
    then `aspects`, any `opinions`, and `error`. A bad row has an `error` and fails nothing.

    Args:
        run: A ready-made model, or a run folder: on every worker, or at an address such as gs://.
        topics: As for `absa_tf.load`, like `int8` and `bfloat16`.
        explain: Whether each aspect gets its word weights.
        options: Which keys of a dict hold the text and the aspect, if their names are unusual.
    """

    def __init__(
        self,
        run: str | Path = "reviews-small",
        *,
        topics: TopicSource | None = None,
        int8: bool = False,
        bfloat16: bool = False,
        explain: bool = False,
        options: ReadOptions = DEFAULT_OPTIONS,
    ) -> None:
        super().__init__()
        self._run, self._explain, self._options = str(run), explain, options
        # A file of topics is read here, because the workers may not have it.
        self._settings: dict[str, Any] = {
            "topics": None if topics is None else read_topics(topics),
            "int8": int8,
            "bfloat16": bfloat16,
        }

    def load_model(self) -> Analyzer:
        is_remote = FileSystems.get_scheme(self._run) is not None
        return absa_tf.load(_fetch_run(self._run) if is_remote else self._run, **self._settings)

    def run_inference(
        self,
        batch: Sequence[Review],
        model: Analyzer,
        inference_args: dict[str, Any] | None = None,
    ) -> Iterable[PredictionResult]:
        tasks = [self._task(review, model) for review in batch]
        windows = answer_in_windows(model, tasks, explain=self._explain)
        records = (record for window in windows for record in window)
        return [PredictionResult(*pair, self._run) for pair in zip(batch, records, strict=True)]

    def batch_elements_kwargs(self) -> Mapping[str, Any]:
        return {"min_batch_size": 256, "max_batch_size": MAX_REQUEST_ROWS}

    def get_metrics_namespace(self) -> str:
        return "absa_tf"

    def _task(self, review: Any, model: Analyzer) -> Task:
        if isinstance(review, Row):
            return task_for(review, model)
        values, options, problem = {"text": review}, DEFAULT_OPTIONS, None
        if isinstance(review, Mapping):
            values = {str(key): _cell(value) for key, value in review.items()}
            options = self._options
        elif not isinstance(review, str | None):
            values, problem = {}, f"a review is a text or a dict, not {type(review).__name__}"
        try:
            columns = find_columns(list(values), options)
        except InputError as error:
            columns, problem = find_columns(["text"], DEFAULT_OPTIONS), problem or str(error)
        row = RowBuilder().build(Entry(0, values, problem), columns)
        return task_for(row, model, names_line=False)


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
        if FileSystems.get_scheme(file.path):
            local = _fetch(file.path, Path(scratch))
        with open_table(local, options) as table:
            for row in table:
                yield _with_source(row, f"{file.path}:{row.line}")


def _with_source(row: Row, source: str) -> Row:
    names = {key: free_name(key, [SOURCE], row.values) for key in row.values}
    roles = vars(row.columns).items()
    moved: dict[str, Any] = {
        role: names[key] for role, key in roles if isinstance(key, str) and key in names
    }
    values = {SOURCE: source} | {names[key]: one for key, one in row.values.items()}
    return replace(row, values=values, columns=replace(row.columns, **moved))


def _cell(value: Any) -> Any:
    return plain(value.tolist() if isinstance(value, np.ndarray | np.generic) else value)


def _fetch_run(address: str) -> Path:
    folder = Path(tempfile.mkdtemp(prefix="absa_tf-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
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
