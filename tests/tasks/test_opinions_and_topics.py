import csv
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import absa_tf
from absa_tf import evaluate, export, predict
from absa_tf.data import read_examples
from absa_tf.reporting.drawing.terminal import describe
from absa_tf.serving import Client
from tests import awkward, tiny
from tests.serving.conftest import http, serving  # noqa: F401
from tests.serving.sessions import keeping_sessions

TOPICS = "food, staff, price"
MIXED = "The pizza was great but the waiter was very slow."
UNNAMED = "The soup was good. Too much money."


@pytest.fixture(scope="module")
def model(tiny_run):
    return absa_tf.load(tiny_run("opinions"), topics=TOPICS)


def said(prediction):
    terms = dict(enumerate(aspect.term for aspect in prediction.aspects))
    return [
        (terms.get(one.aspect), one.text, one.polarity, one.topic) for one in prediction.opinions
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            MIXED,
            [("pizza", "great", "positive", "food"), ("waiter", "very slow", "negative", "staff")],
        ),
        (
            UNNAMED,
            [("soup", "good", "positive", "food"), (None, "Too much money", "negative", "price")],
        ),
        (
            "The soup and the service were bad.",
            [("soup", "bad", "negative", "food"), ("service", "bad", "negative", "staff")],
        ),
        ("We had the pizza. It was bad.", [("pizza", "bad", "negative", "food")]),
    ],
)
def test_each_opinion_gets_its_aspect_polarity_and_topic(model, text, expected):
    assert said(model.predict([text])[0]) == expected


def test_a_given_aspect_gets_its_own_opinions_and_topic(model):
    (prediction,) = model.predict([MIXED], ["waiter"])
    assert said(prediction) == [("waiter", "very slow", "negative", "staff")]
    assert prediction.aspects[0].topic == "staff"


def test_tokenized_text_gets_the_same_answer(model):
    typed, spaced = model.predict(["The soup's bad, isn't it?", "The soup 's bad , is n't it ?"])
    assert str(said(typed)).replace(" ", "") == str(said(spaced)).replace(" ", "") != "[]"
    confidences = ([one.confidence for one in each.opinions] for each in (typed, spaced))
    np.testing.assert_allclose(*confidences, atol=1e-5)


def test_offsets_are_exact_and_links_are_valid_in_any_text(model):
    found = []
    texts = st.lists(st.one_of(awkward.reviews, st.sampled_from([MIXED, UNNAMED])), max_size=6)

    @given(st.lists(texts.map(" ".join), max_size=3))
    def check(texts):
        for text, prediction in zip(texts, model.predict(texts), strict=True):
            outputs = model.run_signature("analyze", {"text": np.array([text.encode()], object)})
            opinions = prediction.opinions
            assert [one.decode() for one in outputs["opinion_text"][0]] == [
                text[one.start : one.end] for one in opinions
            ]
            assert len({(one.start, one.aspect) for one in opinions}) == len(opinions)
            assert all(one.aspect in (None, *range(len(prediction.aspects))) for one in opinions)
            found.extend(opinions)

    check()
    assert len(found) > 20


def test_a_long_review_is_read_to_its_end(model):
    (prediction,) = model.predict([" ".join([MIXED] * 300)])
    assert prediction.opinions[-1].end > len(prediction.text) - len(MIXED)
    assert len(prediction.opinions) > 300
    for one in (one for one in prediction.opinions if one.aspect is not None):
        assert abs(prediction.aspects[one.aspect].start - one.start) < 500


def test_records_name_opinions_and_topics_only_where_there_are_any(model, tiny_run):
    record = model.predict([UNNAMED])[0].to_dict()
    assert list(record) == ["text", "aspects", "opinions", "error"]
    assert record["opinions"][1] == {
        "text": "Too much money",
        "start": 19,
        "end": 33,
        "aspect": None,
        "polarity": "negative",
        "confidence": pytest.approx(0.75, abs=0.25),
        "topic": "price",
        "topic_confidence": pytest.approx(0.75, abs=0.25),
    }
    plain = absa_tf.load(tiny_run("opinions")).predict([UNNAMED])[0].to_dict()
    assert not any("topic" in one for one in plain["aspects"] + plain["opinions"])


