"""A run in this process, as its SavedModel: the same artefact that `export` writes for servers."""

from pathlib import Path
from typing import TYPE_CHECKING

from absa_tf.data.files import read_json
from absa_tf.errors import InputError
from absa_tf.inference.abilities import Abilities
from absa_tf.inference.answers import Arrays, SignatureAnalyzer
from absa_tf.inference.cached_model import CachedModel, Precision
from absa_tf.runs import run_folder
from absa_tf.runtime import check_keras_backend

if TYPE_CHECKING:
    from absa_tf.tasks import Task


class Predictor(SignatureAnalyzer):
    """What `absa_tf.load` returns."""

    def __init__(self, run: str | Path, precision: Precision = "fastest") -> None:
        self._folder = folder = run_folder.check_run(run).absolute()
        self.settings = run_folder.run_config(folder).model
        self.abilities = Abilities.of(self.settings, read_json(folder / run_folder.LABELS))
        if self.settings.encoder != "transformer":
            if precision in ("int8", "bfloat16"):
                raise InputError(f"{precision} is for the encoder presets, and {run} is a BiLSTM")
            precision = "float32"
        self._model = CachedModel.of(folder, precision)
        if self._model.open().is_int8:
            self.overlapped_characters = 25_000

    def run_signature(self, name: str, inputs: Arrays) -> Arrays:
        return self._model.open().run(name, inputs)

    @property
    def precision(self) -> str:
        """In this process: "int8", "bfloat16" or "float32"."""
        return self._model.precision

    @property
    def tasks(self) -> list["Task"]:
        """For scoring. They belong to the Keras model, which is loaded only for this."""
        check_keras_backend()
        from absa_tf.runs.saving import load_run

        return load_run(self._folder)[0].tasks
