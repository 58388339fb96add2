"""Metrics, calibration and comparisons. Nothing here needs TensorFlow."""

from absa_tf.scoring.calibration import fit_temperature
from absa_tf.scoring.comparison import paired_bootstrap
from absa_tf.scoring.evaluation import Evaluation, evaluate
from absa_tf.scoring.metrics import score_polarity, score_sets

__all__ = [
    "Evaluation",
    "evaluate",
    "fit_temperature",
    "paired_bootstrap",
    "score_polarity",
    "score_sets",
]
