"""Exporting, serving and calling a model: `Client("localhost:8500", "demo").predict(texts)`."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from absa_tf.serving.client import Client, ServerError

__all__ = ["Client", "ServerError"]


def __getattr__(name: str) -> Any:
    # TF Serving's message types import TensorFlow, which `serve --help` must not wait for.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from absa_tf.serving import client

    return getattr(client, name)
