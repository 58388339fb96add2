"""A search space: YAML over config keys, checked against the config that it varies."""

import functools
import itertools
import logging
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

from pydantic import Field, ValidationError, model_validator

from absa_tf.config import Config, override
from absa_tf.config.loading import parse_yaml
from absa_tf.config.schema import Section
from absa_tf.errors import InputError
from absa_tf.runs.prerequisites import check_prerequisites

logger = logging.getLogger(__name__)
_LOW_RANK_RATES = {"min": 1e-4, "max": 3e-3}
BUILT_IN = Path(__file__).with_name("built_in_space.yaml")
_FORMS = "write a list of choices, {choices: [...]} or {min: ..., max: ...}"
_FREE_DATA_KEYS = ("data.vectors", "data.common_words", "data.teacher")
_FIXED = {
    "seed": "the best seed is only luck; average over several with --seeds",
    "data": "every trial needs the same training and dev data",
    "train.monitor": "it is the objective",
    "train.refit": "it comes after a trial's dev score",
    "train.track_test": "no trial sees test data",
    "model.extract": "it changes what the objective measures",
}


class Dimension(Section):
    choices: list[Any] | None = Field(default=None, min_length=1)
    min: int | float | None = None
    max: int | float | None = None
    log: bool = False
    when: dict[str, Any] = {}
    """Other settings, each with the values under which this one is searched."""

    @model_validator(mode="after")
    def _has_one_form(self) -> Self:
        if self.choices is not None:
            if self.min is not None or self.max is not None or self.log:
                raise ValueError("choices cannot go with min, max or log")
        elif self.min is None or self.max is None:
            raise ValueError(_FORMS)
        elif self.min >= self.max:
            raise ValueError("min must be below max")
        elif self.log and self.min <= 0:
            raise ValueError("a log scale needs a min above 0")
        return self

    @property
    def is_whole(self) -> bool:
        return isinstance(self.min, int)

    @property
    def size(self) -> float:
        if isinstance(self.min, int) and isinstance(self.max, int):
            return self.max - self.min + 1
        return len(self.choices) if self.choices else math.inf

    def holds(self, value: Any) -> bool:
        if self.choices is not None:
            return value in self.choices
        return value is not None and self.min <= value <= self.max


Space = dict[str, Dimension]


def load_space(path: Path | None, config: Config) -> Space:
    """The dimensions that can apply to `config`. Each `when` then names only earlier ones."""
    source = path or BUILT_IN
    entries = parse_yaml(source.read_bytes(), str(source))
    if not isinstance(entries, dict):
        raise InputError(f"{source} must hold config keys, such as `model.dropout: [0.1, 0.3]`")
    if not path and config.model.adapter_rank:
        entries["train.encoder_learning_rate"] |= _LOW_RANK_RATES
    keys = list(map(str, entries))
    space: Space = {}
    for index, (key, entry) in enumerate(zip(keys, entries.values(), strict=True)):
        try:
            dimension = _dimension(key, entry, config, space, later=keys[index:])
        except InputError as error:
            raise InputError(f"{source}: {key}: {str(error).removeprefix(f'{key}: ')}") from None
        if dimension:
            space[key] = dimension
        elif path:
            logger.warning("%s is not searched: its `when` never holds for this model.", key)
    if not space:
        raise InputError(f"{source} leaves nothing to search for this model; add a key")
    _check_combinations(space, config, source)
    return space


def setting(config: Config, key: str) -> Any:
    return functools.reduce(dict.__getitem__, key.split("."), config.model_dump(mode="json"))


def active(space: Space, values: Mapping[str, Any]) -> dict[str, Any]:
    """Those of `values` whose conditions hold."""
    kept: dict[str, Any] = {}
    for key, dimension in space.items():
        conditions = dimension.when.items()
        if key in values and all(name in kept and kept[name] in ok for name, ok in conditions):
            kept[key] = values[key]
    return kept


def size(space: Space) -> float:
    """How many different trials there are, at most."""
    return math.prod(dimension.size for dimension in space.values())


def _dimension(
    key: str, entry: Any, config: Config, earlier: Space, later: list[str]
) -> Dimension | None:
    for fixed, reason in _FIXED.items():
        if f"{key}.".startswith(f"{fixed}.") and key not in _FREE_DATA_KEYS:
            raise InputError(f"cannot be searched: {reason}")
    given = _parse(entry)
    when: dict[str, list[Any]] = {}
    applies = True
    for name, values in given.when.items():
        if name in later or (name in earlier and not earlier[name].choices):
            raise InputError(f"`when` names {name}, which must be fixed, or have choices above")
        allowed = _checked(config, name, values if isinstance(values, list) else [values])
        possible = earlier[name].choices if name in earlier else [setting(config, name)]
        allowed = [value for value in allowed if value in (possible or [])]
        applies &= bool(allowed)
        if name in earlier:
            when[name] = allowed

    if given.choices:
        checked = Dimension(choices=_checked(config, key, given.choices), when=when)
    else:
        low, high = _checked(config, key, [given.min, given.max])
        if type(low) not in (int, float):
            raise InputError("is not a number, so it takes choices and no range")
        checked = Dimension(min=low, max=high, log=given.log, when=when)
        if checked.is_whole:
            _checked(config, key, [low + 1])  # Some whole numbers come from a short list.
    return checked if applies else None


def _parse(entry: Any) -> Dimension:
    if not isinstance(entry, list | dict):
        raise InputError(_FORMS)
    try:
        return Dimension.model_validate({"choices": entry} if isinstance(entry, list) else entry)
    except ValidationError as error:
        problem = error.errors()[0]
    if problem["type"] == "value_error":
        raise InputError(str(problem["ctx"]["error"]))
    if problem["type"] == "extra_forbidden":
        raise InputError(
            f"{problem['loc'][0]} is not one of {', '.join(Dimension.model_fields)}; "
            "write nested keys with dots, such as model.dropout"
        )
    raise InputError(f"{problem['loc'][0]}: {problem['msg']}")


def _checked(config: Config, key: str, values: list[Any]) -> list[Any]:
    """`values` as the config holds them, each once. Whether they fit together is checked later."""
    checked = []
    for value in values:
        # Switch off the settings that constrain others, so that each value is checked alone.
        off = ("extract", "opinions", "topics", "questions", "informal", "capsules.guided")
        relaxed = {f"model.{name}": False for name in off} | {"model.capsules.attention": True}
        held = setting(override(config, relaxed | {key: value}), key)
        if isinstance(held, dict):
            raise InputError(f"{key} is a section; name one of its settings")
        if held not in checked:
            checked.append(held)
    return checked


def _check_combinations(space: Space, config: Config, source: Path) -> None:
    # Numbers do not constrain one another, so only switches and names are combined.
    switches = {
        key: dimension.choices
        for key, dimension in space.items()
        if dimension.choices
        and (
            any(isinstance(choice, str | bool) for choice in dimension.choices)
            or any(key in other.when for other in space.values())
        )
    }
    for values in itertools.product(*switches.values()):
        settings = active(space, dict(zip(switches, values, strict=True)))
        try:
            check_prerequisites(override(config, settings))
        except InputError as error:
            named = ", ".join(f"{key}={value}" for key, value in settings.items())
            raise InputError(f"{source}: a trial with {named} cannot run: {error}") from None
