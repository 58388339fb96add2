"""The signature `records`, the limit of `analyze`, and a model of questions and requests."""

import json

import numpy as np
import pytest
import tensorflow as tf
from hypothesis import given
from hypothesis import strategies as st

from absa_tf import InputError, predict
from absa_tf.inference.answers import encode_texts
from absa_tf.inference.graph.json_records import json_records
from absa_tf.inference.graph.listing import Listing
from absa_tf.inference.padding import TOO_WIDE
from absa_tf.inference.saved_model import SavedModel
from absa_tf.serving import Client
from tests import tiny

TEXTS = [
    "The pizza was great but the waiter was very slow.",
    'The "soup"\\ was bad\x00\t😡\u2028.\nToo much money.',
    "",
    "x" * 100_001,
]
MIXED_SIZES = ["The soup was bad."] * 500 + ["The pizza was great. " * 1_000] + ["Soup"] * 500


@pytest.fixture
def model(tiny_predictor):
    return tiny_predictor("survey")


@pytest.fixture(scope="module")
def bound(exported, serving):
    with serving(exported("survey").parent) as bound:
        yield bound


@pytest.fixture
def client(bound):
    with Client(bound.address(bound.port), "demo") as client:
        yield client


@pytest.fixture
def rest(bound, http):
    return lambda signature, rows: http(
        bound.address(bound.rest_port),
        "demo:predict",
        {"signature_name": signature, "instances": rows},
    )


def as_dicts(predictions):
    return [one.to_dict() for one in predictions]


def assert_same(got, expected):
    tf.nest.assert_same_structure(got, expected)
    assert tf.nest.flatten(got) == pytest.approx(tf.nest.flatten(expected), abs=1e-4)


def calls_of(owner, method, monkeypatch):
    """The list gets the signature and the outputs of each call."""
    calls, plain = [], getattr(owner, method)

    def noted(self, signature, inputs):
        calls.append((signature, plain(self, signature, inputs)))
        return calls[-1][1]

    monkeypatch.setattr(owner, method, noted)
    return calls


def test_a_record_is_the_json_of_the_prediction(model, rest):
    records = [json.loads(one) for one in rest("records", TEXTS)[1]["predictions"]]
    assert_same(records, as_dicts(model.predict(TEXTS)))
    assert [one["error"] is None for one in records] == [True, True, False, False]

    @given(st.lists(st.text() | st.sampled_from(TEXTS[:2]), max_size=3))
    def check(texts):
        written = model.run_signature("records", {"text": encode_texts(texts)})["record"]
        expected = model.predict(texts, check_language=False)
        assert_same(list(map(json.loads, written)), as_dicts(expected))

    check()
    (broken,) = model.run_signature("records", {"text": np.array([b"a\xff"], object)})["record"]
    assert json.loads(broken)["error"] == "text is not valid UTF-8"


def test_every_column_is_written_by_its_type():
    opinions = {"aspect": [-1, 0], "topic": ["", 'a"b'], "confidence": [1.0, 1e-9], "own": [1, 2]}
    others = {"flag": [True], "pair": [[0.5, 2.0]], "aspect": [-1]}
    listings = {
        kind: Listing(
            {name: tf.constant(one) for name, one in columns.items()}, tf.constant(splits)
        )
        for kind, columns, splits in [("other", others, [0, 1]), ("opinion", opinions, [0, 2])]
    }
    (record,) = json_records(tf.constant(["a"]), tf.constant(["ok"]), listings, []).numpy()
    assert json.dumps(json.loads(record)) == json.dumps(
        {
            "text": "a",
            "opinions": [
                {"aspect": None, "confidence": 1.0, "topic": None},
                {"aspect": 0, "confidence": float(np.float32(1e-9)), "topic": 'a"b'},
            ],
            "other": [{"aspect": -1, "flag": True, "pair": [0.5, 2.0]}],
            "error": None,
        }
    )


def test_the_question_decides_a_bare_answer(model, client, rest):
    texts, questions = ["The soup"] * 2, list(tiny.QUESTIONS)
    for aspects in (None, ["soup", (4, 8)]):
        got = client.predict(texts, aspects, questions=questions, explain=True)
        assert [one.aspects[0].polarity for one in got] == list(tiny.QUESTIONS.values())
        expected = model.predict(texts, aspects, questions=questions, explain=True)
        assert_same(as_dicts(got), as_dicts(expected))
    rows = [{"text": "The soup", "question": one} for one in [*questions, "?" * 501]]
    *records, refused = map(json.loads, rest("records_with_question", rows)[1]["predictions"])
    assert_same(records, as_dicts(model.predict(texts, questions=questions)))
    assert refused["error"].startswith("question must be")


