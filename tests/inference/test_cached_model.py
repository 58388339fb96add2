"""`load` answers from a cached SavedModel exactly as the Keras model does."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import keras
import pytest
import tensorflow as tf
from google.protobuf.message import DecodeError

import absa_tf
from absa_tf.inference import cache
from absa_tf.inference.keras_predictor import KerasPredictor
from absa_tf.inference.saved_model import SavedModel
from absa_tf.inference.threads import map_on
from absa_tf.models.precision import dtype_policy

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


@pytest.mark.parametrize("name", ["atn-af", "encoder-xlmr"])
def test_it_equals_the_keras_model_and_is_made_once(
    tiny_run, tiny_predictor, name, tmp_path, monkeypatch
):
    absa_tf.load(tiny_run(name))
    expected = answers(tiny_predictor(name))
    monkeypatch.setattr(KerasPredictor, "load", None)
    model = absa_tf.load(shutil.copytree(tiny_run(name), tmp_path / "copy"))
    assert expected[0]["aspects"] and is_close(answers(model), expected)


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
    first = absa_tf.load(run)
    before = first.predict(TEXTS, ASKED)
    shutil.rmtree(run)
    shutil.copytree(tiny_run("atn-af"), run)
    assert absa_tf.load(run).predict(TEXTS, ASKED) != before
    assert first.predict(TEXTS, ASKED) == before and answers(first)[0]["aspects"][0]["words"]


def test_a_run_that_changes_while_it_is_read_is_not_cached(tiny_run, tmp_path, monkeypatch):
    monkeypatch.setenv("ABSA_TF_CACHE", str(tmp_path / "cache"))
    run = shutil.copytree(tiny_run("base-asc"), tmp_path / "run")
    other = tiny_run("atn-af")
    monkeypatch.setattr(
        KerasPredictor, "load", lambda *_: shutil.copytree(other, run, dirs_exist_ok=True)
    )
    with pytest.raises(absa_tf.InputError, match="changed while it was loaded"):
        absa_tf.load(run)
    assert not list((tmp_path / "cache" / "saved-models").iterdir())


def test_the_programs_keras_policy_is_respected(tiny_run):
    with dtype_policy("mixed_bfloat16"):
        model = KerasPredictor.load(tiny_run("base-asc")).model
        assert model.head.classifier.compute_dtype == "float32"
        assert keras.config.dtype_policy().name == "mixed_bfloat16"


def test_work_goes_on_when_the_pool_takes_no_more():
    (pool := ThreadPoolExecutor(1)).shutdown()
    assert list(map_on(pool, abs, [-1, -2])) == [1, 2]


@pytest.mark.parametrize("file", ["saved_model.pb", "variables/variables.data-00000-of-00001"])
def test_a_damaged_saved_model_does_not_open(tiny_run, tmp_path, file):
    """The cache relies on that to make it again."""
    folder = shutil.copytree(absa_tf.load(tiny_run("base-asc"))._model._folder, tmp_path / "copy")
    content = (folder / file).read_bytes()
    (folder / file).write_bytes(bytes(40) + content[40:])
    with pytest.raises((DecodeError, tf.errors.DataLossError)):
        SavedModel(folder)


def number(key):
    """The cache's folder for `key`, and whether it had to be written."""
    written = []

    def write(folder):
        written.append((folder / "number").write_text(str(key).zfill(1000)))

    def read(folder):
        assert int((folder / "number").read_text()) == key
        return folder

    return cache.cached("numbers", key, write, read), bool(written)


def test_the_cache_keeps_what_was_used_last_and_removes_only_its_own(tmp_path, monkeypatch):
    monkeypatch.setenv("ABSA_TF_CACHE", str(tmp_path))
    monkeypatch.setattr(cache, "KEPT_BYTES", 2_500)
    (theirs := tmp_path / "numbers" / "notes").mkdir(parents=True)
    folders = [number(key)[0] for key in range(3)]
    for age, folder in enumerate([theirs, *folders]):
        os.utime(folder, (age, age))
    assert number(0) == (folders[0], False) and number(3)[1]
    assert [one.exists() for one in (theirs, *folders)] == [True, True, False, True]


def test_a_damaged_entry_is_made_again_and_an_unwritable_cache_only_costs_time(
    tmp_path, monkeypatch, caplog
):
    monkeypatch.setenv("ABSA_TF_CACHE", str(tmp_path))
    folder, _ = number(7)
    (folder / "number").write_text("damaged")
    assert number(7) == (folder, True) and number(7) == (folder, False)

    monkeypatch.setenv("ABSA_TF_CACHE", str(folder / "number"))
    assert number(7)[1] and "ABSA_TF_CACHE" in caplog.text
