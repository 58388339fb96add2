"""`train --init` on a few corrected rows must not cost what the run already knew."""

import csv
import json
from collections import Counter

import pytest

import absa_tf
from absa_tf import suggest, train
from absa_tf.bulk.spreadsheets import write_table
from absa_tf.config import override
from absa_tf.data.corpora.corpus import load_examples
from absa_tf.records import AspectPrediction, Prediction
from absa_tf.runs import run_folder
from absa_tf.runs.prerequisites import inherited_labels
from absa_tf.training.inputs import TrainingInputs
from absa_tf.training.rehearsal import rehearsal
from absa_tf.tuning.space import load_space

pytestmark = pytest.mark.usefixtures("without_saved_models")

ROWS = [
    f"The {noun} is {word}.,{noun},{polarity}"
    for noun in ("screen", "food", "room", "price", "service")
    for word, polarity in (("great", "positive"), ("awful", "negative"), ("bad", "negative"))
]


def corrections(tmp_path, rows):
    path = tmp_path / "corrected.csv"
    path.write_text("\n".join(["text,aspect,polarity", *rows]))
    return str(path)


def test_a_few_rows_keep_the_temperature_and_say_that_they_cannot_tell(tiny_run, tmp_path, capsys):
    parent, out = tiny_run("opinions"), tmp_path / "run"
    arguments = ["--init", str(parent), "--train", corrections(tmp_path, ROWS), "--out", str(out)]
    assert not train.main([*arguments, "--set", "train.epochs=1", "--set", "train.rehearse=8"])
    before, after = (json.loads((one / run_folder.METRICS).read_text()) for one in (parent, out))
    assert before["temperature"] != 1
    assert after["temperature"] == pytest.approx(before["temperature"])
    printed, warned = capsys.readouterr()
    assert "keeps that of the run it continues" in warned
    assert f"accuracy {after['before']['dev']['accuracy']:.1%} -> " in printed
    assert "too few" in printed
    assert absa_tf.load(out).finds_opinions


def test_rehearsed_polarities_are_drawn_by_the_parents_chances():
    class Parent:
        extracts = True

        def predict(self, texts, aspects=None, opinions=True):
            """Finds each text's first letter. A long text is likely negative, a short one not."""
            return [Prediction(text, [] if aspects else [self.aspect(text)]) for text in texts]

        def aspect(self, text):
            likely = "negative" if len(text) > 70 else "positive"
            scores = {"negative": 0.0, "neutral": 0.2, "positive": 0.0} | {likely: 0.8}
            return AspectPrediction(text[0], 0, 1, likely, 0.8, scores)

    examples = rehearsal(Parent(), 300)
    assert len(examples) == 300
    assert {tuple((one.start, one.end) for one in row.aspects) for row in examples} == {((0, 1),)}
    drawn = Counter((len(row.text) > 70, row.aspects[0].polarity) for row in examples)
    neutral = drawn.pop((True, "neutral")) + drawn.pop((False, "neutral"))
    assert drawn.keys() == {(True, "negative"), (False, "positive")}
    assert 40 < neutral < 80


def test_a_corrected_sheet_teaches_opinions_links_requests_and_topics(tiny_run, tmp_path):
    parent, sheet, run = str(tiny_run("survey")), tmp_path / "sheet.csv", tmp_path / "run"
    texts = [
        f"The {noun} was {word}. Too much money."
        for noun in ("pizza", "soup", "waiter", "service")
        for word in ("great", "good", "bad", "very slow")
    ]
    (file := tmp_path / "reviews.txt").write_text("\n".join(texts))
    topics = ["food", "staff", "price"]
    assert not suggest.main([parent, str(file), "--out", str(sheet), "--topics", ",".join(topics)])

    def last_opinions(model):
        answers = absa_tf.load(model, topics=topics).predict(texts)
        found = (answer.opinions[-1] for answer in answers)
        return {(one.text, one.aspect, one.polarity, one.request, one.topic) for one in found}

    assert {one[:4] for one in last_opinions(parent)} == {
        ("Too much money", None, "negative", True)
    }
    rows = list(csv.DictReader(sheet.read_text("utf-8-sig").splitlines()))
    for row in rows:
        if row["opinion"] == "Too much money":
            row |= {"aspect": row["text"].split()[1], "opinion": "much money"}
            row |= {"polarity": "positive", "request": "no", "topic": "staff"}
    write_table(sheet, lambda: [list(rows[0]), *(list(row.values()) for row in rows)])
    arguments = ["--init", parent, "--train", str(sheet), "--dev", str(sheet), "--out", str(run)]
    settings = ["train.rehearse=0", "train.epochs=25", "train.choose_after=1", "train.batch_size=4"]
    assert not train.main([*arguments, "--set", *settings])
    assert last_opinions(run) == {("much money", 0, "positive", False, "staff")}


def test_rehearsal_adds_to_the_new_rows(tiny_config, tiny_run):
    plain = tiny_config("opinions", {"data.init": str(tiny_run("opinions"))})
    inputs = TrainingInputs(load_examples(plain.data))
    more = inputs.passages(override(plain, {"train.rehearse": 20}))
    assert len(more) >= len(inputs.passages(plain)) + 15


@pytest.mark.parametrize("name", run_folder.READY_MADE)
def test_a_ready_made_model_keeps_its_labels_on_complaints_alone(tmp_path, name):
    held_out = tmp_path / "held_out.csv"
    held_out.write_text("text,aspect,polarity\nWe had soup.,soup,neutral")
    complaints = corrections(tmp_path, [row for row in ROWS if row.endswith("negative")])
    data = {"init": name, "train": [complaints], "test": str(held_out)}
    config = override(run_folder.run_config(run_folder.check_run(name)), {"data": data})
    corpus = load_examples(config.data, known_labels=inherited_labels(config))
    assert corpus.labels == ["negative", "neutral", "positive"]
    rate = load_space(None, config)["train.encoder_learning_rate"]
    assert rate.min <= config.train.encoder_learning_rate <= rate.max
