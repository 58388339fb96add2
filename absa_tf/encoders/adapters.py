"""Low-rank adapters (Hu et al. 2021): a frozen kernel W acts as W + s · down · up."""

from collections.abc import Mapping

import numpy as np

from absa_tf.encoders import Weights


def adapter_scale(rank: int) -> float:
    """With the square root, one learning rate suits every rank (Kalajdzievski 2023)."""
    return 8 / rank**0.5


def merged(frozen: Mapping[str, np.ndarray], trained: Mapping[str, np.ndarray]) -> Weights:
    """`trained`, with each adapter replaced by the kernel that it makes of the frozen one."""
    weights = {path: np.asarray(value, np.float32) for path, value in trained.items()}
    for layer in [path.removesuffix(".adapter_up") for path in weights if "adapter_up" in path]:
        down, up = weights.pop(f"{layer}.adapter_down"), weights.pop(f"{layer}.adapter_up")
        weights[f"{layer}.kernel"] = frozen[f"{layer}.kernel"] + adapter_scale(len(up)) * down @ up
    return weights
