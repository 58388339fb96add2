"""With an encoder whose sense of meaning is known: words of one row below mean the same."""

import random
import zlib
from collections import Counter

import numpy as np
import pytest

from absa_tf.data.topics import read_topics
from absa_tf.themes import OVERALL, Finding, file_findings
from absa_tf.themes.catalogue import read_catalogue
from absa_tf.themes.subject import find_subject

MEANINGS = [
    "broke breaks snapped apart fell quickly easily",
    "price expensive dear cheap value",
    "delivery late shipping",
    "overall liked disliked recommend return love terrible great",
    "smell stinks",
    "durable sturdy",
    "clumps clumping",
    "wobbles sways",
    "app",
    "not cannot never no",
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
    assert topics["snapped"] == "breaks easily"
    assert topics["too dear"] == topics["cheap"] == "price and value"
    assert topics["love"] == topics["terrible"] == OVERALL
    assert "delivery" in topics["late"]


def test_a_lone_remark_and_praise_under_a_complaints_name_get_no_theme():
    topics = topics_of(file_findings(SAID, embed))
    assert topics["stinks"] == topics["never broke"] == ""


def test_clusters_that_mean_one_thing_are_one_theme_with_a_name_for_both_sides():
    topics = topics_of(file_findings(SAID | {Finding("", "sturdy", "positive"): 40}, embed))
    assert topics["sturdy"] == topics["snapped"] == "durability"


def test_a_theme_that_the_catalogue_lacks_is_named_by_its_aspect_or_its_own_words():
    unknown = {
        Finding("Clumping", "clumps badly", "negative"): 6,
        Finding("", "wobbles about", "negative"): 5,
        Finding("", "sways", "negative"): 2,
    }
    topics = topics_of(file_findings(SAID | unknown, embed))
    assert topics["clumps badly"] == "clumping"
    assert topics["wobbles about"] == topics["sways"] == "wobbles about"


def test_a_scrap_of_a_sentence_is_no_name():
    scrap = {Finding("", "wobbles in the", "negative"): 9}
    assert topics_of(file_findings(SAID | scrap, embed))["wobbles in the"] == ""


def test_a_group_of_aspects_without_opinions_is_named_by_none_of_them():
    said = {Finding(term, "", "negative"): 9 for term in ("wobbles", "sways", "wobbles sways")}
    assert not [name for name in file_findings(SAID | said, embed).themes if ":" in name]


def test_a_group_with_no_word_of_its_own_is_no_theme():
    vague = {Finding("", words, "negative"): 9 for words in ("would be", "would not be")}
    topics = topics_of(file_findings(SAID | vague, embed))
    assert topics["would be"] == topics["would not be"] == ""


def test_an_entry_whose_words_few_of_its_findings_use_gives_no_name():
    def theme(others, cued):
        said = {Finding("", "snapped", "negative"): cued, Finding("", "sways", "negative"): 9}
        said[Finding("", "broke", "negative")] = others
        return topics_of(file_findings(said, embed))["broke"]

    assert theme(10, 10) == "breaks easily"
    assert theme(40, 1) == "broke"


def test_the_reviewed_thing_is_no_theme_unless_it_is_a_given_topic():
    said = {Finding("App", words, "negative"): 30 for words in ("terrible", "stinks", "late")}
    said[Finding("price", "dear", "negative")] = 5
    said[Finding("banking app", "love", "positive")] = 30
    topics = topics_of(file_findings(said, embed))
    assert (topics["terrible"], topics["stinks"]) == (OVERALL, "stinks")
    assert topics["love"] == OVERALL
    assert topics_of(file_findings(said, embed, {"app": []}))["terrible"] == "app"


@pytest.mark.parametrize(
    ("nouns", "subject"),
    [
        ({"Hotels": 20, "hotel": 20, "staff": 30}, "hotel"),
        ({"staff": 40, "restaurant": 30}, ""),
        ({"blender": 90, "lid": 10}, "blender"),
        ({"prices": 90, "lid": 10}, ""),
        ({"hotel": 9, "staff": 1}, ""),
    ],
)
def test_the_subject_is_the_commonest_aspect_if_it_is_a_whole(nouns, subject):
    counts = {Finding(noun, "good", "positive"): count for noun, count in nouns.items()}
    assert find_subject(counts) == subject


def test_a_part_of_the_subject_is_not_the_subject():
    nouns = ("Banking apps", "price of the app", "app store")
    assert [Finding(one, "", "").is_about("app") for one in nouns] == [True, False, False]


def test_a_shared_negation_does_not_join_two_themes():
    said = {Finding("", f"no not {word}", "negative"): 9 for word in ("clumping", "wobbles")}
    topics = topics_of(file_findings(said, embed))
    assert len(set(topics.values()) - {""}) == 2


def test_only_what_is_needed_is_embedded():
    asked = []

    def recording(texts):
        asked.extend(texts)
        return embed(texts)

    stressed = {Finding("", f"{word} snapped", "negative"): 1 for word in ("just", "totally")}
    file_findings(SAID | stressed, recording)
    assert "fell apart" in asked and not {"just snapped", "long hold times"} & set(asked)


def test_the_catalogue_gives_no_name_or_cue_to_two_entries():
    cues = Counter(cue for entry in read_catalogue() for cue in set(entry.cues))
    assert [cue for cue, count in cues.items() if count > 1] == []


def test_the_floor_decides_what_a_given_topic_takes():
    filing = file_findings(SAID, embed, {"shipping": []}, themes=False, topic_floor=-1)
    assert set(topics_of(filing).values()) == {"shipping"}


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
    assert topics_of(both)["late"] == "shipping" and "price and value" in both.themes


def test_opinions_that_mean_the_same_share_a_reason_on_their_own_side():
    reasons = {one.words: filed.reason for one, filed in file_findings(SAID, embed).filed.items()}
    assert reasons["fell apart"] == reasons["snapped"] == "breaks quickly"
    assert (reasons["too dear"], reasons["cheap"]) == ("price: too dear", "price: cheap")


def test_a_reason_keeps_an_aspect_that_is_only_letters_of_its_opinion():
    assert Finding("app", "crappy", "negative").label == "app: crappy"
    assert Finding("app", "love it so much", "positive").label == "app: love it so much"
    assert Finding("raises", "No", "negative").label == "no raises"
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