def test_the_terminal_shows_opinions_under_their_aspects(model):
    lines = describe(model.predict([UNNAMED])[0], model.labels, colour=False).splitlines()
    assert [line.split(":")[0] for line in lines[1:]] == [
        "  ▲ soup",
        '    ▲ "good"',
        '  ▼ "Too much money"',
    ]
    assert lines[-1].endswith("[price]")


@pytest.mark.parametrize("extension", ["jsonl", "csv", "xlsx", "parquet"])
def test_every_output_format_holds_them_and_trains_again(tiny_run, tmp_path, extension):
    file, out = tmp_path / "in.csv", tmp_path / f"out.{extension}"
    file.write_text(f"text,opinions\n{UNNAMED},mine\n")
    argv = [str(tiny_run("opinions")), str(file), "--topics", TOPICS, "--out", str(out)]
    assert predict.main(argv) == 0
    (example,) = read_examples([out])
    assert [(one.start, one.aspect, one.polarity, one.topic) for one in example.opinions] == [
        (13, 0, "positive", "food"),
        (19, None, "negative", "price"),
    ]
    if extension == "csv":
        rows = list(csv.DictReader(out.read_text("utf-8-sig").splitlines()))
        assert [(row["input_opinions"], row["aspect"], row["opinion"]) for row in rows] == [
            ("mine", "soup", "good"),
            ("mine", "", "Too much money"),
        ]


def test_evaluate_scores_what_the_file_marks(tiny_run, tmp_path, capsys):
    rows = [row for row in tiny.opinion_rows() if "money" in row["text"]]
    assert rows[0]["aspect"]
    rows[0] |= {"polarity": "negative" if rows[0]["polarity"] == "positive" else "positive"}
    file = tiny.write_rows(tmp_path / "test.jsonl", rows)
    assert evaluate.main([str(tiny_run("opinions")), str(file), "--json"]) == 0
    metrics = json.loads(capsys.readouterr().out)
    assert metrics["triplet"]["f1"] == pytest.approx(1 - 1 / len(rows))
    assert metrics["implicit_triplet"]["f1"] == metrics["topics"]["accuracy"] == 1


def test_an_export_serves_them_over_grpc_and_rest(model, tiny_run, tmp_path, serving, http):  # noqa: F811
    folder = tmp_path / "demo"
    with keeping_sessions():
        assert (
            export.main([str(tiny_run("opinions")), "--to", str(folder), "--topics", TOPICS]) == 0
        )
    with serving(folder) as bound, Client(bound.address(bound.port), "demo") as client:
        texts = [MIXED, "", UNNAMED]
        assert list(map(said, client.predict(texts))) == list(map(said, model.predict(texts)))
        assert client.finds_opinions and client.has_topics
        served, own = (one.predict([UNNAMED])[0].opinions[1].to_dict() for one in (client, model))
        assert served == pytest.approx(own, abs=1e-4)
        body = {"signature_name": "analyze", "instances": [UNNAMED]}
        (row,) = http(bound.address(bound.rest_port), "demo:predict", body)[1]["predictions"]
    assert (row["opinion_count"], row["opinion_aspect"]) == (2, [0, -1])
    assert row["opinion_topic"] == ["food", "price"]


def test_a_run_that_learned_no_topics_matches_by_likeness(tiny_run):
    model = absa_tf.load(tiny_run("encoder-bert"), topics={"a": ["pizza"], "b": ["waiter"]})
    answers = model.predict(["pizza", "waiter"], ["pizza", "waiter"])
    assert [one.aspects[0].topic for one in answers] == ["a", "b"]
    assert "opinions" not in answers[0].to_dict()


@pytest.mark.parametrize(
    ("topics", "message"),
    [
        ("price,,food", "name is empty"),
        (["price", "Price"], "given twice"),
        ([f"topic {number}" for number in range(201)], "more than 200"),
        ({"price": [3]}, "must be text"),
        ([], "no topics"),
        ("missing.yaml", "does not exist"),
        ("price", "BiLSTM model cannot match topics"),
    ],
)
def test_bad_topics_are_refused(tiny_run, topics, message):
    with pytest.raises(absa_tf.InputError, match=message):
        absa_tf.load(tiny_run("base-asc"), topics=topics)
