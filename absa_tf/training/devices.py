"""Where training runs."""

import tensorflow as tf


def default_strategy() -> tf.distribute.Strategy:
    """Every visible GPU, or the CPU."""
    if len(tf.config.list_logical_devices("GPU")) > 1:
        return tf.distribute.MirroredStrategy()
    return tf.distribute.get_strategy()
