import json
import shutil

import pytest

import absa_tf
from absa_tf import distill, training
from absa_tf.config import dump_config
from absa_tf.data.corpora.leaks import unseen_texts
from absa_tf.training import labelling
from tests import tiny

pytestmark = pytest.mark.usefixtures("without_saved_models")

TEXTS = list(dict.fromkeys(row["text"] for row in tiny.opinion_rows()))


@pytest.fixture
def argv(tiny_run, tiny_config, tmp_path):
    config = tmp_path / "student.yaml"
    config.write_text(dump_config(tiny_config("opinions", {"data.train": [], "seed": 1})))
    texts = tiny.write_rows(tmp_path / "texts.jsonl", [{"text": text} for text in TEXTS + [""]])
    named = {"teacher": tiny_run("opinions"), "texts": texts, "config": config}
    named |= {"out": tmp_path / "student", "topics": "food, staff, price"}
    return [str(word) for name, value in named.items() for word in (f"--{name}", value)]


def test_a_student_learns_every_task_from_bare_texts(argv, tmp_path, monkeypatch, capsys):
    held_out = set(TEXTS[:10])
    rows = [row for row in tiny.opinion_rows() if row["text"] in held_out]
    argv += ["--test", str(tiny.write_rows(tmp_path / "test.jsonl", rows))]
    assert distill.main(argv) == 0
    assert "cannot be read" not in capsys.readouterr().err
    metrics = json.loads((tmp_path / "student/metrics.json").read_text())
    assert metrics["test"]["triplet"]["f1"] > 0.8
    student = absa_tf.load(tmp_path / "student", topics="food, staff, price")
    (answer,) = student.predict(["The waiter was bad. Too much money."])
    assert [one.topic for one in answer.opinions] == ["staff", "price"]

    class Reached(Exception):
        pass

    def train(config, out, corpus, **options):
        assert held_out.isdisjoint(one.text for one in corpus.train + corpus.dev)
        raise Reached

    shutil.rmtree(tmp_path / "student")
    monkeypatch.setattr(
        labelling, "KerasPredictor", None
    )  # A second student asks the teacher nothing.
    monkeypatch.setattr(training, "train", train)
    with pytest.raises(Reached):
        distill.main(argv)


def test_a_teacher_must_find_aspects(argv, tiny_run, capsys):
    assert distill.main([*argv, "--teacher", str(tiny_run("base-asc"))]) == 2
    assert "cannot find aspects" in capsys.readouterr().err


def test_a_copy_of_a_held_out_sentence_is_left_out_however_it_is_spaced():
    held_out = ["Great product.", "It doesn't hold a charge for more than a day. Sad."]
    texts = ["great product !", "Great product. Fast too.", "Fine.", "Fine."]
    texts.append("Avoid . It does n't hold a charge for more than a day .")
    assert unseen_texts(texts, held_out) == ["Great product. Fast too.", "Fine."]
