import json
import shutil

import numpy as np
import pytest

import absa_tf
from absa_tf import training
from absa_tf.encoders.pretrained import load_pretrained
from absa_tf.encoders.weights import weight_values
from absa_tf.runs import run_folder, saving

LOW_RANK = {"rank": 2, "frozen_layers": 1, "train_embeddings": False}
SETTINGS = {f"model.transformer.{key}": value for key, value in LOW_RANK.items()}


@pytest.fixture(scope="module")
def run(tiny_config, tmp_path_factory):
    folder = tmp_path_factory.mktemp("low-rank") / "run"
    training.train(tiny_config("opinions", SETTINGS | {"train.epochs": 1}), folder)
    return folder


@pytest.fixture
def shipped(run, tmp_path, monkeypatch):
    """The run as a ready-made model is stored: without its merged weights and tokenizer."""
    folder = tmp_path / "package" / "reviews-small"
    large = [run_folder.MODEL, run_folder.TOKENIZER]
    shutil.copytree(run, folder, ignore=shutil.ignore_patterns(*large))
    manifest = json.loads((run / run_folder.MANIFEST).read_text())
    manifest["files"] = [name for name in manifest["files"] if name not in large]
    (folder / run_folder.MANIFEST).write_text(json.dumps(manifest))
    monkeypatch.setattr(run_folder, "READY_MADE_FOLDER", folder.parent)
    monkeypatch.setenv("ABSA_TF_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    return folder


def encoder_changes(run, tiny_encoder):
    trained = weight_values(saving.load_run(run)[0].encoder.transformer)
    original = load_pretrained(str(tiny_encoder("bert"))).weights
    return {path: one - original[path] for path, one in trained.items()}


def test_only_the_upper_kernels_change_and_by_that_rank(run, tiny_encoder):
    changes = {path: one for path, one in encoder_changes(run, tiny_encoder).items() if one.any()}
    parts = ("query_key_value", "attention_output", "expand", "contract")
    assert changes.keys() == {f"blocks.1.{part}.kernel" for part in parts}
    assert {np.linalg.matrix_rank(one, tol=1e-5) for one in changes.values()} == {2}


def test_the_default_model_is_its_adapter_merged_once(run, shipped, monkeypatch):
    expected, merged = (weight_values(saving.load_run(one)[0]) for one in (run, "reviews-small"))
    assert merged.keys() == expected.keys()
    for path, one in merged.items():
        np.testing.assert_allclose(one, expected[path], rtol=2e-3, atol=2e-3)
    first = absa_tf.load().predict(["The soup was bad."])
    monkeypatch.setattr(saving, "load_pretrained", None)
    assert absa_tf.load().predict(["The soup was bad."]) == first


def test_another_encoder_than_the_pinned_one_is_refused(shipped):
    manifest = json.loads((shipped / run_folder.MANIFEST).read_text())
    manifest["encoder"]["hashes"]["model.safetensors"] = "0" * 64
    (shipped / run_folder.MANIFEST).write_text(json.dumps(manifest))
    with pytest.raises(absa_tf.InputError, match="not the file that the model was made with"):
        absa_tf.load()


@pytest.mark.usefixtures("without_saved_models")
def test_a_folder_of_the_same_name_wins(shipped, tiny_run, tmp_path):
    shutil.copytree(tiny_run("base-asc"), tmp_path / "reviews-small")
    assert not absa_tf.load("reviews-small").extracts


def test_init_continues_the_adapter_instead_of_adding_one(shipped, tiny_config, tiny_encoder):
    settings = SETTINGS | {"data.init": "reviews-small", "train.epochs": 1}
    training.train(tiny_config("opinions", settings), "next")
    before, after = (encoder_changes(one, tiny_encoder) for one in (shipped, "next"))
    path = "blocks.1.expand.kernel"
    assert np.linalg.matrix_rank(after[path], tol=1e-4) == 2
    assert 0 < np.linalg.norm(after[path] - before[path]) < 2 * np.linalg.norm(before[path])


def test_a_shallower_student_keeps_its_layers_adapters_at_a_higher_rank(
    tiny_config, tiny_encoder, tmp_path
):
    def trained(name, settings):
        config = tiny_config("opinions", SETTINGS | {"train.epochs": 1} | settings)
        training.train(config, folder := tmp_path / name)
        return folder

    whole = {"model.transformer.frozen_layers": 0}
    parent = trained("deep", whole)
    cut = {"data.init": str(parent), "model.transformer.layers": 1, "model.transformer.rank": 5}
    student = trained("shallow", whole | cut | {"train.encoder_learning_rate": 1e-9})
    with np.load(student / run_folder.ADAPTER) as adapter:
        assert adapter["encoder.transformer.blocks.0.expand.adapter_up"].shape[0] == 5
    before, after = (encoder_changes(one, tiny_encoder) for one in (parent, student))
    path = "blocks.0.expand.kernel"
    assert before[path].any() and "blocks.1.expand.kernel" not in after
    np.testing.assert_allclose(after[path], before[path], atol=0.01 * abs(before[path]).max())
