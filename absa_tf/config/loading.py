"""From presets, YAML files and `KEY=VALUE` to a checked `Config`."""

from collections.abc import Mapping
from functools import reduce
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from absa_tf.config.schema import Config, Section
from absa_tf.errors import InputError

PRESETS = (
    "iacapsnet",
    "base-asc",
    "atn-ag",
    "atn-af",
    "encoder-small",
    "encoder-base",
    "encoder-multilingual",
)
DOCUMENT_MODEL_PRESET = "teacher"
_PRESET_FOLDER = Path(__file__).with_name("presets")
_COLD_START = "cold_start"
"""A section of settings that replace its file's own when training starts from the plain encoder."""
# Only one aspect of a tweet is marked, and its sentiment is often in another sentence.
_DATA_DEFAULTS: dict[str | None, dict[str, Any]] = {
    "twitter": {"model": {"extract": False, "split_sentences": False}},
    # These have about a thousand sentences, so linking opinions to aspects needs more epochs.
    **dict.fromkeys(["aste-14res", "aste-14lap"], {"train": {"epochs": 16}}),
}


def load_config(source: str | Path, overrides: Mapping[str, Any] | None = None) -> Config:
    """A preset by name or a YAML file, with dotted keys such as `train.epochs` replaced."""
    preset, own = _read(source, Path(), ())
    if not preset and not (isinstance(own.get("model"), dict) and "encoder" in own["model"]):
        raise InputError(
            f"{source} must extend a preset: add a line such as `extends: encoder-small`"
        )
    changes = _nest(overrides or {})
    asked = _validate(reduce(_merge, (_for_start(preset), _for_start(own), changes)))
    is_cold = _starts_cold(asked, preset or own)
    preset, own = _for_start(preset, is_cold), _for_start(own, is_cold)
    # A data set's defaults give way to the settings that name it, and to any later ones.
    layers, defaults = [preset, own, changes], _DATA_DEFAULTS.get(asked.data.name, {})
    layers.insert(2 if "name" in changes.get("data", {}) else 1, defaults)
    return _validate(reduce(_merge, layers))


def _starts_cold(config: Config, preset: dict[str, Any]) -> bool:
    """Whether it does without the ready-made weights that `preset` was tuned to start from."""
    data, model = config.data, config.model
    tuned_for = _validate(_for_start(preset)).model.transformer.name
    is_same = model.transformer.name == tuned_for and not model.adapter_rank
    return not (data.init or (data.warm_start and is_same))


def _for_start(settings: dict[str, Any], is_cold: bool = False) -> dict[str, Any]:
    """`settings` without their cold-start section, which is applied if `is_cold`."""
    others = {key: value for key, value in settings.items() if key != _COLD_START}
    cold_start = settings.get(_COLD_START, {})
    if not isinstance(cold_start, dict):
        raise InputError(f"{_COLD_START} must hold settings, such as `train: {{epochs: 8}}`")
    return _merge(others, _nest(cold_start)) if is_cold else others


def config_files(source: Path) -> list[Path]:
    """A file that `load_config` accepts, and the files that it extends."""
    parent = parse_yaml(source.read_bytes(), str(source)).get("extends")
    is_last = not parent or parent in (*PRESETS, DOCUMENT_MODEL_PRESET)
    return [source, *([] if is_last else config_files(source.resolve().parent / str(parent)))]


def preset_of(source: str | Path, config: Config) -> Config:
    """What `config` starts from: its preset, or the file itself if it has none, as a run's has."""
    preset, own = _read(source, Path(), ())
    return _validate(_for_start(preset or own, _starts_cold(config, preset or own)))


def override(config: Config, overrides: Mapping[str, Any]) -> Config:
    """A copy of `config` with dotted keys replaced."""
    return _validate(_merge(config.model_dump(), _nest(overrides)))


def dump_config(config: Config) -> str:
    """YAML with every setting, which `load_config` reads back."""
    return yaml.safe_dump(config.model_dump(mode="json"), sort_keys=False, allow_unicode=True)


def chosen_settings(config: Config) -> dict[str, Any]:
    """Those that differ from the schema's defaults: a name for `config` that outlasts new keys."""
    return config.model_dump(mode="json", exclude_defaults=True)


def parse_override(assignment: str) -> tuple[str, Any]:
    key, equals, value = assignment.partition("=")
    if not equals or not key.strip():
        raise InputError(f"--set takes KEY=VALUE, such as train.epochs=2; got {assignment!r}")
    return key.strip(), parse_yaml(value, f"--set {assignment}")


def parse_yaml(content: str | bytes, where: str, loader: Any = yaml.SafeLoader) -> Any:
    try:
        return yaml.load(content, loader)
    except yaml.YAMLError as error:
        raise InputError(f"{where} is not valid YAML: {error}") from None


def _read(source: str | Path, folder: Path, children: tuple[Path, ...]) -> tuple[dict, dict]:
    """The settings that come from presets, and those from the user's own files."""
    is_preset = source in (*PRESETS, DOCUMENT_MODEL_PRESET)
    path = (_PRESET_FOLDER / f"{source}.yaml" if is_preset else folder / source).resolve()
    if not path.is_file():
        raise InputError(f"{source} is neither a config file nor a preset ({', '.join(PRESETS)})")
    if path in children:
        raise InputError(f"{path} extends itself; make the chain end at a preset")
    settings = parse_yaml(path.read_bytes(), str(path)) or {}
    if not isinstance(settings, dict):
        raise InputError(f"{path} must hold keys and values, such as `extends: base-asc`")
    parent = settings.pop("extends", None)
    preset, own = _read(str(parent), path.parent, (*children, path)) if parent else ({}, {})
    if is_preset:
        return _merge(preset, _nest(settings)), own
    return preset, _merge(own, _nest(settings))


def _nest(dotted: Mapping[str, Any]) -> dict[str, Any]:
    nested: dict[str, Any] = {}
    for key, value in dotted.items():
        for part in reversed(str(key).split(".")):
            value = {part: value}
        nested = _merge(nested, value)
    return nested


def _merge(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in changes.items():
        both_nest = isinstance(value, dict) and isinstance(merged.get(key), dict)
        merged[key] = _merge(merged[key], value) if both_nest else value
    return merged


def _validate(settings: dict[str, Any]) -> Config:
    try:
        return Config.model_validate(settings)
    except ValidationError as error:
        raise InputError("\n".join(map(_describe, error.errors()))) from None


def _describe(problem: Any) -> str:
    key = ".".join(map(str, problem["loc"]))
    if problem["type"] == "value_error":
        return f"{key}: {problem['ctx']['error']}"
    if problem["type"] != "extra_forbidden":
        return f"{key}: {problem['msg']}; got {problem['input']!r}"
    section: Section = Config()
    for part in problem["loc"][:-1]:
        section = getattr(section, part)
    return f"{key} is not a setting; choose from {', '.join(type(section).model_fields)}"
