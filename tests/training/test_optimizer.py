import keras
import numpy as np
import pytest
import tensorflow as tf

from absa_tf.config import TrainConfig
from absa_tf.training.optimizer import Optimizer, rate_scale


def test_the_schedule_rises_then_falls():
    config = TrainConfig(schedule="linear", warmup=0.2)
    assert [rate_scale(at, config) for at in (0.1, 0.2, 0.6)] == pytest.approx([0.5, 1, 0.5])


@pytest.mark.parametrize("name", ["adam", "sgd"])
def test_updates_equal_those_of_keras(name):
    options = {"learning_rate": 0.1, "global_clipnorm": 1.0}
    theirs = keras.optimizers.SGD(momentum=0.9, **options)
    if name == "adam":
        theirs = keras.optimizers.Adam(epsilon=1e-8, **options)
    weight, twin = tf.Variable([1.0, -2.0]), keras.Variable([1.0, -2.0])
    ours = Optimizer(
        {"w": weight}, TrainConfig(optimizer=name, learning_rate=0.1, clip_norm=1, ema=0.05)
    )
    average = 0
    for step in (1.0, 2.0, 3.0):
        gradient = tf.constant([0.3 * step, -0.4 * step**2])
        ours.apply([gradient], tf.constant(step), tf.constant(1.0))
        theirs.apply([gradient], [twin])
        average = twin.numpy() if step == 1 else 0.05 * average + 0.95 * twin.numpy()
    np.testing.assert_allclose(weight, twin.numpy(), atol=1e-5)
    np.testing.assert_allclose(ours.results()["w"], average, atol=1e-5)
