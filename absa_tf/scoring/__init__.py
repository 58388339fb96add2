"""Metrics, calibration and comparisons. Nothing here needs TensorFlow."""

from absa_tf.scoring.calibration import fit_temperature
from absa_tf.scoring.comparison import compare
from absa_tf.scoring.evaluation import Evaluation, evaluate, explain_mistakes
from absa_tf.scoring.metrics import score_polarity
from absa_tf.scoring.robustness import probe_robustness

__all__ = [
    "Evaluation",
    "compare",
    "evaluate",
    "explain_mistakes",
    "fit_temperature",
    "probe_robustness",
    "score_polarity",
]
