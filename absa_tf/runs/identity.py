"""What a training or a search began with, so that only the same work resumes it."""

import logging
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from absa_tf.config import Config, override
from absa_tf.config.idle import flattened
from absa_tf.data.corpus import Corpus
from absa_tf.data.files import read_json
from absa_tf.errors import InputError
from absa_tf.records import Example
from absa_tf.runs import run_folder
from absa_tf.runs.stored import is_identity
from absa_tf.scoring.topics import marked_topics

logger = logging.getLogger(__name__)
Identity = dict[str, Any]

_FORMER_PRESET_VALUES: dict[str, dict[Any, Any]] = {
    "data.warm_start": {True: False},
    "model.head": {"attention": "capsules"},
    "model.transformer.frozen_layers": {4: 0},
    "train.epochs": {5: 8, 3: 6},
    "train.tag_weight": {12: 3},
    "train.warm_share": {0.25: 0},
    "train.class_balance": {0.5: 0},
    "train.even_batches": {True: False},
    "train.routing_rate_factor": {30: 1},
    "train.contrast": {0.5: 1},
    "train.negate": {1: 0},
    "train.refit": {True: False},
    "train.refit_epochs": {3: 0},
}
"""By today's value, what the presets had before `train.class_balance` existed."""
_SETTLED = {"model.opinions", "model.topics", "train.monitor", "train.rehearse"}


def as_begun(config: Config, stored: Path) -> Config:
    """The same command goes on with the work at `stored`, though its preset has since changed."""
    held = _held(stored)
    if not held or "class_balance" in held["config"].get("train", {}):
        return config
    begun = dict(flattened(override(Config(), held["config"]).model_dump()))
    asked = dict(flattened(config.model_dump()))
    former = {key: begun[key] for key in asked.keys() - _SETTLED if begun[key] != asked[key]}
    if not former or any(
        (asked[key], value) not in _FORMER_PRESET_VALUES.get(key, {}).items()
        for key, value in former.items()
    ):
        return config
    logger.info("%s goes on with the recipe that it began with.", stored.parent)
    return override(config, former)


def settled(config: Config, corpus: Corpus, stored: Path | None = None) -> Config:
    """`config` with each `auto` decided by the training data.

    Work whose identity at `stored` is older than these settings goes on without them.
    """
    config = as_begun(config, stored) if stored else config
    model = config.model
    held = stored and _held(stored)
    may_learn = not held or "opinions" in held["config"].get("model", {})
    rows = [one for one in corpus.train if may_learn and isinstance(one, Example)]
    changes: dict[str, Any] = {} if may_learn else {"train.rehearse": 0}
    if model.opinions == "auto":
        finds = changes["model.opinions"] = model.extract and any(
            one.marks_opinions for one in rows
        )
        if finds:
            changes["train.monitor"] = list(dict.fromkeys([*config.train.monitor, "triplet_f1"]))
    if model.topics == "auto":
        changes["model.topics"] = model.encoder == "transformer" and bool(marked_topics(rows))
    if model.requests == "auto":
        changes["model.requests"] = changes.get("model.opinions", model.opinions) and any(
            opinion.request for one in rows for opinion in one.opinions
        )
    if model.questions == "auto":
        changes["model.questions"] = model.encoder == "transformer" and any(
            one.question for one in rows
        )
    return override(config, changes) if changes else config


def training_identity(config: Config, corpus: Corpus, other_runs: Iterable[str] = ()) -> Identity:
    runs = (config.data.teacher, config.data.init, *other_runs)
    return {
        "config": config.model_dump(mode="json"),
        "data": corpus.fingerprint(True in (config.model.opinions, config.model.topics)),
        "runs": [run_folder.digest(Path(run)) for run in runs if run],
    }


def changed_parts(path: Path, identity: Identity) -> list[str] | None:
    """The parts that differ from the identity stored at `path`, or None if it holds none.

    A part or a setting that an earlier version did not store is no difference.
    """
    if not (held := _held(path)):
        return None
    try:
        held["config"] = override(Config(), held["config"]).model_dump(mode="json")
    except InputError:  # A later version's settings.
        return ["config"]
    return [name for name, part in identity.items() if held.get(name, part) != part]


def _held(path: Path) -> Identity | None:
    held = read_json(path) if path.is_file() else None
    return held if is_identity(held) else None
