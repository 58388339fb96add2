"""The one path from text to answers."""

from importlib import import_module
from typing import Any

_MODULES = {"InferenceGraph": "graph", "Predictor": "predictor"}


def __getattr__(name: str) -> Any:
    # These import TensorFlow, which tables and frames of answers do not need.
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
