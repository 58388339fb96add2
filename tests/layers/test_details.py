"""What is particular to one layer, and the spread loss."""

from dataclasses import replace

import keras
import numpy as np
import pytest
import tensorflow as tf
from hypothesis import given
from hypothesis import strategies as st

from absa_tf import layers
from tests.layers import reference
from tests.layers.cases import CASES, assert_close, assert_row, make_batch, to_numpy


def last_case(kind):
    return [case for case in CASES if case.kind is kind][-1]


@given(st.integers(0, 9), st.integers(1, 4), st.integers(0, 9))
def test_aspect_distance(before, inside, after):
    aspect_mask = np.repeat([False, True, False], [before, inside, after])
    got = np.array(layers.aspect_distance(np.stack([aspect_mask, np.zeros_like(aspect_mask)])))
    assert got.tolist() == [reference.distances(aspect_mask), [0] * len(aspect_mask)]


@given(st.integers(2, 5), st.floats(0, 1), st.sampled_from([(4,), (4, 1)]), st.integers(0, 1000))
def test_spread_loss_equals_the_papers_equation(classes, margin, label_shape, seed):
    rng = np.random.default_rng(seed)
    true, activations = rng.integers(classes, size=4), rng.uniform(size=(4, classes))
    got = layers.SpreadLoss(margin, reduction=None)(true.reshape(label_shape), activations)
    expected = [reference.spread_loss(*row, margin) for row in zip(true, activations, strict=True)]
    assert_close(to_numpy(got), [np.array(expected)], 1e-5)


def test_spread_loss_refuses_one_hot_labels():
    with pytest.raises(ValueError, match="class indices"):
        layers.SpreadLoss()(np.eye(3), np.eye(3))


@pytest.mark.parametrize("kind", [layers.EMRouting, layers.CosineRouting])
def test_routing_at_full_size(kind):
    rng = np.random.default_rng(0)
    batch = make_batch((12, 5), (1, 1)) | {
        "poses": rng.normal(size=(2, 12, 16, 16)).astype("float32") / 2,
        "activations": rng.uniform(size=(2, 12, 16)).astype("float32"),
        "attention": np.ones((2, 12), "float32"),
    }
    case = replace(last_case(kind), options={"num_capsules": 3, "iterations": 3})
    keras.utils.set_random_seed(0)
    layer = kind(3)
    outputs = to_numpy(layer(batch["poses"], batch["activations"], batch["mask"]))
    for row in range(2):
        assert_row(outputs, row, case.expected(layer, batch, row))


@pytest.mark.parametrize("learned", [False, True])
def test_the_inverse_temperature_starts_as_given(learned):
    case = last_case(layers.EMRouting)
    layer = layers.EMRouting(3, inverse_temperature=0.02, learn_temperature=learned)
    case.call(layer, make_batch())
    assert np.exp(layer.log_inverse_temperature.numpy()) == pytest.approx(0.02)
    assert layer.log_inverse_temperature.trainable == learned


@pytest.mark.parametrize("normalization", ["sum", "softmax"])
@pytest.mark.parametrize("decay", ["linear", "exponential"])
def test_guidance_trains_the_student_only(normalization, decay):
    options = {"normalization": normalization, "decay": decay}
    case, batch = replace(last_case(layers.AttentionGuidance), options=options), make_batch()
    layer = case.build()
    pair = {name: tf.Variable(batch[name]) for name in ("attention", "teacher")}
    with tf.GradientTape() as tape:
        loss = case.call(layer, batch | {k: tf.convert_to_tensor(v) for k, v in pair.items()})
    gradients = tape.gradient(loss, pair)
    assert_row(to_numpy(loss), 0, case.expected(layer, batch, 0))
    assert gradients["teacher"] is None
    assert gradients["attention"].numpy().min() < 0


@pytest.mark.parametrize(
    ("make", "named"),
    [
        (lambda: layers.AspectPositionEmbedding(0), "output_dim"),
        (lambda: layers.AttentionFusion("mean"), "normalization"),
        (lambda: layers.AttentionGuidance(decay="cosine"), "decay"),
        (lambda: layers.CosineRouting(3, iterations=0), "iterations"),
        (lambda: layers.EMRouting(3, variance_floor=0), "variance_floor"),
        (lambda: layers.EMRouting(3)(np.ones((1, 2, 3, 8)), np.ones((1, 2, 3))), "square"),
        (lambda: layers.InteractiveAttention(0), "key_dim"),
        (lambda: layers.PrimaryCapsules(kernel_size=0), "kernel_size"),
    ],
)
def test_a_bad_argument_is_named(make, named):
    with pytest.raises(ValueError, match=named):
        make()
