"""The layers inside functional and subclassed models."""

import subprocess
import sys

import keras
import numpy as np
import pytest
from keras import ops

from absa_tf import layers
from tests.layers.cases import (
    CASES,
    AllLayers,
    assert_close,
    call_all,
    make_batch,
    randomize,
    symbolic_inputs,
    to_numpy,
)

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

LOAD = """
import sys
import absa_tf.layers
import keras
import numpy as np

def predict(name):
    model = keras.saving.load_model(f"{sys.argv[1]}/{name}.keras", safe_mode=True)
    np.savez(f"{sys.argv[1]}/{name}.npz", *model(dict(np.load(f"{sys.argv[1]}/batch.npz"))))
    return model

print(predict("functional").loss.margin)
print([name for name in ("tensorflow_text", "safetensors") if name in sys.modules])
import tests.layers.cases
predict("subclassed")
"""


@pytest.fixture(scope="module")
def models():
    inputs = symbolic_inputs()
    parts = [case.kind(**case.options) for case in CASES]
    functional, subclassed = keras.Model(inputs, call_all(parts, inputs)), AllLayers()
    subclassed(make_batch())
    for part in parts + list(subclassed.parts):
        randomize(part)
    return {"functional": functional, "subclassed": subclassed}


def test_models_give_what_the_layers_give(models):
    batch = make_batch((9, 2), (1, 4))
    expected = to_numpy(call_all([case.build() for case in CASES], batch))
    for model in models.values():
        assert_close(to_numpy(model(batch)), expected)
    for symbolic, real in zip(models["functional"].outputs, expected, strict=True):
        assert len(symbolic.shape) == real.ndim
        assert symbolic.shape[2:] == real.shape[2:]


def test_a_fresh_process_loads_them_without_the_text_libraries(models, tmp_path, pytestconfig):
    batch = make_batch((9, 2), (1, 4))
    np.savez(tmp_path / "batch.npz", **batch)
    models["functional"].compile("sgd", layers.SpreadLoss(margin=0.4))
    for name, model in models.items():
        model.save(tmp_path / f"{name}.keras")

    command = [sys.executable, "-c", LOAD, tmp_path]
    done = subprocess.run(command, cwd=pytestconfig.rootpath, capture_output=True, text=True)

    assert done.stdout.splitlines() == ["0.4", "[]"], done.stderr
    assert done.returncode == 0, done.stderr
    for name, model in models.items():
        with np.load(tmp_path / f"{name}.npz") as loaded:
            assert_close(list(loaded.values()), to_numpy(model(batch)), 1e-6)


def test_two_layers_fall_back_on_a_keras_mask():
    ids = np.array([[1, 2, 0], [3, 0, 0]])
    words = keras.layers.Embedding(4, 6, mask_zero=True)(ids)
    capsules, attention = layers.PrimaryCapsules(2), layers.InteractiveAttention(4)
    for output in to_numpy([capsules(words), attention(words, words)]):
        assert output[ids != 0].all() and not output[ids == 0].any()


class Classifier(keras.Model):
    """Every layer in a chain, after an embedding that attaches a Keras mask."""

    def __init__(self):
        super().__init__()
        self.embed = keras.layers.Embedding(10, 6, "glorot_uniform", mask_zero=True)
        self.position = layers.AspectPositionEmbedding(6)
        self.interactive = layers.InteractiveAttention(4)
        self.bilinear = layers.BilinearAttention()
        self.fusion = layers.AttentionFusion()
        self.guidance = layers.AttentionGuidance()
        self.capsules = layers.PrimaryCapsules(2, 4)
        self.em = layers.EMRouting(2, iterations=2, inverse_temperature=1.0)
        self.cosine = layers.CosineRouting(2, iterations=2)

    def call(self, inputs):
        ids, aspect_mask = inputs
        mask = ops.not_equal(ids, 0)
        embedded = self.embed(ids)
        teacher, in_aspect = self.interactive(embedded, embedded, mask, aspect_mask)
        query = ops.einsum("bw,bwd->bd", in_aspect, embedded)
        query = query + ops.cast(ops.sum(self.position(aspect_mask, mask), axis=1), query.dtype)
        own = self.bilinear(embedded, query, mask)
        attention = self.fusion(own, teacher, mask)
        poses, activations = self.capsules(embedded, mask)
        routed = [route(poses, activations, mask, attention) for route in (self.em, self.cosine)]
        guidance = self.guidance(own, teacher, aspect_mask, mask)
        return (routed[0].activations + routed[1].activations) / 2, guidance


@pytest.fixture
def policy(request):
    keras.config.set_dtype_policy(request.param)
    yield
    keras.config.set_dtype_policy("float32")


@pytest.mark.parametrize(
    ("style", "policy"),
    [("functional", "mixed_bfloat16"), ("subclassed", "mixed_float16")],
    indirect=["policy"],
)
def test_fit_after_an_embedding_with_a_keras_mask(style, policy):
    keras.utils.set_random_seed(0)
    ids = np.array([[1, 2, 3, 0], [1, 4, 0, 0], [5, 1, 2, 6], [4, 1, 5, 0], [0, 0, 0, 0]], "int32")
    inputs, labels = (ids, np.isin(ids, (1, 2))), (np.array([0, 1, 0, 1, 0]), np.zeros(5))
    model = Classifier()
    if style == "functional":
        symbolic = keras.Input((None,), dtype="int32"), keras.Input((None,), dtype="bool")
        model = keras.Model(symbolic, model.call(symbolic))
    model(inputs)
    before = [weight.numpy() for weight in model.trainable_weights]

    model.compile(keras.optimizers.SGD(0.5), (layers.SpreadLoss(), "mae"), loss_weights=(1, 0.1))
    model.run_eagerly = style == "functional"  # Tracing takes seconds, and once is enough.
    losses = model.fit(inputs, labels, epochs=4, verbose=0).history["loss"]

    assert losses[-1] < losses[0]
    for weight, old in zip(model.trainable_weights, before, strict=True):
        assert np.isfinite(weight.numpy()).all() and (weight.numpy() != old).any(), weight.path
    wider = tuple(np.pad(part, [(0, 0), (0, 3)]) for part in inputs)
    assert_close(to_numpy(model(wider)), to_numpy(model(inputs)), 0.01)
