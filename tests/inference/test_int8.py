import importlib.util
import json
import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import absa_tf
from absa_tf import InputError, predict
from absa_tf.encoders import int8_conversion
from absa_tf.inference import int8
from absa_tf.runs.saving import load_run
from tests import tiny

TEXTS = list(dict.fromkeys(row["text"] for row in tiny.opinion_rows()))


@pytest.fixture(scope="module")
def model(tiny_run):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(int8, "cores", lambda: 3)
        return absa_tf.load(tiny_run("opinions"), int8=True)


def spans(predictions):
    return [[(one.start, one.end) for one in text.aspects + text.opinions] for text in predictions]


def scores(predictions):
    return np.array([[*one.scores.values()] for text in predictions for one in text.aspects])


def test_the_converted_layers_compute_what_the_keras_ones_do(model, tiny_run):
    """Weights this small stay in float32. The default model's test has real ones."""
    exact = absa_tf.load(tiny_run("opinions"))
    expected = exact.predict(TEXTS)
    assert np.mean(list(map(list.__eq__, spans(model.predict(TEXTS)), spans(expected)))) > 0.95
    asked = [[(one.start, one.end) for one in text.aspects] for text in expected]
    np.testing.assert_allclose(scores(model.predict(TEXTS, asked)), scores(expected), atol=1e-3)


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


def test_it_is_converted_once_for_commands_and_topics(model, tiny_run, monkeypatch, capfd):
    monkeypatch.setattr(int8_conversion, "convert", lambda _: pytest.fail("it converted"))
    expected = model.predict(TEXTS[:1])
    assert predict.main([str(tiny_run("opinions")), "--text", TEXTS[0], "--int8"]) == 0
    written, said = capfd.readouterr()
    assert json.loads(written) == expected[0].to_dict() and not said

    again = absa_tf.load(tiny_run("opinions"), int8=True)
    filed = again.with_topics(["food", "staff"]).predict(TEXTS[:1])
    assert filed[0].aspects[0].topic
    np.testing.assert_allclose(scores(filed), scores(expected), atol=1e-6)


def test_what_cannot_run_in_int8_says_why(tiny_run, monkeypatch):
    with pytest.raises(InputError, match="int8 is for the encoder presets"):
        absa_tf.load(tiny_run("base-asc"), int8=True)
    with pytest.raises(InputError, match="either bfloat16 or int8"):
        absa_tf.load(int8=True, bfloat16=True)
    monkeypatch.setattr(importlib.util, "find_spec", lambda _: None)
    with pytest.raises(InputError, match="pip install 'ai-edge-litert"):
        absa_tf.load(int8=True)


def test_the_host_keeps_its_stderr_while_int8_starts(tiny_run, monkeypatch, capfd):
    def with_a_line(owner, name):
        plain = getattr(owner, name)

        def call(*arguments):
            os.write(2, f"INFO: the host, during {name}\n".encode())
            return plain(*arguments)

        monkeypatch.setattr(owner, name, call)

    with_a_line(int8_conversion.tf.lite.TFLiteConverter, "from_concrete_functions")
    with_a_line(int8, "_Interpreter")
    int8.Int8Encoder(int8_conversion.convert(load_run(tiny_run("opinions"))[0].encoder.transformer))
    assert capfd.readouterr().err.splitlines() == [
        f"INFO: the host, during {name}" for name in ("from_concrete_functions", "_Interpreter")
    ]
