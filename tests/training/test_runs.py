import json
import shutil
import socket
from dataclasses import replace

import numpy as np
import pytest

import absa_tf
from absa_tf import InputError, training
from absa_tf.config import override
from absa_tf.data.corpora.corpus import load_examples
from absa_tf.data.files import read_json, write_json
from absa_tf.encoders.weights import weight_values
from absa_tf.runs.saving import load_run
from absa_tf.scoring import evaluate
from absa_tf.training import loop
from absa_tf.training.starting_models import StartingModels
from tests import tiny

pytestmark = pytest.mark.usefixtures("without_saved_models")


def metrics_of(run):
    return json.loads((run / "metrics.json").read_bytes())


def test_an_interrupted_run_resumes_to_the_result_of_the_same_seed(
    tiny_config, tiny_run, tmp_path, monkeypatch
):
    config, out, plain_epoch, trained = (
        tiny_config("base-asc"),
        tmp_path / "run",
        loop.train_epoch,
        [],
    )

    def dying_once(stepper, config, inputs, progress):
        trained.append(len(progress.history) + 1)
        record = plain_epoch(stepper, config, inputs, progress)
        if trained == [1, 2]:
            raise KeyboardInterrupt
        return record

    expected = tiny_run("base-asc")
    monkeypatch.setattr(loop, "train_epoch", dying_once)
    with pytest.raises(KeyboardInterrupt):
        training.train(config, out)
    assert not out.exists()
    with pytest.raises(InputError, match="not finished"):
        absa_tf.load(out)
    with pytest.raises(InputError, match="differs in its settings;"):
        training.train(override(config, {"seed": 1}), out)
    # As a version without this setting would have left it.
    identity = read_json(path := tmp_path / "run.partial/identity.json")
    del identity["config"]["train"]["refit"]
    write_json(path, identity)

    assert training.train(config, out) == metrics_of(expected)
    assert trained == [1, 2, 2]
    np.testing.assert_equal(weight_values(load_run(out)[0]), weight_values(load_run(expected)[0]))
    assert list(tmp_path.iterdir()) == [out]


def test_a_refit_learns_dev_for_the_chosen_epochs_and_resumes(
    tiny_config, tiny_run, tmp_path, monkeypatch
):
    config, out = tiny_config("base-asc", {"train.refit": True}), tmp_path / "run"
    corpus, plain = load_examples(config.data), metrics_of(tiny_run("base-asc"))
    corpus, plain_epoch, seen = replace(corpus, test=corpus.dev), loop.train_epoch, []

    def dying_once(stepper, config, inputs, progress):
        seen.append(len(inputs.corpus.train))
        if len(seen) == len(plain["history"]) + plain["best_epoch"]:
            raise KeyboardInterrupt
        return plain_epoch(stepper, config, inputs, progress)

    monkeypatch.setattr(loop, "train_epoch", dying_once)
    with pytest.raises(KeyboardInterrupt):
        training.train(config, out, corpus=corpus)
    metrics, model = training.train(config, out, corpus=corpus), absa_tf.load(out)

    part, whole = len(corpus.train), len(corpus.train + corpus.dev)
    assert seen == [part] * len(plain["history"]) + [whole] * (plain["best_epoch"] + 1)
    assert metrics["refitted"] and metrics["dev"] == plain["dev"]
    assert float(load_run(out)[0].temperature) == pytest.approx(metrics["temperature"])
    assert metrics["test"] == evaluate(model, corpus.dev).metrics != plain["dev"]
    assert set(load_run(out)[1].vocabulary.words) > set(
        load_run(tiny_run("base-asc"))[1].vocabulary.words
    )


def test_a_moved_run_opens_offline_and_gives_its_recorded_dev_scores(
    tiny_config, tiny_run, tmp_path, monkeypatch
):
    moved = shutil.copytree(tiny_run("encoder-xlmr"), tmp_path / "moved")
    monkeypatch.setattr(socket, "socket", None)
    metrics = metrics_of(moved)
    dev = load_examples(tiny_config("encoder-xlmr").data).dev
    assert evaluate(absa_tf.load(moved), dev).metrics == metrics["dev"]
    best = metrics["history"][metrics["best_epoch"] - 1]
    assert best["dev_score"] == max(epoch["dev_score"] for epoch in metrics["history"][3:])
    assert best["dev_accuracy"] == metrics["dev"]["accuracy"]
    assert list(moved.glob("logs/events.out.tfevents.*"))


def test_a_nan_loss_stops_with_a_message(tiny_config, tmp_path):
    wild = {"train.learning_rate": 1e38, "train.optimizer": "sgd", "train.clip_norm": None}
    with pytest.raises(InputError, match="NaN.*lower train.learning_rate"):
        training.train(tiny_config("base-asc", wild), tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_only_fusion_carries_the_teacher(tiny_run, tiny_predictor):
    assert tiny_predictor("atn-ag").model.teacher is None
    carried = weight_values(tiny_predictor("atn-af").model.teacher)
    np.testing.assert_equal(carried, weight_values(load_run(tiny_run("teacher"), "teacher")[0]))


@pytest.mark.parametrize("name", ["atn-af", "encoder-roberta"])
def test_init_keeps_what_was_learned_under_another_label_set(tiny_config, tiny_run, tmp_path, name):
    rows = [row for row in tiny.sample_rows() if row.get("polarity") in ("positive", "negative")]
    rows += [
        {"text": f"Superb zither {n}", "aspect": "zither", "polarity": "positive"} for n in range(9)
    ]
    data = {
        "data.init": str(tiny_run(name)),
        "data.train": str(tiny.write_rows(tmp_path / "own.jsonl", rows)),
    }
    config = tiny_config(name, data)
    start = StartingModels(load_examples(config.data)).start(config)
    model, (earlier, featurizer) = start.new_model(config), load_run(tiny_run(name))
    before, after = weight_values(earlier), weight_values(model)
    changed = {path for path in before if not np.array_equal(before[path], after[path])}

    assert model.labels == ["negative", "positive"]
    relearned = ("temperature", "head.classifier.", "head.routing.", "encoder.embedding.table")
    assert [path for path in changed if not path.startswith(relearned)] == []
    kernel = "head.classifier.kernel" if name == "atn-af" else "head.routing.kernel"
    np.testing.assert_equal(after[kernel], before[kernel][:, [0, 2]])
    if featurizer.vocabulary:
        old, new = featurizer.vocabulary.words, start.featurizer.vocabulary.words
        assert "zither" in set(new) - set(old)
        rows = [new.index(word) + 1 for word in old]
        np.testing.assert_equal(after[relearned[-1]][rows], before[relearned[-1]][1:])


def test_the_vocabulary_is_training_words_and_common_vectors_never_test_words(
    tiny_config, tmp_path
):
    (tmp_path / "vectors.txt").write_text("zebra 1 2\nfood 3 4\nyak 5 6\nquokka 7 8\nservice 9 9\n")
    test = tiny.write_rows(
        tmp_path / "test.jsonl",
        [{"text": "Nice quokka", "aspect": "quokka", "polarity": "positive"}],
    )
    data = {"vectors": str(tmp_path / "vectors.txt"), "common_words": 2, "test": str(test)}
    config = tiny_config("base-asc", {"data": data})
    start = StartingModels(load_examples(config.data)).start(config)
    words, embedding = start.featurizer.vocabulary.words, start.new_model(config).encoder.embedding
    assert {"zebra", "yak", "quokka"} & set(words) == {"zebra"}
    assert embedding.table.numpy()[words.index("service") + 1].tolist() == [9, 9]
    assert not embedding.table.trainable
