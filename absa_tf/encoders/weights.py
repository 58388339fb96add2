"""A model's weights by attribute path, which is the same in every copy of the model."""

from collections.abc import Mapping
from typing import Any

import keras
import numpy as np


def named_weights(layer: keras.layers.Layer) -> dict[str, keras.Variable]:
    """Such as `head.classifier.kernel` or `blocks.0.expand.bias`."""
    found: dict[int, tuple[str, keras.Variable]] = {}

    def visit(path: str, value: Any) -> None:
        if isinstance(value, keras.Variable):
            found.setdefault(id(value), (path.lstrip("."), value))
        elif isinstance(value, list):
            for index, item in enumerate(value):
                visit(f"{path}.{index}", item)
        elif isinstance(value, keras.layers.Layer):
            for name, item in vars(value).items():
                if not name.startswith("_") or isinstance(item, keras.Variable):
                    visit(f"{path}.{name.lstrip('_')}", item)

    visit("", layer)
    return dict(found.values())


def weight_values(layer: keras.layers.Layer, prefix: str = "") -> dict[str, np.ndarray]:
    return {prefix + path: weight.numpy() for path, weight in named_weights(layer).items()}


def assign_weights(layer: keras.layers.Layer, values: Mapping[str, np.ndarray]) -> None:
    weights = named_weights(layer)
    for path, value in values.items():
        weights[path].assign(value)
