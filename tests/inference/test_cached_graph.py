"""`load` answers from a cached graph exactly as the Keras model does."""

import os
import shutil
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor

import keras
import numpy as np
import pytest

import absa_tf
from absa_tf.inference import cache
from absa_tf.inference.predictor import Predictor
from absa_tf.inference.threads import map_on
from absa_tf.models.precision import dtype_policy
from absa_tf.runs import held

TEXTS = ["The pizza was great but the waiter was very slow.", "", "Soup 😀! " * 70]
ASKED = [["pizza", (28, 34)], "soup", [(0, 4)]]


def answers(model):
    found = model.predict(TEXTS, ASKED, explain=True)
    return [one.to_dict() for one in found + (model.predict(TEXTS) if model.extracts else [])]


def is_close(ours, theirs):
    if isinstance(ours, dict):
        return ours.keys() == theirs.keys() and is_close([*ours.values()], [*theirs.values()])
    if isinstance(ours, list):
        return len(ours) == len(theirs) and all(map(is_close, ours, theirs))
    return ours == (pytest.approx(theirs, abs=1e-5) if isinstance(ours, float) else theirs)


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ABSA_TF_CACHE", str(tmp_path / "cache"))


def traced_once(run):
    """The answers of the Keras model, whose graphs are in the cache from then on."""
    return answers(absa_tf.load(run))


@pytest.mark.parametrize("name", ["atn-af", "encoder-xlmr"])
def test_it_equals_the_keras_model(tiny_run, name, tmp_path, empty_cache):
    expected = traced_once(tiny_run(name))
    model = absa_tf.load(shutil.copytree(tiny_run(name), tmp_path / "copy"))
    assert expected[0]["aspects"] and is_close(answers(model), expected)
    assert model._engine._replay


def test_a_signature_that_is_not_cached_is_traced_and_joins_the_others(tiny_run, empty_cache):
    run = tiny_run("base-asc")
    absa_tf.load(run).predict(["Soup"], ["soup"])
    partly = absa_tf.load(run)
    assert partly._engine._replay
    expected, wholly = answers(partly), absa_tf.load(run)
    assert is_close(answers(wholly), expected) and wholly._engine._replay


def test_a_new_process_answers_without_keras_or_noise(tiny_run):
    expected = (
        absa_tf.load(tiny_run("encoder-xlmr")).predict(["Good soup."], ["soup"])[0].aspects[0]
    )
    program = f"""
import sys, absa_tf
answer, = absa_tf.load({str(tiny_run("encoder-xlmr"))!r}).predict(["Good soup."], ["soup"])
print(answer.aspects[0].confidence, "keras" in sys.modules)
from tensorflow.keras.optimizers import Adam
import tensorflow_text
"""
    environment = {key: one for key, one in os.environ.items() if key != "TF_CPP_MIN_LOG_LEVEL"}
    done = subprocess.run(
        [sys.executable, "-c", program], env=environment, capture_output=True, text=True
    )
    confidence, has_keras = done.stdout.split()
    assert float(confidence) == pytest.approx(expected.confidence, abs=1e-5)
    assert (has_keras, done.stderr, done.returncode) == ("False", "", 0)


def test_a_loaded_model_outlives_its_run_and_a_new_run_is_not_stale(tiny_run, tmp_path):
    run = shutil.copytree(tiny_run("base-asc"), tmp_path / "run")
    before, first = traced_once(run), absa_tf.load(run)
    shutil.rmtree(run)
    shutil.copytree(tiny_run("atn-ag"), run)
    assert not is_close(answers(absa_tf.load(run)), before)
    assert first.model.settings.head == "attention" and is_close(answers(first), before)

    first.model.temperature.assign(1e6)
    assert first.predict(TEXTS, ASKED)[0].aspects[0].confidence == pytest.approx(1 / 3, abs=1e-3)


