"""Running the signatures of a run folder by the quickest way."""

import logging
import os
import threading
import uuid
from pathlib import Path
from typing import TYPE_CHECKING, Any

import tensorflow as tf

from absa_tf.data.files import read_json
from absa_tf.data.topics import Topics
from absa_tf.errors import InputError
from absa_tf.inference.answers import Arrays
from absa_tf.inference.cache import Entry
from absa_tf.inference.int8 import Int8Encoder, check_installed
from absa_tf.inference.replaying import Replay
from absa_tf.runs import run_folder
from absa_tf.runs.held import HeldRun, discard_merged
from absa_tf.runtime import check_keras_backend, check_not_forked

if TYPE_CHECKING:
    from absa_tf.inference.live import LiveModel

logger = logging.getLogger(__name__)
_ENCODER = "encoder.tflite"
_MAIN_SIGNATURES = ("analyze", "serving_default", "classify_span")


class OpenRun:
    """Answers from cached graphs for as long as they do, and then from the Keras model.

    What the Keras model traces goes into the cache, for the next process.
    """

    def __init__(self, run: str | Path, bfloat16: bool, int8: bool, topics: Topics | None) -> None:
        self._folder = run_folder.check_run(run)
        self._real_folder = self._folder.resolve()
        self.settings = run_folder.run_config(self._folder).model
        self.labels: list[str] = read_json(self._folder / run_folder.LABELS)
        if bfloat16 and int8:
            raise InputError("choose either bfloat16 or int8")
        if (bfloat16 or int8) and self.settings.encoder != "transformer":
            precision = "int8" if int8 else "bfloat16"
            raise InputError(f"{precision} is for the encoder presets, and {run} is a BiLSTM")
        if int8:
            check_installed()
        self.key, self._is_shared = uuid.uuid4(), False
        self._bfloat16, self._wants_int8, self._topics = bfloat16, int8, topics
        self._lock, self._asked = threading.RLock(), set[str]()
        self._int8: Int8Encoder | None = None
        self._live: LiveModel | None = None
        self._replay: Replay | None = None
        self._held = self._hold()
        # The cache knows nothing of an outside task's code, and a session would not use the GPU.
        self._caches = not self.settings.extra_tasks and not tf.config.get_visible_devices("GPU")
        held = self._held if self._caches else None
        cached = [name for name in _MAIN_SIGNATURES if held and self._entry(held, name).exists()]
        if held and cached and (not int8 or self._read_int8()):
            self._replay = Replay(held, self._int8)
            self._prepare(cached[0])  # It reads the weights, while the file is as it was.
        else:
            self._open()

    def run(self, signature: str, inputs: Arrays) -> Arrays:
        with self._lock:
            if signature not in self._asked:
                self._prepare(signature)
            replay = self._replay
        return replay.calls[signature](inputs) if replay else self._open().run(signature, inputs)

    def live(self) -> "LiveModel":
        """The caller may change it, so it answers from now on, and nothing more is cached."""
        check_not_forked()
        with self._lock:
            live, self._caches, self._is_shared = self._open(), False, True
        return live

    @property
    def is_as_stored(self) -> bool:
        """Whether no caller has had the Keras model, and so a chance to change it."""
        return not self._is_shared

    def stored(self) -> str | dict[str, bytes] | None:
        """A ready-made model's name, or the run's files; None if the model may differ from them."""
        if not self.is_as_stored:
            return None
        if self._folder.parent == run_folder.READY_MADE_FOLDER:
            return self._folder.name
        return self._held.contents() if self._held else None

    def _prepare(self, signature: str) -> None:
        if not (self._caches and self._held):
            return
        if not (parts := self._entry(self._held, signature).read()):
            self._record(signature)
        elif self._replay:
            try:
                self._replay.add(signature, parts)
            except InputError:
                if not self._discard_merged():
                    raise
                self._open()
        self._asked.add(signature)

    def _record(self, signature: str) -> None:
        graph = self._open().graph
        from absa_tf.inference.recording import record

        if held := self._held:
            parts = record(graph, signature, held.read(run_folder.MODEL))
            if parts and held.is_intact:
                self._entry(held, signature).write(parts)

    def _open(self) -> "LiveModel":
        with self._lock:
            if not self._live:
                self._live, self._replay = self._load(), None
            return self._live

    def _load(self) -> "LiveModel":
        check_keras_backend()
        from absa_tf.inference.live import LiveModel

        model, featurizer = self._load_run()
        self._held = self._held or self._hold()
        if self._bfloat16:
            model.encoder.transformer.use_bfloat16()
        if self._wants_int8:
            if not self._read_int8():
                from absa_tf.encoders.int8_conversion import convert

                logger.info("Converting the encoder to int8, which is done once.")
                self._int8 = Int8Encoder(convert(model.encoder.transformer))
                if self._held:
                    Entry("int8", self._held.stamp).write({_ENCODER: self._int8.model})
            model.encoder.transformer.run_layers_with(self._int8)
        return LiveModel(model, featurizer, self._topics)

    def _load_run(self) -> tuple[Any, Any]:
        from absa_tf.runs.saving import load_run

        if self._held:
            try:
                with self._held.folder() as folder:
                    return load_run(folder)
            except Exception:  # Each damaged file fails in its own reader's way.
                if not self._discard_merged():
                    raise
        return load_run(self._folder)

    def _discard_merged(self) -> bool:
        """Whether the held run was only the cache's merged copy, which is now gone."""
        if not self._held or self._held.path == self._real_folder:
            return False
        discard_merged(self._held.path)
        self._held = None
        return True

    def _hold(self) -> HeldRun | None:
        """An adapter has no whole run until it has been merged into a writable cache."""
        whole = run_folder.whole_folder(self._folder)
        is_there = os.access(whole / run_folder.MODEL, os.F_OK)  # Another user's cache is closed.
        return HeldRun(whole) if is_there else None

    def _entry(self, run: HeldRun, signature: str) -> Entry:
        return Entry("graphs", run.stamp, signature, self._bfloat16, self._wants_int8, self._topics)

    def _read_int8(self) -> bool:
        if not self._int8 and self._held and (parts := Entry("int8", self._held.stamp).read()):
            self._int8 = Int8Encoder(parts[_ENCODER])
        return bool(self._int8)
