"""With an encoder whose sense of meaning is known: words of one row below mean the same."""

import random
import zlib

import numpy as np
import pytest

from absa_tf.data.topics import read_topics
from absa_tf.themes import OVERALL, Finding, file_findings

MEANINGS = [
    "broke breaks snapped apart fell quickly",
    "price expensive dear cheap",
    "delivery late shipping",
    "overall liked disliked recommend return love terrible",
    "smell stinks",
]
SAID = {
    Finding("", "breaks quickly", "negative"): 30,
    Finding("", "fell apart", "negative"): 12,
    Finding("", "snapped", "negative"): 5,
    Finding("", "never broke", "positive"): 1,
    Finding("price", "too dear", "negative"): 9,
    Finding("price", "cheap", "positive"): 14,
    Finding("delivery", "late", "negative"): 4,
    Finding("", "love", "positive"): 80,
    Finding("", "terrible", "negative"): 20,
    Finding("", "stinks", "negative"): 1,
}


def embed(texts):
    def vector(word):
        row = next((at for at, words in enumerate(MEANINGS) if word in words.split()), None)
        own = np.random.default_rng(zlib.crc32(word.encode())).normal(size=64) / 8
        return 0.3 * own if row is None else np.eye(64)[row] + 0.2 * own

    vectors = np.array([sum(map(vector, text.split())) for text in texts], np.float32)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def topics_of(filing):
    return {finding.words: filed.topic for finding, filed in filing.filed.items()}


def test_themes_are_found_by_meaning_and_named_plainly():
    topics = topics_of(file_findings(SAID, embed))
    assert topics["breaks quickly"] == topics["fell apart"] == topics["snapped"]
    assert topics["snapped"] == "breaks quickly"
    assert topics["too dear"] == topics["cheap"] == "price"
    assert topics["love"] == topics["terrible"] == OVERALL
    assert "delivery" in topics["late"]


def test_a_lone_remark_and_praise_under_a_complaints_name_get_no_theme():
    topics = topics_of(file_findings(SAID, embed))
    assert topics["stinks"] == topics["never broke"] == ""


def test_the_order_of_the_rows_changes_nothing():
    shuffled = dict(random.Random(0).sample(list(SAID.items()), len(SAID)))
    assert file_findings(shuffled, embed) == file_findings(SAID, embed)


def test_saved_themes_file_the_same_findings_again():
    first = file_findings(SAID, embed)
    again = topics_of(file_findings(SAID, embed, first.themes, themes=False))
    assert {words: again[words] for words, topic in topics_of(first).items() if topic} == {
        words: topic for words, topic in topics_of(first).items() if topic
    }


def test_a_given_topic_can_say_no_and_themes_are_found_in_what_is_left():
    only_given = file_findings(SAID, embed, {"shipping": []}, themes=False)
    assert {words for words, topic in topics_of(only_given).items() if topic} == {"late"}
    late = only_given.filed[Finding("delivery", "late", "negative")]
    assert late.confidence == pytest.approx(1, abs=0.01)
    both = file_findings(SAID, embed, {"shipping": []})
    assert topics_of(both)["late"] == "shipping" and "price" in both.themes


def test_opinions_that_mean_the_same_share_a_reason_on_their_own_side():
    reasons = {one.words: filed.reason for one, filed in file_findings(SAID, embed).filed.items()}
    assert reasons["fell apart"] == reasons["snapped"] == "breaks quickly"
    assert (reasons["too dear"], reasons["cheap"]) == ("price: too dear", "price: cheap")


def test_a_reason_keeps_an_aspect_that_is_only_letters_of_its_opinion():
    assert Finding("app", "crappy", "negative").label == "app: crappy"
    assert Finding("Parking", "Parking", "negative").label == "parking"


def test_saved_themes_hold_only_phrases_that_a_topics_file_takes():
    rambling = {Finding("", "late " * 80, "negative"): 9}
    themes = file_findings(SAID | rambling, embed).themes
    assert read_topics(themes) == themes


@pytest.mark.parametrize("count", [0, 1, 2])
def test_a_tiny_file_has_no_themes(count):
    said = dict.fromkeys(list(SAID)[:count], 1)
    filing = file_findings(said, embed)
    assert filing.themes == {} and len(filing.filed) == count
