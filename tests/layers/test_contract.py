"""What every layer promises."""

import json

import keras
import numpy as np
import pytest
import tensorflow as tf
from hypothesis import given, settings
from hypothesis import strategies as st

from absa_tf import layers
from tests.layers.cases import (
    CASES,
    MASK_OF,
    assert_close,
    assert_row,
    make_batch,
    symbolic_inputs,
    to_numpy,
    unpadded_row,
    with_garbage,
)

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


@pytest.fixture(scope="module", params=CASES, ids=str)
def case(request):
    return request.param


@pytest.fixture(scope="module")
def layer(case):
    return case.build()


def gradients(case, layer, batch):
    """The gradients of the weights, and of the float inputs by name."""
    inputs = {name: tf.constant(values) for name, values in batch.items()}
    floats = {name: values for name, values in inputs.items() if values.dtype.is_floating}
    with tf.GradientTape() as tape:
        tape.watch(floats)
        outputs = keras.tree.flatten(case.call(layer, inputs))
        loss = sum(tf.reduce_sum(tf.sin(tf.cast(output, "float32") + 1)) for output in outputs)
    of_weights, of_inputs = tape.gradient(loss, [layer.trainable_weights, floats])
    return (
        to_numpy([tf.convert_to_tensor(gradient) for gradient in of_weights]),
        {name: gradient.numpy() for name, gradient in of_inputs.items() if gradient is not None},
    )


def assert_finite(case, layer, batch):
    of_weights, of_inputs = gradients(case, layer, batch)
    for values in [*case.run(layer, batch), *of_weights, *of_inputs.values()]:
        assert np.isfinite(values).all()


def test_every_exported_layer_has_a_case():
    exported = [getattr(layers, name) for name in layers.__all__]
    kinds = {k for k in exported if isinstance(k, type) and issubclass(k, keras.Layer)}
    assert kinds == {case.kind for case in CASES}


@settings(max_examples=5)
@given(
    rows=st.lists(st.tuples(st.integers(1, 9), st.integers(1, 3)), min_size=2, max_size=3),
    seed=st.integers(0, 1000),
)
def test_equals_the_papers_equations(case, layer, rows, seed):
    batch = make_batch(*zip(*rows, strict=True), seed=seed)
    outputs = case.run(layer, batch)
    for row in range(len(rows)):
        assert_row(outputs, row, case.expected(layer, batch, row))


def test_a_row_alone_and_unmasked_equals_the_row_in_a_batch(case, layer):
    batch = make_batch()
    outputs = case.run(layer, batch)
    for row in range(3):
        alone = {name: values[None] for name, values in unpadded_row(batch, row).items()}
        assert_row(outputs, row, [output[0] for output in case.run(layer, alone)])


@pytest.mark.parametrize("garbage", [-1e30, np.nan])
def test_padding_changes_no_value_and_no_gradient(case, layer, garbage):
    batch = make_batch()
    padded = with_garbage(batch, garbage, before=2, after=3)
    expected = case.run(layer, batch)
    got = [
        output if output.shape == wanted.shape else output[:, 2:-3]
        for output, wanted in zip(case.run(layer, padded), expected, strict=True)
    ]
    assert_close(got, expected)

    # The same width on both sides, since the test's loss sums over the padding too.
    clean, _ = gradients(case, layer, with_garbage(batch, 0, before=2, after=3))
    of_weights, of_inputs = gradients(case, layer, padded)
    assert_close(of_weights, clean)
    for name in of_inputs.keys() & MASK_OF.keys():
        assert not of_inputs[name][~padded[MASK_OF[name]]].any()


@pytest.mark.parametrize("dtype", ["int32", "float32"])
def test_masks_may_be_numbers(case, layer, dtype):
    batch = make_batch()
    numbers = {name: values.astype(dtype) for name, values in batch.items() if values.dtype == bool}
    assert_close(case.run(layer, batch | numbers), case.run(layer, batch))


def test_every_trainable_weight_learns(case, layer):
    of_weights, _ = gradients(case, layer, make_batch())
    assert all(gradient.any() for gradient in of_weights)


def test_fully_masked_rows_are_finite(case, layer):
    assert_finite(case, layer, make_batch((5, 0, 3, 0), (2, 0, 0, 1)))


def test_a_batch_with_no_words_is_finite(case, layer):
    assert_finite(case, layer, make_batch((0, 0), (0, 0)))


@pytest.mark.parametrize("value", [0.0, 300.0])
def test_identical_votes_are_finite(case, value):
    layer = case.build()
    for weight in layer.weights:
        weight.assign(np.ones(weight.shape))
    batch = make_batch()
    floats = {name: np.full_like(v, value) for name, v in batch.items() if v.dtype != bool}
    assert_finite(case, layer, batch | floats)


def test_one_graph_takes_any_length(case, layer):
    specs = {name: tf.TensorSpec(x.shape, x.dtype) for name, x in symbolic_inputs().items()}
    graph = tf.function(lambda batch: case.call(layer, batch), autograph=False)
    concrete = graph.get_concrete_function(specs)
    for batch in make_batch(), make_batch((1,), (1,)), make_batch((0, 0), (0, 0)):
        assert_close(to_numpy(concrete(batch)), case.run(layer, batch))


@pytest.mark.parametrize("policy", ["mixed_float16", "mixed_bfloat16", "bfloat16"])
def test_other_precisions(case, layer, policy):
    other, batch = case.build(dtype=policy), make_batch()
    vectors = case.kind in (layers.AspectPositionEmbedding, layers.PrimaryCapsules)
    for output in keras.tree.flatten(case.call(other, batch)):
        assert output.dtype == (other.compute_dtype if vectors else "float32")
    rounds = vectors or case.kind in (layers.BilinearAttention, layers.InteractiveAttention)
    assert_close(case.run(other, batch), case.run(layer, batch), 0.03 if rounds else 1e-6)
    assert_finite(case, other, with_garbage(make_batch((5, 0), (2, 0)), 6e4))


def test_config_round_trip(case, layer):
    config = json.loads(json.dumps(keras.saving.serialize_keras_object(layer)))
    copy = keras.saving.deserialize_keras_object(config)
    assert copy.get_config() == layer.get_config()
    assert copy.get_config().items() >= case.options.items()
    copy.set_weights(layer.get_weights())
    assert_close(case.run(copy, make_batch()), case.run(layer, make_batch()), 0)
