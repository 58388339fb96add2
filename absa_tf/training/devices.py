"""Where training runs."""

import tensorflow as tf

from absa_tf.errors import InputError


def default_strategy(cpu_replicas: int | None = None) -> tf.distribute.Strategy:
    """Every visible GPU, or the CPU; or the CPU as `cpu_replicas` logical devices."""
    if cpu_replicas:
        return tf.distribute.MirroredStrategy(_split_cpu(cpu_replicas))
    if len(tf.config.list_logical_devices("GPU")) > 1:
        return tf.distribute.MirroredStrategy()
    return tf.distribute.get_strategy()


def _split_cpu(count: int) -> list[str]:
    cpu = tf.config.list_physical_devices("CPU")[0]
    try:
        tf.config.set_logical_device_configuration(
            cpu, [tf.config.LogicalDeviceConfiguration()] * count
        )
    except RuntimeError:
        raise InputError(
            "TensorFlow's devices are fixed once it has run; ask for CPU replicas before that"
        ) from None
    return [f"/cpu:{index}" for index in range(count)]
