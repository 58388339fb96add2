"""A model inside another program: its forks, its pickles and its Keras."""

import multiprocessing
import pickle
import shutil
import sys
from concurrent.futures import ProcessPoolExecutor

import keras
import pytest

import absa_tf
from absa_tf import InputError

ASKED = (["The soup was bad."], ["soup"])


def scores(predictions):
    return pytest.approx(predictions[0].aspects[0].scores, abs=1e-5)


def test_a_forked_child_is_told_to_spawn_and_a_spawned_one_answers(tiny_run, tmp_path):
    run = shutil.copytree(tiny_run("base-asc"), tmp_path / "run")
    model = absa_tf.load(run)
    expected = model.predict(*ASKED)
    shutil.rmtree(run)  # A worker on another machine would not see it either.
    with multiprocessing.get_context("fork").Pool(1) as pool:
        for work, arguments in [(model.predict, ASKED), (absa_tf.load, [tiny_run("base-asc")])]:
            with pytest.raises(InputError, match="spawn"):
                pool.apply_async(work, arguments).get(60)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        answer = pool.submit(model.predict, *ASKED).result()
    assert answer[0].aspects[0].scores == scores(expected)


def test_a_model_that_a_fork_inherited_raises_too(tiny_run, monkeypatch):
    model = absa_tf.load(tiny_run("base-asc"))
    monkeypatch.setattr("os.getpid", lambda: -1)
    with pytest.raises(InputError, match="spawn"):
        model.predict(*ASKED)


def test_a_worker_opens_a_model_once_however_often_it_is_sent(tiny_run):
    model = absa_tf.load(tiny_run("base-asc"))
    first, second = (pickle.loads(pickle.dumps(model)) for _ in range(2))
    assert first._model is second._model


def test_a_pickle_keeps_topics_and_needs_neither_run_nor_cache(tiny_run, tmp_path, monkeypatch):
    run = shutil.copytree(tiny_run("encoder-bert"), tmp_path / "run")
    model = absa_tf.load(run, topics={"dish": ["soup"]})
    sent = pickle.dumps(model)
    shutil.rmtree(run)
    monkeypatch.setenv("ABSA_TF_CACHE", str(tmp_path / "theirs"))
    answer = pickle.loads(sent).predict(["soup"], ["soup"])
    assert answer == model.predict(["soup"], ["soup"]) and answer[0].aspects[0].topic == "dish"


@pytest.mark.parametrize("is_imported", [True, False])
def test_another_keras_backend_is_named_and_left_alone(
    tiny_run, tmp_path, monkeypatch, is_imported
):
    run = tiny_run("base-asc")
    monkeypatch.setenv("ABSA_TF_CACHE", str(tmp_path))
    if is_imported:
        monkeypatch.setattr(keras.backend, "backend", lambda: "torch")
    else:
        monkeypatch.delitem(sys.modules, "keras")
        monkeypatch.setenv("KERAS_BACKEND", "torch")
    with pytest.raises(InputError, match="set to torch.*KERAS_BACKEND=tensorflow"):
        absa_tf.load(run)
