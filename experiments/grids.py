"""Reading `configs/GROUP.yaml`, which maps the names of a group's experiments to their settings.

An entry with `grid` stands for every combination of the grid's values, which replace `$key` in its
name and settings. `extends` names a preset, a config file or another experiment:

    iterations-$count:
      grid: {count: [1, 3]}
      extends: plain/iacapsnet-restaurants
      model.capsules.iterations: $count
"""

from itertools import product
from pathlib import Path
from string import Template
from typing import Any

import yaml

from absa_tf.config.idle import flattened
from absa_tf.errors import InputError

Settings = dict[str, Any]


def read_group(file: Path) -> dict[str, Settings]:
    """Each experiment's own dotted settings, by its name: `GROUP/NAME`."""
    experiments = {}
    for template, entry in yaml.safe_load(file.read_bytes()).items():
        grid = entry.get("grid", {})
        settings = dict(flattened({key: one for key, one in entry.items() if key != "grid"}))
        for values in product(*grid.values()):
            point = dict(zip(grid, values, strict=True))
            name = f"{file.stem}/{_filled(template, point)}"
            if name in experiments:
                raise InputError(f"{file} has {name} twice; put each key of a grid in its name")
            experiments[name] = {key: _filled(one, point) for key, one in settings.items()}
    return experiments


def resolve(configs: Path, name: str) -> tuple[str | Path, Settings]:
    """The preset or config file that the experiment starts from, and all that it changes."""
    settings = read_group(configs / f"{name.partition('/')[0]}.yaml")[name]
    parent = settings.pop("extends")
    if parent.endswith(".yaml"):
        return configs / parent, settings
    source, inherited = resolve(configs, parent) if "/" in parent else (parent, {})
    return source, inherited | settings


def _filled(value: Any, point: Settings) -> Any:
    return Template(value).substitute(point) if isinstance(value, str) else value
