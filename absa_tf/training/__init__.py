"""Training: one loop for ATN's document model and the aspect models, on any number of devices."""

from absa_tf.training.runs import pretrain, train

__all__ = ["pretrain", "train"]
