import gzip
import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import tensorflow as tf

import absa_tf
from absa_tf import InputError, predict
from absa_tf.encoders import int8_conversion
from absa_tf.encoders.packed_transformer import PackedTransformer
from absa_tf.encoders.weights import assign_weights, weight_values
from absa_tf.inference import int8, saved_model
from absa_tf.inference.int8_saving import save_int8
from absa_tf.serving import warming
from absa_tf.serving.warming import load_warm
from tests import tiny

TEXTS = list(dict.fromkeys(row["text"] for row in tiny.opinion_rows()))


@pytest.fixture(scope="module", autouse=True)
def as_if_large():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(saved_model, "cores", lambda: 3)
        patch.setattr(saved_model, "_MIN_INT8_BYTES", 0)
        patch.setattr(int8, "_MIN_TEAM_PRODUCTS", 10**6)
        patch.setattr(warming, "SavedModel", saved_model.SavedModel)  # Other tests share sessions.
        yield


@pytest.fixture(scope="module")
def model(tiny_run):
    return absa_tf.load(tiny_run("opinions"))


@pytest.fixture(scope="module")
def exact(tiny_run):
    return absa_tf.load(tiny_run("opinions"), int8=False)


def spans(predictions):
    return [[(one.start, one.end) for one in text.aspects + text.opinions] for text in predictions]


def scores(predictions):
    return np.array([[*one.scores.values()] for text in predictions for one in text.aspects])


@pytest.mark.parametrize("seed", range(3))
def test_the_converted_layers_compute_what_the_keras_ones_do(seed, tmp_path):
    """Every weight is random, and one channel is as much larger than the rest as RoBERTa's are."""
    sizes = {"vocabulary_size": 50, "positions": 12, "num_layers": 2, "num_heads": 4}
    sizes |= {"hidden_dim": 64, "intermediate_dim": 96, "epsilon": 1e-5}
    transformer, generator = PackedTransformer(sizes, 0, False), np.random.default_rng(seed)
    values = {
        path: generator.normal(path.endswith("gamma"), 0.1, one.shape)
        for path, one in weight_values(transformer).items()
    }
    for norm in ("norm", "blocks.0.attention_norm"):
        values[f"{norm}.beta"][7] = 60
    for layer in ("query_key_value", "expand"):
        values[f"blocks.0.{layer}.kernel"][7] /= 60
    for layer in ("attention_output", "contract"):
        values[f"blocks.0.{layer}.bias"][7] = -60
    assign_weights(transformer, values)
    counts = tf.constant([12, 12, 7, 3, 3, 2])
    known, new = tf.constant(generator.integers(50, size=(2, 6, 12)), tf.int32)
    int8.write_int8(tmp_path, int8_conversion.convert(transformer, known, counts))

    states = int8.Int8Encoder(tmp_path, 2)(
        transformer.embedded(new, counts).numpy(), counts.numpy()
    )
    expected = transformer(new, counts).numpy()[tf.sequence_mask(counts)]
    assert np.sqrt(np.mean((states - expected) ** 2)) < 0.03


def test_int8_is_the_default_and_close_to_float32(model, exact):
    expected = exact.predict(TEXTS)
    assert np.mean(list(map(list.__eq__, spans(model.predict(TEXTS)), spans(expected)))) > 0.95
    asked = [[(one.start, one.end) for one in text.aspects] for text in expected]
    assert 1e-5 < abs(scores(model.predict(TEXTS, asked)) - scores(expected)).max() < 0.05


def test_float32_is_the_default_where_it_is_faster(model, tiny_run, monkeypatch):
    assert model.precision == "int8"
    with monkeypatch.context() as patch:
        patch.setattr(tf.config, "get_visible_devices", lambda kind: [kind])
        assert absa_tf.load(tiny_run("opinions")).precision == "float32"
    monkeypatch.setattr(saved_model, "_MIN_INT8_BYTES", 2**20)
    assert absa_tf.load(tiny_run("opinions")).precision == "float32"


