"""Weights in the loss, added examples, and where a training starts and ends."""

from dataclasses import replace

import numpy as np
import pytest
import regex
import tensorflow as tf

from absa_tf import InputError, training
from absa_tf.config import load_config, override
from absa_tf.data.corpora.corpus import load_examples
from absa_tf.data.words.pattern import WORD
from absa_tf.encoders.weights import weight_values
from absa_tf.inference.keras_predictor import KerasPredictor
from absa_tf.runs import run_folder
from absa_tf.runs.prerequisites import warm_start
from absa_tf.runs.saving import load_run
from absa_tf.tasks.passage import UNSCORED, Mark, Passage
from absa_tf.training import starting_models
from absa_tf.training.augmentation import add_clauses
from absa_tf.training.batches import _shard
from absa_tf.training.inputs import TrainingInputs
from absa_tf.training.negation import is_english, negated_copies
from absa_tf.training.scorer import Scorer
from absa_tf.training.starting_models import StartingModels

LABELS = ["negative", "neutral", "positive"]


def test_rare_classes_and_crowded_batches_weigh_more(tiny_config):
    config = tiny_config("base-asc", {"train.class_balance": 0, "train.even_batches": False})
    start = StartingModels(load_examples(config.data)).start(config)
    model = start.new_model(config)
    (task,) = model.tasks
    rare = Passage("soup", 1, (Mark(0, 1, 0),))
    crowded = Passage("soup tea jam", 3, tuple(Mark(at, at + 1, 2) for at in range(3)))
    task.prepare([rare, rare._replace(aspects=(Mark(0, 1, 1),)), crowded, crowded])

    def loss(passage, **settings):
        texts, (targets,) = _shard([passage], [task.targets([passage], None)], slice(None))
        encoded = model.encode(start.featurizer.whole_texts(tf.constant(texts[:, 0])))
        targets = tf.nest.map_structure(tf.constant, targets)
        return float(task.loss(encoded, targets, config.train.model_copy(update=settings)))

    def factors(**settings):
        return [loss(one, **settings) / loss(one) for one in (rare, crowded)]

    assert factors(class_balance=1) == pytest.approx([8 / 3, 8 / 18], rel=1e-4)
    assert factors(even_batches=True) == pytest.approx([1 / 2, 3 / 2], rel=1e-4)


@pytest.mark.parametrize(
    ("text", "marks", "pattern", "labels"),
    [
        (
            "Soup was very cold, nice tea",
            [(0, 1, 0), (6, 7, 2)],
            r"Soup was.+ cold, nice tea",
            [2, 2],
        ),
        ("The soup wasn't good.", [(1, 2, 0)], r"The soup was good\.", [2]),
        ("Tea and soup are not bad", [(0, 1, 2), (2, 3, 2)], "Tea and soup are bad", [UNSCORED, 0]),
        ("Soup was cold and thin.", [(0, 1, 0)], None, None),
        ("Soup was okay.", [(0, 1, 1)], None, None),
        ("Best is soup.", [(0, 1, 2), (2, 3, 2)], None, None),
    ],
)
def test_a_negated_copy_turns_its_aspect_and_keeps_every_span(text, marks, pattern, labels):
    def terms(passage):
        words = regex.findall(WORD, passage.text)
        assert len(words) == passage.words
        return [words[mark.first : mark.stop] for mark in passage.aspects]

    passage = Passage(text, len(regex.findall(WORD, text)), tuple(Mark(*one) for one in marks))
    copies = negated_copies([passage] * 20, LABELS, 1, np.random.default_rng(0))
    assert len(copies) == (20 if pattern else 0)
    for copy in copies:
        assert regex.fullmatch(pattern, copy.text) and terms(copy) == terms(passage)
        assert [mark.label for mark in copy.aspects] == labels
        assert bool(regex.search("not|n't|never", copy.text)) != bool(regex.search("not|n't", text))
    assert not negated_copies([passage], ["bad", "fair", "good"], 1, np.random.default_rng(0))


def test_only_english_is_negated():
    assert is_english([Passage("The soup is good.", 5, ())])
    assert not is_english([Passage("De thee is lekker.", 5, ())])


def test_without_contrast_a_clause_says_nothing_of_the_label():
    passages = [
        Passage(f"{term} {opinion}", 2, (Mark(0, 1, label),))
        for label, opinion in enumerate(["bad", "good"])
        for term in ["soup", "tea", "jam", "ham", "pie"] * 100
    ]
    joined = add_clauses(passages, 1, np.random.default_rng(0), contrast=0)
    differs = ["bad" in one.text and "good" in one.text for one in joined]
    assert np.mean(differs) == pytest.approx(0.5, abs=0.06)


