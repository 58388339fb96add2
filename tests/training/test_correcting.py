"""`train --init` on a few corrected rows must not cost what the run already knew."""

import json

import pytest

import absa_tf
from absa_tf import train
from absa_tf.config import override
from absa_tf.data.corpus import load_examples
from absa_tf.runs import run_folder
from absa_tf.runs.prerequisites import inherited_labels
from absa_tf.training.inputs import TrainingInputs
from absa_tf.training.rehearsal import rehearsal
from absa_tf.tuning.space import load_space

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


def test_rehearsed_sentences_carry_the_parents_answers(tiny_predictor):
    parent = tiny_predictor("opinions")
    examples = rehearsal(parent, 20)
    answers = parent.predict([one.text for one in examples])
    assert len(examples) == 20 and any(one.aspects for one in examples)
    for example, answer in zip(examples, answers, strict=True):
        for taught, own in zip(example.aspects, answer.aspects, strict=False):
            assert (taught.start, taught.end) == (own.start, own.end)
            assert taught.polarity == own.polarity or own.confidence < 0.99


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
