"""Training: one loop for the teacher and the aspect models, on any number of devices."""

from absa_tf.training.runs import pretrain, train

__all__ = ["pretrain", "train"]
