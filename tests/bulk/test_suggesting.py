"""Each case has a pool in which one property alone sets a review apart."""

import re

from absa_tf.bulk.suggesting import most_worth_labelling


def answered(text, confidence=1.0, opinion=r"good|bad", **more):
    opinions = [
        {"start": one.start(), "end": one.end(), "aspect": None, "confidence": confidence} | more
        for one in re.finditer(opinion, text)
    ]
    return {"text": text, "aspects": [], "opinions": opinions, "error": None}


def picked(records, count=1):
    return [one["text"] for one in most_worth_labelling(records, count)]


def test_doubt_about_a_polarity_or_a_topic_comes_first():
    sure = [answered("good tea one"), answered("good tea two")]
    assert picked([*sure, answered("good tea three", 0.6)]) == ["good tea three"]
    assert picked([*sure, answered("good tea four", topic_confidence=0.6)]) == ["good tea four"]


def test_an_aspect_that_no_opinion_judges_is_in_doubt():
    tea = {"aspects": [{"start": 5, "end": 8, "confidence": 1.0}]}
    linked = [answered(f"good tea {word}", aspect=0) | tea for word in ("one", "two")]
    assert picked([*linked, answered("good tea three") | tea]) == ["good tea three"]


def test_a_word_that_is_marked_in_other_reviews_is_a_likely_miss():
    marked = [answered(f"bad tea {word}") for word in ("one", "two", "three")]
    assert picked([*marked, answered("bad tea four", opinion="none")]) == ["bad tea four"]


def test_an_outlier_comes_last_however_unsure():
    usual = [answered(f"good tea {word}") for word in ("one", "two")]
    assert picked([answered("zq xv wk", 0.3, r"\w+"), *usual], 3)[-1] == "zq xv wk"


def test_a_second_pick_is_of_another_kind():
    tea = [answered(f"bad cold tea {word}", 0.5) for word in ("one", "two", "three")]
    beds = [answered(f"good soft bed {word}", 0.6) for word in ("four", "five", "six")]
    assert [text.split()[2] for text in picked(tea + beds, 2)] == ["tea", "bed"]


def test_a_fuller_review_wins_but_an_endless_one_does_not():
    short = ["good tea", "bad bed", "good view", "bad wifi", "good pool"]
    full = "good tea bad bed"
    assert picked(list(map(answered, [*short, full, " ".join(short * 9)]))) == [full]


def test_a_text_is_picked_once_for_each_question_and_a_failed_one_never():
    cons = answered("tea") | {"question": "Cons"}
    failed = answered("bad") | {"error": "too long"}
    chosen = most_worth_labelling([answered("tea"), answered("TEA"), cons, failed], 9)
    assert [(one["text"].lower(), one.get("question")) for one in chosen] == [
        ("tea", None),
        ("tea", "Cons"),
    ]
    assert picked([failed]) == []
