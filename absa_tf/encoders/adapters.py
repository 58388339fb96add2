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


def widened(adapters: Weights, rank: int, generator: np.random.Generator) -> Weights:
    """Adapters of a `rank` no lower than their own, which change their kernels just as before."""
    wider = {}
    for path, one in adapters.items():
        if path.endswith(".adapter_up"):
            one = one * np.float32(adapter_scale(len(one)) / adapter_scale(rank))
            wider[path] = np.pad(one, [(0, rank - len(one)), (0, 0)])
        else:  # The new columns start as a new adapter's do, or they would get no gradient.
            more = generator.uniform(-1, 1, (len(one), rank - one.shape[1])) * len(one) ** -0.5
            wider[path] = np.hstack([one, more.astype("f4")])
    return wider
