"""The tiny model whose answers depend on the question, and its soft targets."""

import pytest

import absa_tf
from absa_tf.training.labelling import label_texts
from tests.tiny import QUESTIONS


@pytest.fixture
def run(tiny_run):
    return tiny_run("survey")


@pytest.fixture
def model(tiny_predictor):
    return tiny_predictor("survey")


def test_the_question_decides_the_side_of_a_bare_item(model):
    texts, sides = ["soup, room"] * 2, [[side] * 2 for side in QUESTIONS.values()]
    found = model.predict(texts, questions=list(QUESTIONS))
    assert [[one.polarity for one in answer.opinions] for answer in found] == sides
    assert [(one.text, one.start) for one in found[0].opinions] == [("soup", 0), ("room", 6)]
    given = model.predict(texts, [["soup", "room"]] * 2, questions=list(QUESTIONS), opinions=False)
    assert [[one.polarity for one in answer.aspects] for answer in given] == sides


def test_a_request_is_marked_and_is_never_praise(model):
    found = model.predict(["more soup and pizza", "good soup and pizza"])
    said = [
        [(one["request"], one["polarity"]) for one in text.to_dict()["opinions"]] for text in found
    ]
    assert said == [[(True, "negative")], [(False, "positive")]]


def test_a_text_in_another_language_gets_no_findings(model):
    texts = ["Das Zimmer war sauber und das Personal sehr freundlich.", "good soup and pizza"]
    foreign, english = model.predict(texts)
    assert "reviews-multilingual" in foreign.error and not (foreign.aspects or foreign.opinions)
    assert english.opinions and model.predict(texts, check_language=False)[0].error is None


def test_unusable_questions_are_refused(model, tiny_run):
    with pytest.raises(absa_tf.InputError, match="one for each of the 1 texts"):
        model.predict(["soup"], questions=list(QUESTIONS))
    with pytest.raises(absa_tf.InputError, match="at most 500 characters"):
        model.predict(["soup"], questions="why " * 200)
    with pytest.raises(absa_tf.InputError, match="did not learn to read questions"):
        absa_tf.load(tiny_run("opinions")).predict(["soup"], questions="Cons")


def test_soft_targets_are_chances_on_the_teachers_words_and_the_cache_holds_no_text(
    run, model, tmp_path, monkeypatch
):
    monkeypatch.setenv("ABSA_TF_CACHE", str(tmp_path))
    text, question = "waiter, pizza", "What was bad?"
    (taught,) = label_texts(run, ["", text], questions=["", question])
    (answer,) = model.predict([text], questions=question)
    assert taught.question == question and [one.term for one in taught.aspects] == [
        "waiter",
        "pizza",
    ]
    tags = taught.soft["opinion_tags"]
    assert [text[start:end] for start, end, _, _ in tags.spans] == ["waiter", ",", "pizza"]
    assert tags.scores.min() > 0 and tags.scores.sum(1) == pytest.approx(1, abs=1e-5)
    for scores, aspect in zip(taught.soft["polarity"].scores, answer.aspects, strict=True):
        assert scores == pytest.approx(list(aspect.scores.values()), abs=1e-5)
    assert [0, 6, 0, 6] in taught.soft["pairs"].spans.tolist()
    kept = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert kept and b"waiter" not in kept
