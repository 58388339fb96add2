"""A run's SavedModel in the cache: made at its first use, and sent to other processes by pickle."""

import gzip
import logging
import threading
import uuid
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self, TypeAlias

from absa_tf.data.files import writing
from absa_tf.errors import InputError
from absa_tf.inference.cache import cached, uncached
from absa_tf.inference.int8 import Int8Encoder
from absa_tf.runs import run_folder
from absa_tf.runtime import check_keras_backend, check_not_forked, import_tensorflow

if TYPE_CHECKING:
    from absa_tf.inference.saved_model import SavedModel

logger = logging.getLogger(__name__)

Precision: TypeAlias = Literal["float32", "bfloat16", "int8"]
Source: TypeAlias = Path | dict[str, bytes]
"""A run to make the SavedModel from, or the SavedModel's own files by their paths."""

_INT8_FILE = "encoder.tflite.gz"  # gzip adds the checksum that LiteRT's format lacks.
_lock = threading.RLock()
_last_unpickled: dict[tuple, "CachedModel"] = {}


class CachedModel:
    """An unpickled one opens at its first use, since an error while unpickling hangs a pool."""

    def __init__(self, source: Source, digest: str | uuid.UUID, precision: Precision) -> None:
        self._source, self._digest, self._precision = source, digest, precision
        self._saved: SavedModel | None = None

    @classmethod
    def of(cls, run: Path, precision: Precision) -> Self:
        # The cache cannot tell when the code of an outside task changes.
        has_outside_code = run_folder.run_config(run).model.extra_tasks
        return cls(
            run, uuid.uuid4() if has_outside_code else run_folder.files_digest(run), precision
        )

    def open(self) -> "SavedModel":
        check_not_forked()
        if not self._saved:
            with _lock:
                self._saved = self._saved or self._open()
        return self._saved

    def _open(self) -> "SavedModel":
        import_tensorflow()
        if isinstance(self._digest, uuid.UUID):
            return uncached(self._write, self._read)
        return cached("saved-models", (self._digest, self._precision), self._write, self._read)

    def _read(self, folder: Path) -> "SavedModel":
        from absa_tf.inference.saved_model import SavedModel

        self._folder, int8 = folder, None
        if self._precision == "int8":
            int8 = Int8Encoder(gzip.decompress((folder / _INT8_FILE).read_bytes()))
        return SavedModel(folder, int8)

    def _write(self, folder: Path) -> None:
        if isinstance(self._source, dict):
            for name, content in self._source.items():
                (folder / name).parent.mkdir(exist_ok=True)
                (folder / name).write_bytes(content)
            return
        check_keras_backend()
        import tensorflow as tf

        from absa_tf.encoders.int8_conversion import convert
        from absa_tf.inference.keras_predictor import KerasPredictor

        logger.info("Preparing %s for its first use.", self._source.name)
        predictor = KerasPredictor.load(self._source, self._precision == "bfloat16")
        if isinstance(self._digest, str) and run_folder.files_digest(self._source) != self._digest:
            raise InputError(f"{self._source} changed while it was loaded; load it again")
        with writing(folder, tf.errors.OpError):
            predictor.save(folder)
        if self._precision == "int8":
            layers = convert(predictor.model.encoder.transformer)
            (folder / _INT8_FILE).write_bytes(gzip.compress(layers, compresslevel=0))

    def __reduce__(self) -> tuple[Any, ...]:
        """A ready-made model goes by name, and any other as files: a worker may not see the run."""
        source: Source | str = self._source
        if isinstance(source, Path):
            is_ready_made = source.parent == run_folder.READY_MADE_FOLDER
            source = source.name if is_ready_made else self._files()
        return _unpickled, (source, self._digest, self._precision)

    def _files(self) -> dict[str, bytes]:
        if not (files := [path for path in self._folder.rglob("*") if path.is_file()]):
            raise InputError(f"{self._folder} has left the cache; load the model again to send it")
        return {str(path.relative_to(self._folder)): path.read_bytes() for path in files}


def _unpickled(source: Source | str, *key: Any) -> CachedModel:
    """A pool sends the model with every task, so a worker keeps the last one open."""
    source = run_folder.READY_MADE_FOLDER / source if isinstance(source, str) else source
    model = _last_unpickled.get(key) or CachedModel(source, *key)
    _last_unpickled.clear()
    _last_unpickled[key] = model
    return model