def test_a_request_is_marked(client, rest):
    text = "The soup was good. Too much money."
    assert [one.request for one in client.predict([text])[0].opinions] == [False, True]
    assert rest("analyze", [text])[1]["predictions"][0]["opinion_request"] == [False, True]


def test_the_client_turns_away_another_language(client, rest):
    german = ["Die Suppe war leider kalt und der Kellner war sehr unfreundlich."]
    assert "reviews-multilingual" in client.predict(german)[0].error
    assert client.predict(german, check_language=False)[0].error is None
    assert rest("languages", [""])[1] == {"predictions": [["en"]]}


def test_a_model_without_questions_refuses_one(mock_server):
    with (
        Client(mock_server.address(mock_server.port), "demo") as client,
        pytest.raises(InputError, match="did not learn to read questions"),
    ):
        client.predict(["tea"], ["tea"], questions="Cons")


def test_one_long_text_pads_no_short_ones(model, client, monkeypatch):
    in_process = calls_of(type(model), "run_signature", monkeypatch)
    served = calls_of(SavedModel, "run", monkeypatch)
    expected = as_dicts(model.predict(MIXED_SIZES))
    assert len(expected[500]["aspects"]) > 900
    assert sum(outputs["start"].size for _, outputs in in_process) < 250_000
    assert_same(as_dicts(client.predict(MIXED_SIZES)), expected)
    assert {name for name, _ in served} == {"identity", "labels", "languages", "records"}


def test_the_client_reads_an_export_without_records(model, client, monkeypatch):
    monkeypatch.setattr(Client, "abilities", client.abilities._replace(uses_records=False))
    texts = [*TEXTS, *MIXED_SIZES[300:700]]
    assert_same(as_dicts(client.predict(texts)), as_dicts(model.predict(texts)))


def test_analyze_refuses_what_it_cannot_pad(model, rest):
    status, answer = rest("analyze", MIXED_SIZES)
    assert (status, answer["error"]) == (400, f"row 500: {TOO_WIDE}")
    outputs = model.run_signature("analyze", {"text": encode_texts(MIXED_SIZES)})
    assert outputs["status"].tolist() == [b"ok"] * 500 + [TOO_WIDE.encode()] + [b"ok"] * 500
    assert outputs["start"].shape == (1_001, 1)


def test_a_request_that_is_answered_in_parts_is_padded_as_one(model, rest):
    texts = ["Soup"] * 299 + [TEXTS[0] + " Too much money."]
    outputs = model.run_signature("analyze", {"text": encode_texts(texts)})
    first = rest("analyze", texts)[1]["predictions"][0]
    expected = json.dumps(
        {key: one[:1].tolist()[0] for key, one in outputs.items()}, default=bytes.decode
    )
    assert_same(first, json.loads(expected))


def test_a_client_brings_its_own_topics(model, client, monkeypatch):
    topics, texts = {"food": ["soup"], "staff": []}, TEXTS[:3] * 5
    served = calls_of(SavedModel, "run", monkeypatch)
    got = as_dicts(client.with_topics(topics).predict(texts, questions="Cons"))
    assert_same(got, as_dicts(model.with_topics(topics).predict(texts, questions="Cons")))
    assert any(one["topic"] for one in got[0]["opinions"])
    assert [name for name, _ in served].count("records_with_topics") == 1
    assert (
        not client.has_topics and "topic" not in as_dicts(client.predict(texts))[0]["opinions"][0]
    )


def test_a_clients_topics_are_encoded_again_for_another_version(client, monkeypatch):
    asking = client.with_topics(["food", "staff"])
    served = calls_of(SavedModel, "run", monkeypatch)
    asking.predict(TEXTS[:1])
    monkeypatch.setattr(Client, "_identity", lambda _: ("another export",))
    asking.predict(TEXTS[:1])
    asking.predict(TEXTS[:1])
    names = [name for name, _ in served if name.startswith(("records", "name_vectors"))]
    assert names == [*["records_with_topics"] * 2, "name_vectors", *["records_with_topics"] * 2]


def test_predict_sends_its_topics_to_a_server(bound, capsys):
    server = ["--server", bound.address(bound.port), "--name", "demo"]
    assert predict.main([*server, "--text", TEXTS[0], "--topics", "food, staff"]) == 0
    assert {one["topic"] for one in json.loads(capsys.readouterr().out)["opinions"]} & {
        "food",
        "staff",
    }
