"""Runs saved by earlier versions must open with the same answers. Never regenerate them."""

import json
from pathlib import Path

import pytest

import absa_tf
from absa_tf.runs.run_folder import FORMAT_VERSION, run_config
from absa_tf.runs.saving import load_run

FIXTURES = Path(__file__).with_name("fixtures")
ANSWERS = sorted(FIXTURES.glob("format-*/*.answers.json"))


def test_the_current_format_has_fixtures():
    assert FIXTURES / f"format-{FORMAT_VERSION}" in {path.parent for path in ANSWERS}


@pytest.mark.parametrize("path", ANSWERS, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_a_stored_run_gives_its_stored_answers(path):
    stored, run = json.loads(path.read_bytes()), path.with_name(path.name.split(".")[0])
    model = absa_tf.load(run)
    assert run_config(run).model == model.model.settings
    predictions = model.predict([one["text"] for one in stored["predictions"]], stored["aspects"])
    for prediction, expected in zip(predictions, stored["predictions"], strict=True):
        for aspect, then in zip(prediction.aspects, expected["aspects"], strict=True):
            assert (aspect.start, aspect.end) == (then["start"], then["end"])
            assert aspect.scores == pytest.approx(then["scores"], abs=1e-4)


@pytest.mark.parametrize("run", sorted(FIXTURES.glob("format-*/teacher")))
def test_a_stored_teacher_opens(run):
    teacher, featurizer = load_run(run, "teacher")
    assert teacher.embedding.table.shape[0] == len(featurizer.vocabulary)
    assert teacher.embedding.table.numpy().any()
