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


def after_one_step(paths, gradient, **settings):
    weights = {path: tf.Variable(tf.ones([1, 1] if "kernel" in path else [1])) for path in paths}
    optimizer = Optimizer(weights, TrainConfig(optimizer="sgd", clip_norm=None, **settings))
    gradients = [tf.fill(weight.shape, gradient) for weight in weights.values()]
    optimizer.apply(gradients, tf.constant(1.0), tf.constant(1.0))
    return [weight.numpy().item() for weight in weights.values()]


def test_each_lower_layer_learns_at_a_share_of_the_rate_above():
    parts = ["blocks.1.bias", "blocks.0.bias", "norm.beta"]
    paths = ["head.bias", *(f"encoder.transformer.{part}" for part in parts)]
    rates = {"learning_rate": 0.8, "encoder_learning_rate": 0.4, "layer_decay": 0.5}
    assert after_one_step(paths, 1.0, **rates) == pytest.approx([0.2, 0.6, 0.8, 0.9])


def test_l2_shrinks_only_the_heads_matrices():
    paths = ["head.kernel", "head.bias", "encoder.kernel"]
    assert after_one_step(paths, 0.0, learning_rate=0.1, l2=0.5) == pytest.approx([0.9, 1, 1])


def test_the_average_forgets_faster_at_first_and_then_by_its_decay():
    weight = tf.Variable([0.0])
    optimizer, averages = Optimizer({"w": weight}, TrainConfig(ema=0.9)), []
    for step, value in ((1.0, 10.0), (11.0, 20.0), (1000.0, 25.0)):
        weight.assign([value])
        optimizer.apply([tf.zeros([1])], tf.constant(step), tf.constant(1.0))
        averages.append(optimizer.results()["w"].numpy().item())
    assert averages == pytest.approx([10, 15, 16])


def test_only_the_routings_scalars_learn_faster():
    paths = [f"head.routing.{name}" for name in ("beta_u", "log_inverse_temperature", "kernel")]
    rates = {"learning_rate": 0.1, "routing_rate_factor": 5}
    assert after_one_step(paths, 1.0, **rates) == pytest.approx([0.5, 0.5, 0.9])
