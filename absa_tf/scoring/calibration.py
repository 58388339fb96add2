"""Making confidence match accuracy, and measuring how well it does."""

import numpy as np

BINS = 10


def fit_temperature(probabilities: np.ndarray, truth: np.ndarray) -> float:
    """The divisor of the logits that makes `truth` most likely."""
    # Smooth the labels by Laplace's rule, or a small dev set with no mistake would give certainty.
    doubt = 1 / (len(truth) + 2)
    targets = np.full(probabilities.shape, doubt / (probabilities.shape[1] - 1))
    targets[np.arange(len(truth)), truth] = 1 - doubt
    return match_temperature(probabilities, targets)


def match_temperature(probabilities: np.ndarray, targets: np.ndarray) -> float:
    """The divisor of the logits that brings `probabilities` nearest to `targets`."""
    from scipy import optimize, special  # Slow to import, and only training needs it.

    logits = np.log(np.maximum(probabilities, 1e-38))

    def loss(log_temperature: float) -> float:
        return -np.sum(targets * special.log_softmax(logits / np.exp(log_temperature), axis=1))

    return float(np.exp(optimize.minimize_scalar(loss, bounds=(-5, 4), method="bounded").x))


def reliability(confidence: np.ndarray, is_right: np.ndarray) -> list[dict[str, float]]:
    """Mean confidence, accuracy and count in each occupied one of ten equal-width bins."""
    bins = np.minimum((confidence * BINS).astype(int), BINS - 1)
    return [
        {
            "confidence": float(confidence[bins == index].mean()),
            "accuracy": float(is_right[bins == index].mean()),
            "count": int(np.sum(bins == index)),
        }
        for index in np.unique(bins)
    ]


def calibration_error(bins: list[dict[str, float]]) -> float:
    gaps = [abs(one["accuracy"] - one["confidence"]) for one in bins]
    return float(np.average(gaps, weights=[one["count"] for one in bins]))
