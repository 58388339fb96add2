"""From a run folder to the next version folder of a served model."""

import contextlib
import json
import uuid
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf

from absa_tf.data.files import scratch_beside, writing
from absa_tf.data.topics import TopicSource, read_topics
from absa_tf.inference.answers import WITH_QUESTION, WITH_TOPICS, Arrays
from absa_tf.inference.keras_predictor import KerasPredictor
from absa_tf.inference.saved_model import SavedModel
from absa_tf.serving.audit import unservable_parts
from absa_tf.serving.versions import IDENTITY, check_model_folder, publish
from absa_tf.serving.warming import write_warmup

LABELS_FILE = Path("assets.extra", "labels.json")
TOLERANCE = 1e-4

# Text, aspect, start and end. They check an export, and warm up each server that loads it.
_PROBES = (
    ("Great pizza, slow service.", "service", 18, 25),
    ("The café's crème brûlée 😍 was worth the long wait in the rain.", "crème brûlée", 11, 23),
    ("Battery life is poor", "battery life", 0, 12),
    ("", "nothing", 0, 1),
)


class ExportError(RuntimeError):
    """The export would not serve what the run predicts, so it was discarded."""


def export_run(
    run: Path, model: Path, *, bfloat16: bool = False, topics: TopicSource | None = None
) -> Path:
    """Write `run` as the next version in the folder `model`, and return that version's folder."""
    check_model_folder(model)
    predictor = KerasPredictor.load(run, bfloat16, None if topics is None else read_topics(topics))
    with writing(model):
        model.mkdir(parents=True, exist_ok=True)
    # Servers ignore a folder whose name is no number, so none can see a half-written version.
    with writing(model), scratch_beside(model / "version") as scratch:
        draft = scratch / "version"
        with writing(model, tf.errors.OpError):
            _write(predictor, draft)
        _check(predictor, draft)
        return publish(draft, model)


def _write(predictor: KerasPredictor, draft: Path) -> None:
    predictor.save(draft, **{IDENTITY: identity_signature()})
    (draft / LABELS_FILE).parent.mkdir(exist_ok=True)
    (draft / LABELS_FILE).write_text(json.dumps(predictor.labels) + "\n", encoding="utf-8")
    write_warmup(draft, _probes(predictor))


def identity_signature() -> Any:
    identity = uuid.uuid4().hex

    @tf.function(input_signature=[tf.TensorSpec([None], tf.string, "text")], autograph=False)
    def give(text: tf.Tensor) -> dict[str, tf.Tensor]:
        return {IDENTITY: tf.fill(tf.shape(text), identity)}

    return give


def _probes(predictor: KerasPredictor) -> dict[str, Arrays]:
    columns: Arrays = {
        "text": np.array([probe[0].encode() for probe in _PROBES], dtype=object),
        "aspect": np.array([probe[1].encode() for probe in _PROBES], dtype=object),
        "question": np.array([b"", b"What did you like?", b"Cons", b""], dtype=object),
        "start": np.array([probe[2] for probe in _PROBES], np.int64),
        "end": np.array([probe[3] for probe in _PROBES], np.int64),
    }
    if predictor.abilities.takes_topics:
        topics = predictor.topics_input({"food": [], "service": []})
        columns["topics"] = np.array([topics] * len(_PROBES), dtype=object)
    return {
        name: {spec.name: columns[spec.name] for spec in function.input_signature}
        for name, function in predictor.graph.signatures.items()
    }


def _check(predictor: KerasPredictor, draft: Path) -> None:
    if parts := unservable_parts(draft):
        raise ExportError(f"TF Serving cannot run this model, which uses {sorted(parts)}")
    with contextlib.closing(SavedModel(draft)) as saved:
        for name, inputs in _probes(predictor).items():
            # Preparing a signature takes seconds, and all twins add the same few ops to theirs.
            if name.endswith((WITH_QUESTION, WITH_TOPICS)) and not name.startswith("records"):
                continue
            outputs = saved.run(name, inputs)
            for key, expected in predictor.run_signature(name, inputs).items():
                if outputs[key].shape[:1] != (len(_PROBES),):
                    raise ExportError(f"{key!r} of {name!r} lacks the batch axis that servers need")
                if not (_same_records if key == "record" else _agree)(outputs[key], expected):
                    raise ExportError(f"{key!r} of {name!r} is not a number, or not the run's")


def _same_records(got: np.ndarray, expected: np.ndarray) -> bool:
    ours, theirs = (tf.nest.flatten(list(map(json.loads, side))) for side in (got, expected))
    return len(ours) == len(theirs) and all(map(_agree, map(np.array, ours), map(np.array, theirs)))


def _agree(got: np.ndarray, expected: np.ndarray) -> bool:
    if got.dtype.kind == "f" and got.shape == expected.shape:
        return np.allclose(got, expected, rtol=0, atol=TOLERANCE)
    return np.array_equal(got, expected)