def test_a_short_refit_goes_on_from_the_chosen_weights(
    tiny_config, tiny_run, tmp_path, monkeypatch
):
    config = tiny_config("base-asc", {"train.refit": True, "train.refit_epochs": 1})
    chosen = weight_values(load_run(tiny_run("base-asc"))[0])
    corpus, plain_epoch, seen = load_examples(config.data), training.loop.train_epoch, []

    def watched(stepper, config, inputs, progress):
        weights = {path: one.numpy() for path, one in stepper.optimizer.weights.items()}
        seen.append((len(inputs.corpus.train), weights))
        return plain_epoch(stepper, config, inputs, progress)

    monkeypatch.setattr(training.loop, "train_epoch", watched)
    metrics = training.train(config, tmp_path / "run", corpus=corpus)
    sizes = [len(corpus.train)] * len(metrics["history"]) + [len(corpus.train + corpus.dev)]
    assert [size for size, _ in seen] == sizes and metrics["refitted"]
    refitted = weight_values(load_run(tmp_path / "run")[0])
    for path, value in seen[-1][1].items():
        np.testing.assert_array_equal(value, chosen[path])
    assert not np.allclose(refitted["head.classifier.kernel"], chosen["head.classifier.kernel"])


def test_a_refitted_model_is_as_sure_as_the_chosen_one_though_its_logits_grew(
    tiny_config, tiny_run
):
    config = tiny_config("base-asc")
    inputs = TrainingInputs(load_examples(config.data))
    chosen, refitted = (Scorer(inputs.models.start(config), config) for _ in range(2))
    weights = weight_values(load_run(tiny_run("base-asc"))[0])
    chosen.adopt(weights | {"temperature": 0.5})
    grown = {path: 3 * one for path, one in weights.items() if path.startswith("head.classifier.")}
    refitted.adopt(weights | grown | {"temperature": 1})

    matched = refitted.calibrate_like(chosen, {"temperature": 0.5}, inputs.corpus.train)
    assert float(refitted.model.temperature) == pytest.approx(matched["temperature"])
    assert matched["temperature"] == pytest.approx(1.5, rel=1e-3)


def test_a_warm_start_is_the_ready_made_model_of_the_same_encoder():
    def start(preset, **settings):
        found = warm_start(load_config(preset, {"data.warm_start": True} | settings))
        return found and found.name

    assert [start(f"encoder-{size}") for size in ("small", "base", "multilingual")] == [
        *run_folder.READY_MADE[:3]
    ]
    for key, value in {"model.transformer.name": "own", "model.transformer.rank": 4}.items():
        assert start("encoder-small", **{key: value}) is None
    assert start("base-asc") is start("encoder-small", **{"data.init": "run"}) is None


def test_a_warm_start_takes_weights_but_no_task_or_temperature(tiny_config, tiny_run, monkeypatch):
    ready_made = tiny_run("opinions")
    monkeypatch.setattr(starting_models, "warm_start", lambda _: ready_made)
    config = tiny_config("encoder-bert", {"model.opinions": False, "model.topics": False})
    corpus = replace(load_examples(config.data), labels=LABELS[::2])
    start = StartingModels(corpus).start(config)
    ours, theirs = (
        weight_values(one) for one in (start.new_model(config), load_run(ready_made)[0])
    )
    assert ours.keys() < theirs.keys() and not start.temperatures
    assert [path for path in ours if not np.array_equal(ours[path], theirs[path])] == [
        "temperature"
    ]


@pytest.mark.parametrize("is_warm", [True, False])
def test_only_a_warm_start_has_a_share_in_the_saved_weights(
    tiny_config, tiny_run, monkeypatch, is_warm
):
    ready_made = tiny_run("opinions")
    monkeypatch.setattr(starting_models, "warm_start", lambda _: ready_made)
    continued = None if is_warm else str(ready_made)
    settings = {"train.warm_share": 0.25, "model.head": "capsules", "data.init": continued}
    config = tiny_config(
        "encoder-bert", settings | {"model.opinions": False, "model.topics": False}
    )
    start = StartingModels(load_examples(config.data)).start(config)
    scorer = Scorer(start, config)
    before = weight_values(scorer.model)
    scorer.adopt({path: one + 1 for path, one in before.items()})

    moved = {path: one - before[path] for path, one in weight_values(scorer.model).items()}
    assert moved.keys() - start.weights.keys() > {"temperature"}, "the capsules are new"
    for path, change in moved.items():
        expected = 0.75 if is_warm and path in start.weights else 1
        np.testing.assert_allclose(change, expected, atol=1e-5, err_msg=path)


def test_a_student_keeps_only_the_lowest_layers(tiny_config, tiny_run, tmp_path):
    settings = {"data.init": str(tiny_run("encoder-bert")), "model.transformer.layers": 1}
    config = tiny_config("encoder-bert", settings | {"train.epochs": 1})
    training.train(config, tmp_path / "run")
    assert len(KerasPredictor.load(tmp_path / "run").model.encoder.transformer.blocks) == 1
    again = override(config, {"data.init": str(tmp_path / "run"), "model.transformer.layers": 2})
    with pytest.raises(InputError, match="has only 1 layers"):
        training.train(again, tmp_path / "deeper")
