"""Assembly: a model is an encoder and a list of tasks."""

from absa_tf.models.aspect_model import AspectModel
from absa_tf.models.teacher import Teacher

__all__ = ["AspectModel", "Teacher"]
