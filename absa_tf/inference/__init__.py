"""The one path from text to answers."""

from absa_tf.inference.graph import InferenceGraph
from absa_tf.inference.predictor import Predictor

__all__ = ["InferenceGraph", "Predictor"]
