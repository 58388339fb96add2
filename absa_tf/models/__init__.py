"""Encoders give a vector for each word; heads turn word vectors and a span into a polarity."""

from absa_tf.models.aspect_model import AspectModel
from absa_tf.models.spans import Spans
from absa_tf.models.teacher import Teacher

__all__ = ["AspectModel", "Spans", "Teacher"]