def test_an_answer_depends_on_neither_its_batch_nor_other_threads(model, monkeypatch):
    texts = [*TEXTS[:40], "Soup", "The soup was bad. " * 90, "", "x" * 500]
    with ThreadPoolExecutor(4) as pool:
        alone = list(pool.map(lambda text: model.predict([text])[0], texts))
    together = model.predict(texts * 8)
    monkeypatch.setattr(model, "overlapped_characters", 300)
    for batched in (together[-len(texts) :], model.predict(texts)):
        assert spans(batched) == spans(alone)
        np.testing.assert_allclose(scores(batched), scores(alone), atol=1e-5)
    assert model.predict([]) == [] and model.predict([""])[0].error


def test_many_cores_share_as_many_copies_of_the_weights_as_fit(model, tmp_path, monkeypatch):
    weights = gzip.decompress((model._model._folder / int8.INT8_FILE).read_bytes())
    int8.write_int8(tmp_path, weights)
    counts = np.arange(2, 22)
    rows = np.random.default_rng(0).normal(size=(counts.sum(), tiny.DIM)).astype("float32")
    expected = int8.Int8Encoder(tmp_path, 1)(rows, counts)

    made, make = [], int8._Interpreter
    monkeypatch.setattr(int8, "_Interpreter", lambda *given: made.append(given[1]) or make(*given))
    monkeypatch.setattr(int8, "_MAX_WEIGHT_BYTES", 2 * len(weights))
    np.testing.assert_allclose(int8.Int8Encoder(tmp_path, 6)(rows, counts), expected, atol=1e-5)
    assert made in ([3], [3, 3])


def test_commands_share_one_saved_model(model, exact, tiny_run, monkeypatch, capfd):
    monkeypatch.setattr(int8_conversion, "convert", lambda *_: pytest.fail("it converted"))
    for options, like in (([], model), (["--int8"], model), (["--no-int8"], exact)):
        assert predict.main([str(tiny_run("opinions")), "--text", TEXTS[0], *options]) == 0
        written, said = capfd.readouterr()
        assert json.loads(written) == like.predict(TEXTS[:1])[0].to_dict() and not said


def test_a_server_uses_int8_unless_it_is_told_not_to_or_the_export_has_none(model, exact, tmp_path):
    version = shutil.copytree(model._model._folder, tmp_path / "1")
    inputs = {"text": np.array([TEXTS[0].encode()], object)}

    def answers_like(served, loaded):
        ours, theirs = served.run("analyze", inputs), loaded.run_signature("analyze", inputs)
        return np.allclose(ours["scores"], theirs["scores"], rtol=0, atol=1e-6)

    served = load_warm(version)
    assert answers_like(served, model) and not answers_like(served, exact)
    assert answers_like(load_warm(version, int8=False), exact)
    (version / int8.INT8_FILE).write_bytes((version / int8.INT8_FILE).read_bytes()[:-9])
    with pytest.raises(EOFError):
        load_warm(version)
    (version / int8.INT8_FILE).unlink()
    assert answers_like(load_warm(version), exact)
    with pytest.raises(InputError, match="no int8 layers"):
        load_warm(version, int8=True)


def test_layers_that_rounding_would_spoil_are_not_kept(tiny_predictor, tmp_path, monkeypatch):
    predictor = tiny_predictor("opinions")
    parts = predictor.model.encoder.transformer, predictor.featurizer
    save_int8(tmp_path, *parts)
    assert (tmp_path / int8.INT8_FILE).exists()
    monkeypatch.setattr(np, "round", lambda steps: 100 * np.rint(steps / 300))
    save_int8(tmp_path, *parts)
    assert not (tmp_path / int8.INT8_FILE).exists()


def test_what_cannot_run_in_int8_says_why(tiny_run):
    with pytest.raises(InputError, match="int8 is for the encoder presets"):
        absa_tf.load(tiny_run("base-asc"), int8=True)
    with pytest.raises(InputError, match="either bfloat16 or int8"):
        absa_tf.load(int8=True, bfloat16=True)
