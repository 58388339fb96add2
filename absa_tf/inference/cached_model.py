"""A run's SavedModel in the cache: made at its first use, and sent to other processes by pickle."""

import functools
import logging
import threading
import uuid
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self, TypeAlias

from absa_tf.data.files import writing
from absa_tf.errors import InputError
from absa_tf.inference.cache import CODE_STAMP, cached, uncached
from absa_tf.runs import run_folder
from absa_tf.runtime import (
    check_keras_backend,
    check_not_forked,
    import_tensorflow,
    release_memory,
)

if TYPE_CHECKING:
    from absa_tf.inference.saved_model import SavedModel

logger = logging.getLogger(__name__)

Precision: TypeAlias = Literal["float32", "bfloat16", "int8", "fastest"]
"""Which is the fastest depends on the machine, so the process that opens the model decides."""
Source: TypeAlias = Path | dict[str, bytes]
"""A run to make the SavedModel from, or the SavedModel's own files by their paths."""

_lock = threading.RLock()
_last_sent: dict[tuple, "CachedModel"] = {}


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

    @property
    def precision(self) -> str:
        """As it runs in this process, so never "fastest"."""
        if self._precision == "fastest":
            return "int8" if self.open().is_int8 else "float32"
        return self._precision

    def _open(self) -> "SavedModel":
        import_tensorflow()
        if isinstance(self._digest, uuid.UUID):
            return uncached(self._write, self._read)
        key = (self._digest, self._precision == "bfloat16")
        return cached("saved-models", key, self._write, self._read)

    def _read(self, folder: Path) -> "SavedModel":
        from absa_tf.inference.saved_model import SavedModel

        self._folder = folder
        int8 = None if self._precision == "fastest" else self._precision == "int8"
        return SavedModel(folder, int8)

    def _write(self, folder: Path) -> None:
        if isinstance(self._source, dict):
            for name, content in self._source.items():
                (folder / name).parent.mkdir(exist_ok=True)
                (folder / name).write_bytes(content)
            return
        check_keras_backend()
        import tensorflow as tf

        from absa_tf.inference.keras_predictor import KerasPredictor

        logger.info("Preparing %s for its first use.", self._source.name)
        predictor = KerasPredictor.load(self._source, self._precision == "bfloat16")
        if isinstance(self._digest, str) and run_folder.files_digest(self._source) != self._digest:
            raise InputError(f"{self._source} changed while it was loaded; load it again")
        with writing(folder, tf.errors.OpError):
            predictor.save(folder)
        del predictor
        release_memory()

    def __reduce__(self) -> tuple[Any, ...]:
        """A ready-made model goes by name, and any other as files: a worker may not see the run."""
        run, precision = self._source, self._precision
        if isinstance(run, Path) and run.parent == run_folder.READY_MADE_FOLDER:
            return _ready_made, (run.name, precision)
        if isinstance(run, dict):
            return _sent, (run, self._digest, precision)
        if not self._folder.exists():  # It has left the cache, so it is made again.
            self._open()
        paths = [path for path in self._folder.rglob("*") if path.is_file()]
        files = {str(path.relative_to(self._folder)): path.read_bytes() for path in paths}
        # The receiver's code may differ, and must not take these files for its own work.
        return _sent, (files, f"{self._digest} {CODE_STAMP}", precision)


@functools.lru_cache(1)
def _ready_made(name: str, precision: Precision) -> CachedModel:
    return CachedModel.of(run_folder.READY_MADE_FOLDER / name, precision)


def _sent(files: dict[str, bytes], digest: str, precision: Precision) -> CachedModel:
    """A pool sends the model with every task, so a worker keeps the last one open."""
    model = _last_sent.get((digest, precision)) or CachedModel(files, digest, precision)
    _last_sent.clear()
    _last_sent[digest, precision] = model
    return model