def test_a_run_that_is_overwritten_in_place_spoils_neither_answers_nor_cache(
    tiny_run, tmp_path, empty_cache
):
    run = shutil.copytree(tiny_run("base-asc"), tmp_path / "run")
    absa_tf.load(run).predict(["Soup"], ["soup"])
    expected, model = absa_tf.load(run).predict(["Soup"], ["soup"]), absa_tf.load(run)
    shutil.copytree(tiny_run("atn-ag"), run, dirs_exist_ok=True)
    assert model.predict(["Soup"], ["soup"]) == expected
    with pytest.raises(absa_tf.InputError, match="overwritten after it was loaded"):
        answers(model)
    assert answers(absa_tf.load(tiny_run("base-asc")))[0]["aspects"]


def test_the_programs_keras_policy_and_subclass_are_respected(tiny_run):
    class Own(Predictor):
        def __init__(self, model, featurizer, topics):
            super().__init__(model, featurizer, topics)
            self.model = self.kept = model

    with dtype_policy("mixed_bfloat16"):
        assert Own.load(tiny_run("base-asc")).kept.head.classifier.compute_dtype == "float32"
        assert keras.config.dtype_policy().name == "mixed_bfloat16"


def test_work_goes_on_when_the_pool_takes_no_more():
    (pool := ThreadPoolExecutor(1)).shutdown()
    assert list(map_on(pool, abs, [-1, -2])) == [1, 2]


def test_weights_that_were_damaged_after_caching_are_refused(tiny_run, tmp_path, monkeypatch):
    monkeypatch.setattr(held, "_ZIP_END_BYTES", 500)
    run = shutil.copytree(tiny_run("base-asc"), tmp_path / "run")
    absa_tf.load(run).predict(["Soup"], ["soup"])
    weight = absa_tf.load(run).model.head.classifier.kernel.numpy().tobytes()
    content = (run / "model.keras").read_bytes()
    (run / "model.keras").write_bytes(content.replace(weight, bytes(len(weight))))
    with pytest.raises(absa_tf.InputError, match="model.keras is damaged"):
        absa_tf.load(run).predict(["Soup"], ["soup"])


def test_a_run_whose_weights_are_compressed_still_answers(tiny_run, tmp_path):
    run = shutil.copytree(tiny_run("base-asc"), tmp_path / "run")
    with (
        zipfile.ZipFile(tiny_run("base-asc") / "model.keras") as plain,
        zipfile.ZipFile(run / "model.keras", "w", zipfile.ZIP_DEFLATED) as packed,
    ):
        for name in plain.namelist():
            packed.writestr(name, plain.read(name))
    first, second = (absa_tf.load(run).predict(["Soup"], ["soup"]) for _ in range(2))
    assert first == second and first[0].aspects


def test_the_cache_keeps_what_was_used_last_and_removes_only_its_own(tmp_path, monkeypatch):
    monkeypatch.setenv("ABSA_TF_CACHE", str(tmp_path))
    (theirs := tmp_path / "graphs" / "notes.zip").parent.mkdir()
    theirs.touch()
    entries = [cache.Entry("graphs", key) for key in range(cache.KEPT_ENTRIES["graphs"] + 1)]
    for age, entry in enumerate(entries[:-1]):
        entry.write({"part": b"content"})
        os.utime(entry._path, (age + 1, age + 1))
    os.utime(theirs, (0, 0))
    assert entries[0].read() == {"part": b"content"}
    entries[-1].write({"part": b""})
    assert np.flatnonzero([not entry.read() for entry in entries]).tolist() == [1]
    assert theirs.exists()


def test_a_damaged_entry_is_absent_and_an_unwritable_cache_a_warning(tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("ABSA_TF_CACHE", str(tmp_path))
    (entry := cache.Entry("graphs")).write({"part": b"content"})
    whole = entry._path.read_bytes()
    for at in range(len(whole)):
        entry._path.write_bytes(whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :])
        assert entry.read() in (None, {"part": b"content"})

    monkeypatch.setenv("ABSA_TF_CACHE", str(entry._path))
    cache.Entry("graphs").write({"part": b""})
    assert "ABSA_TF_CACHE" in caplog.text
