"""Saving a trained model as a run folder, and opening it again."""

import re
import zipfile
from pathlib import Path
from typing import Any

import keras
import numpy as np

from absa_tf.config import Config, dump_config
from absa_tf.data.files import read_json, write_json
from absa_tf.encoders import Weights
from absa_tf.encoders.adapters import merged, widened
from absa_tf.encoders.pretrained import load_pretrained, with_layers
from absa_tf.encoders.weights import assign_weights, named_weights
from absa_tf.errors import InputError
from absa_tf.models import AspectModel, Teacher
from absa_tf.models.precision import dtype_policy
from absa_tf.runs import run_folder
from absa_tf.tasks import tasks_for
from absa_tf.text import Featurizer, Vocabulary
from absa_tf.text.tokenizer_files import load_tokenizer

_LOOKUPS: dict[str, tuple[str, Any]] = {
    "vocabulary": (run_folder.VOCABULARY, Vocabulary.load),
    "teacher_vocabulary": (run_folder.TEACHER_VOCABULARY, Vocabulary.load),
    "tokenizer": (run_folder.TOKENIZER, load_tokenizer),
}
_ADAPTED_BLOCK = re.compile(r"blocks\.(\d+)\.\w+\.adapter_")


def save_run(
    folder: Path,
    model: AspectModel | Teacher,
    featurizer: Featurizer,
    config: Config,
    metrics: dict[str, Any],
) -> None:
    """Fill `folder`, which must be empty."""
    folder.mkdir(parents=True, exist_ok=True)
    model.save(folder / run_folder.MODEL)
    for field, (name, _) in _LOOKUPS.items():
        if lookup := getattr(featurizer, field):
            lookup.save(folder / name)
    if options := featurizer.get_config():
        write_json(folder / run_folder.FEATURIZER, options)
    (folder / run_folder.CONFIG).write_text(dump_config(config), encoding="utf-8")
    write_json(folder / run_folder.LABELS, model.labels)
    write_json(folder / run_folder.METRICS, metrics)
    manifest = {
        "format_version": run_folder.FORMAT_VERSION,
        "kind": "teacher" if isinstance(model, Teacher) else "aspects",
        "files": sorted(path.name for path in folder.iterdir()),
    }
    if "source" in model.sizes:
        manifest["encoder"] = model.sizes["source"]
    write_json(folder / run_folder.MANIFEST, manifest)


@dtype_policy("float32")
def load_run(folder: str | Path, kind: run_folder.Kind = "aspects") -> tuple[Any, Featurizer]:
    """The `AspectModel`, or the `Teacher`, with its lookups."""
    folder = run_folder.check_run(folder, kind)
    if not (folder / run_folder.MODEL).exists() and (folder / run_folder.ADAPTER).exists():
        return _load_adapter(folder)
    if not zipfile.is_zipfile(folder / run_folder.MODEL):
        raise InputError(f"{folder / run_folder.MODEL} is damaged; copy the run again")
    tasks_for(run_folder.run_config(folder).model)  # Keras would bury a missing task's error.
    model = keras.saving.load_model(folder / run_folder.MODEL, compile=False, safe_mode=True)
    lookups = {
        field: load(folder / name)
        for field, (name, load) in _LOOKUPS.items()
        if (folder / name).exists()
    }
    return model, Featurizer(**lookups, **_featurizer_options(folder))


def _load_adapter(folder: Path) -> tuple[AspectModel, Featurizer]:
    """Merge it into its pretrained encoder."""
    config, source = (
        run_folder.run_config(folder),
        read_json(folder / run_folder.MANIFEST)["encoder"],
    )
    tokenizer, sizes, weights = load_pretrained(**source)
    sizes = with_layers(sizes, config.model.transformer.layers)
    model = AspectModel(config.model, read_json(folder / run_folder.LABELS), sizes)
    kept = named_weights(model.encoder.transformer)
    frozen = {f"encoder.transformer.{path}": one for path, one in weights.items() if path in kept}
    with np.load(folder / run_folder.ADAPTER) as trained:
        assign_weights(model, frozen | merged(frozen, trained))
    return model, Featurizer(tokenizer=tokenizer, **_featurizer_options(folder))


def _featurizer_options(folder: Path) -> dict[str, Any]:
    stored = folder / run_folder.FEATURIZER
    return read_json(stored) if stored.exists() else {}


def continued_adapter(config: Config) -> Weights:
    """The adapter of the run that `config` continues, if `config`'s own has room for all of it.

    That of a layer which `config` cuts off is left out.
    """
    folder = run_folder.check_run(str(config.data.init))
    new, old = config.model.transformer, run_folder.run_config(folder).model.transformer
    fits = new.rank >= old.rank and new.frozen_layers == old.frozen_layers
    if not fits or not (folder / run_folder.ADAPTER).is_file():
        return {}
    with np.load(folder / run_folder.ADAPTER) as stored:
        adapter = {
            path: stored[path].astype("f4")
            for path in stored
            if (block := _ADAPTED_BLOCK.search(path)) and not 0 < new.layers <= int(block[1])
        }
    return widened(adapter, new.rank, np.random.default_rng(config.seed))
