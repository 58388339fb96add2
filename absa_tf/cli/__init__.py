"""What the command modules share. Nothing here imports TensorFlow before it is asked to."""

from absa_tf.cli.process import command, start_tensorflow

__all__ = ["command", "start_tensorflow"]
