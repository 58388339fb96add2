"""Low-rank adapters (Hu et al. 2021): a frozen kernel W acts as W + s · down · up."""

from collections.abc import Mapping

import numpy as np

from absa_tf.encoders import Weights


def adapter_scale(rank: int) -> float:
    """With the square root, one learning rate suits every rank (Kalajdzievski 2023)."""
    return 8 / rank**0.5


def merged(frozen: Mapping[str, np.ndarray], trained: Mapping[str, np.ndarray]) -> Weights:
    """`trained`, with each adapter replaced by the kernel that it makes of the frozen one."""
    plain = {
        path: np.asarray(one, "f4") for path, one in trained.items() if ".adapter_" not in path
    }
    return plain | {path: frozen[path] + change for path, change in changes(trained).items()}


def changes(trained: Mapping[str, np.ndarray]) -> Weights:
    """What each adapter among `trained` adds to its kernel, by the kernel's path."""
    found = {}
    for layer in [path.removesuffix(".adapter_up") for path in trained if ".adapter_up" in path]:
        down, up = (trained[f"{layer}.adapter_{part}"].astype("f4") for part in ("down", "up"))
        found[f"{layer}.kernel"] = adapter_scale(len(up)) * down @ up
    return found
