"""Exporting, serving and calling a model: `Client("localhost:8500", "demo").predict(texts)`."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from absa_tf.serving.client import Client, ServerError

__all__ = ["Client", "ServerError"]


def __getattr__(name: str) -> Any:
    # `serve --help` and `export --help` need not wait for gRPC and NumPy.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from absa_tf.serving import client

    return getattr(client, name)
