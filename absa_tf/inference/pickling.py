"""A loaded model as plain data, from which another process or machine opens it again."""

from __future__ import annotations

import tempfile
import threading
import uuid
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from absa_tf.config import Config
from absa_tf.data.topics import Topics
from absa_tf.runs.run_folder import READY_MADE_FOLDER
from absa_tf.runtime import check_not_forked, import_tensorflow

if TYPE_CHECKING:
    from absa_tf.inference.live import LiveModel
    from absa_tf.inference.opening import OpenRun

# A pool sends the model with every task, so a worker keeps the last one open.
_last_opened: dict[uuid.UUID, OpenRun] = {}
_lock = threading.Lock()


@dataclass(frozen=True)
class PackedModel:
    run: str | dict[str, bytes] = field(repr=False)
    """A ready-made model's name, or a run's files: a worker may not see the run's folder."""
    bfloat16: bool
    int8: bool
    topics: Topics | None
    key: uuid.UUID
    """The same for all pickles of one unchanged model."""

    def open(self) -> OpenRun:
        check_not_forked()
        with _lock:
            if self.key not in _last_opened or not _last_opened[self.key].is_as_stored:
                _last_opened.clear()
                _last_opened[self.key] = self._open()
            return _last_opened[self.key]

    def _open(self) -> OpenRun:
        import_tensorflow()
        from absa_tf.inference.opening import OpenRun

        options = (self.bfloat16, self.int8, self.topics)
        if isinstance(self.run, str):
            return OpenRun(READY_MADE_FOLDER / self.run, *options)
        with tempfile.TemporaryDirectory() as folder:  # An open run outlives its folder.
            for name, content in self.run.items():
                Path(folder, name).write_bytes(content)
            return OpenRun(folder, *options)


def pack(
    engine: OpenRun | LiveModel, bfloat16: bool, int8: bool, topics: Topics | None
) -> PackedModel:
    check_not_forked()
    from absa_tf.inference.opening import OpenRun

    if isinstance(engine, OpenRun) and (stored := engine.stored()):
        return PackedModel(stored, bfloat16, int8, topics, engine.key)
    from absa_tf.runs.saving import save_run

    live = engine.live()
    with tempfile.TemporaryDirectory() as folder:
        save_run(Path(folder), live.model, live.featurizer, Config(model=live.settings), {})
        files = {path.name: path.read_bytes() for path in Path(folder).iterdir()}
    return PackedModel(files, bfloat16, int8, topics, uuid.uuid4())
