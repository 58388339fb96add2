"""A whole task in one file, outside the package: it finds the words "the"."""

import numpy as np
import pytest
import tensorflow as tf

import absa_tf
from absa_tf import training
from absa_tf.data.words.terms import folded_words
from absa_tf.scoring.metrics import score_sets
from absa_tf.serving.exporting import export_run
from absa_tf.tasks import TASKS, TargetRows, Task
from absa_tf.tasks.passage import Mark
from absa_tf.tasks.tagging import Tag, decode_tags, new_tagger, tagging_loss, tags_of
from tests.serving.sessions import keeping_sessions, open_export


def articles(text):
    return [Mark(at, at + 1) for at, word in enumerate(folded_words(text)) if word == "the"]


class Articles(Task):
    finds = "article"

    def __init__(self, model):
        super().__init__(model)
        model.article_tagger = new_tagger(model.encoder.output_dim)

    def targets(self, batch, generator):
        return {
            "tags": TargetRows([tags_of(articles(one.text), one.words) for one in batch], Tag())
        }

    def loss(self, encoded, targets, options):
        return 10 * tagging_loss(self.model.article_tagger(encoded.words), targets["tags"])

    def decode(self, encoded, found):
        logits = self.model.article_tagger(encoded.words)
        spans = decode_tags(logits, encoded.features["word_count"])
        found["article"] = spans._asdict() | {"opens": tf.cast(spans.first == 0, tf.int32)}

    def score(self, evaluation):
        answers = list(enumerate(evaluation.found))
        true = {(row, nth) for row, one in answers for nth in range(len(articles(one.text)))}
        found = {
            (row, nth if span["text"].lower() == "the" else span["text"])
            for row, one in answers
            for nth, span in enumerate(one.extra["article"])
        }
        return {"articles": score_sets(true, found)}


def test_it_is_trained_scored_and_exported(tiny_config, tmp_path, monkeypatch):
    monkeypatch.setitem(TASKS, "articles", Articles)
    settings = {"model.extra_tasks": "articles", "model.head": "attention", "train.epochs": 12}
    settings |= {"train.monitor": "articles_f1", "train.encoder_learning_rate": 0.01}
    metrics = training.train(tiny_config("encoder-bert", settings), tmp_path / "run")
    assert metrics["dev"]["articles"]["f1"] > 0.9

    text = "The soup was cold and the bread was good."
    assert absa_tf.load(tmp_path / "run").predict([text])[0].to_dict()["article"] == [
        {"text": "The", "start": 0, "end": 3, "opens": 1},
        {"text": "the", "start": 22, "end": 25, "opens": 0},
    ]
    with keeping_sessions():
        served = open_export(export_run(tmp_path / "run", tmp_path / "model"))
    outputs = served.run("analyze", {"text": np.array([text.encode(), b""], object)})
    assert outputs["article_start"].tolist() == [[0, 22], [-1, -1]]

    monkeypatch.delitem(TASKS, "articles")
    with pytest.raises(absa_tf.InputError, match="there is no task 'articles'; import"):
        absa_tf.load(tmp_path / "run")
