"""Each row of a request may bring its own topics, as when a server merges callers."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from absa_tf.inference.answers import encode_texts

TEXT = "The soup was bad and the waiter was great."


@pytest.fixture
def ask(tiny_predictor):
    def ask(*topics):
        inputs = {"text": encode_texts([TEXT] * len(topics)), "topics": np.array(topics, object)}
        outputs = tiny_predictor("opinions").run_signature("records_with_topics", inputs)
        return [json.loads(one) for one in outputs["record"]]

    return ask


def topics_of(record):
    return [one["topic"] for one in record["aspects"] + record["opinions"]]


def test_each_row_is_filed_under_its_own_list(tiny_predictor, ask):
    model = tiny_predictor("opinions")
    lists = [{"food": [], "staff": []}, {'café\\ "x"': ["soup", "waiter"]}]
    encoded = list(map(model.topics_input, lists))
    first, none, second = ask(encoded[0], b"", encoded[1])
    for record, topics in zip((first, second), lists, strict=True):
        alone = model.with_topics(topics).predict([TEXT])[0].to_dict()
        assert topics_of(record) == topics_of(alone)
        assert any(topics_of(record)) and set(topics_of(record)) <= {*topics, None}
    assert topics_of(none) and not any(topics_of(none)) and not none["error"]


def test_a_faulty_list_fails_only_its_own_row(tiny_predictor, ask):
    good = tiny_predictor("opinions").topics_input({"food": [], "staff": []})
    (expected,) = ask(good)
    faulty = [b"food", good[:-4], b"\xff" + good, good.replace(b"\t", b" "), (good + b"\n") * 101]
    *refused, last = ask(*faulty, good)
    assert all("topics must be" in one["error"] and not one["aspects"] for one in refused)
    assert topics_of(last) == topics_of(expected)

    @given(st.integers(0, len(good)), st.integers(0, 4), st.binary(max_size=4))
    def any_change_is_survived(at, removed, added):
        changed, last = ask(good[:at] + added + good[at + removed :], good)
        assert changed["text"] == TEXT and topics_of(last) == topics_of(expected)

    any_change_is_survived()
