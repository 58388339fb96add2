"""Reading the identity of a training or search that an earlier release left, in today's form."""

import logging
from pathlib import Path
from typing import Any

from absa_tf.config import PRESETS, Config, load_config, override
from absa_tf.config.idle import flattened
from absa_tf.data.files import read_json
from absa_tf.errors import InputError
from absa_tf.runs.prerequisites import warm_start
from absa_tf.runs.stored import is_identity

logger = logging.getLogger(__name__)
Identity = dict[str, Any]

IDENTITY_VERSION = 2
"""Raise it when a part's digest is worked out differently. Version 1 stored no number."""


def read_identity(path: Path) -> Identity | None:
    """The identity stored at `path`, without the parts that can no longer be compared."""
    if not (held := _stored(path)) or not (config := _config_of(held)):
        return held
    held["config"] = config.model_dump(mode="json")
    if _is_outdated(held):
        del held["data"]
        # The ready-made weights have been replaced since, so this matches no digest of today's.
        held |= {"version": IDENTITY_VERSION, "warm_start": warm_start(config) and "replaced"}
    return held


def config_to_resume(asked: Config, path: Path) -> Config:
    """The stored config of an earlier release's work at `path`, if `asked` repeats its command.

    The presets may have changed since, so the same command can now give other settings. It counts
    as the same if every stored setting that differs is one that `asked` takes from a preset.
    """
    held = _stored(path)
    if not (held and _is_outdated(held) and (begun := _config_of(held))):
        return asked
    then, now = _settings(begun), _settings(asked)
    differing = {key: now[key] for key, _ in flattened(held["config"]) if then[key] != now[key]}
    starts: list[dict[str, bool]] = [{}, {"data.warm_start": False}]
    presets = (load_config(name, start) for name in PRESETS for start in starts)
    if not any(differing.items() <= _settings(one).items() for one in presets):
        return asked
    logger.warning(
        "An earlier release began %s. It keeps the settings in its %s, and a change to its data "
        "files would go unnoticed. To start again, add --overwrite.",
        path.parent,
        path.name,
    )
    return begun


def _stored(path: Path) -> Identity | None:
    held = read_json(path) if path.is_file() else None
    return held if is_identity(held) else None


def _is_outdated(held: Identity) -> bool:
    return held.get("version", 1) < IDENTITY_VERSION


def _config_of(held: Identity) -> Config | None:
    """With defaults for the settings that are newer. None if it has a later release's settings."""
    try:
        return override(Config(), held["config"])
    except InputError:
        return None


def _settings(config: Config) -> dict[str, Any]:
    return dict(flattened(config.model_dump()))
