import json

import pytest

import absa_tf
from absa_tf import suggest
from absa_tf.bulk.spreadsheets import write_table
from absa_tf.bulk.suggesting import label_studio_task, most_worth_labelling
from absa_tf.data import read_examples
from absa_tf.data.files import write_json
from absa_tf.errors import InputError
from tests.bulk.keyword_model import KeywordModel


def submitted(task):
    """As Label Studio exports a task whose predictions someone has accepted."""
    return task | {"annotations": task["predictions"]}


def answered(text, term, confidence):
    return {"text": text, "aspects": [{"term": term, "confidence": confidence}], "error": None}


def test_unsure_reviews_come_first_and_a_term_or_text_is_not_repeated():
    records = [
        answered("sure", "price", 0.99),
        answered("first", "fan", 0.4),
        answered("FIRST", "fan", 0.4),
        answered("second", "Fan", 0.45),
        answered("third", "hinge", 0.6),
        {"text": "", "aspects": [], "error": "empty"},
    ]
    picked = [one["text"].lower() for one in most_worth_labelling(records, 9)]
    assert picked == ["first", "third", "second", "sure"]
    assert len(most_worth_labelling(records, 2)) == 2


@pytest.mark.parametrize("extension", ["csv", "xlsx", "json", "jsonl"])
def test_train_reads_the_suggestions_back(tmp_path, monkeypatch, capsys, extension):
    monkeypatch.setattr(absa_tf, "load", lambda run: KeywordModel())
    monkeypatch.setattr(suggest, "check_run", lambda run: run)
    file, out = tmp_path / "in.txt", tmp_path / f"out.{extension}"
    file.write_text("bad pizza\n- wine, more wine\nnothing here\n")
    assert suggest.main(["model", str(file), "--out", str(out)]) == 0
    if extension == "json":
        with pytest.raises(InputError, match="no rows but tasks with no annotation"):
            read_examples([out])
        write_json(out, list(map(submitted, json.loads(out.read_text()))))
    assert {
        example.text.lstrip("'"): [
            (example.text[one.end :], one.polarity) for one in example.aspects
        ]
        for example in read_examples([out])
    } == {
        "bad pizza": [("", "negative")],
        "- wine, more wine": [(", more wine", "positive"), ("", "positive")],
        "nothing here": [],
    }
    assert suggest.main(["model", str(file), "--out", str(out)]) == 2
    assert "may hold corrections" in capsys.readouterr().err


def test_input_columns_cannot_outvote_label_studios_corrections(tmp_path):
    answer = answered("bad pizza", "pizza", 0.5) | {"aspect": "pizza", "polarity": "positive"}
    answer["aspects"][0] |= {"start": 4, "end": 9, "polarity": "negative"}
    write_json(tmp_path / "tasks.json", [submitted(label_studio_task(answer))])
    (example,) = read_examples([tmp_path / "tasks.json"])
    assert [one.polarity for one in example.aspects] == ["negative"]


@pytest.mark.parametrize("offsets", [(None, None), (0, 6)])
def test_a_term_that_was_guarded_as_a_formula_is_read_back(tmp_path, offsets):
    header = ["text", "aspect", "polarity", "start", "end"]
    write_table(tmp_path / "a.csv", lambda: [header, ["@delta is late", "@delta", "neg", *offsets]])
    (example,) = read_examples([tmp_path / "a.csv"])
    assert [one.term for one in example.aspects] == ["@delta"]
