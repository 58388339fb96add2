import logging
from collections import Counter

import pytest

from absa_tf.data import ReadOptions, order_labels, read_documents
from absa_tf.errors import InputError
from absa_tf.records import Document

FIVE = ["very negative", "negative", "neutral", "positive", "very positive"]


def test_labels_run_from_negative_to_positive():
    assert order_labels(sorted(FIVE) * 2) == FIVE
    assert order_labels(["sad", "positive", "glad", "negative"]) == [*FIVE[1::2], "glad", "sad"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (["Very_Negative", "NEG", " neutral", "Pos", "very-positive"], FIVE),
        (["-2", "\u22121", "0.0", "+1", "2"], FIVE),
        (["Negativo", "neutral", "Positivo"], ["negativo", "neutral", "positivo"]),
    ],
)
def test_labels_come_from_the_data(write, typed, meant):
    path = write("a.csv", "text,label\n" + "".join(f"Tea,{label}\n" for label in typed))
    assert [document.label for document in read_documents(path)] == meant


def test_an_odd_label_is_a_problem_until_it_is_mapped(write):
    path = write("a.csv", "text,label\na,pos\nb,neg\nc,Mixed\n")
    with pytest.raises(InputError, match="line 4: unknown label 'Mixed'"):
        read_documents(path)
    assert read_documents(path, ReadOptions(label_map={"mixed": "mixed"}))[2].label == "mixed"


def test_three_stars_are_left_out_and_counted(write, caplog):
    path = write("a.csv", "review;Stars\na;1\nb;2,5\nc;3.0\nd;4 stars\ne;5/5\n")
    with caplog.at_level(logging.INFO, "absa_tf"):
        documents = read_documents(path)
    assert [d.label for d in documents] == ["negative", "negative", "positive", "positive"]
    assert "ratings of 3, left out" in caplog.text and caplog.text.endswith(": 1\n")
    kept = read_documents(path, ReadOptions(label_map={"3": "neutral"}))
    assert kept[2] == Document("c", "neutral")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("text,rating\na,4\nb,10\n", "line 3: the rating '10'"),
        ("text,label\na,pos\nb,\n", "line 3: the label is empty"),
        ("text,label\na,0\nb,1\n", "0=negative,1=positive"),
        ("text,label,label\na,pos,neg\n", "each be the label"),
        ("text,id\na,1\n", "--label-column"),
        ("text,aspect,label\ntea,tea,pos\n", "labels aspects"),
    ],
)
def test_bad_documents(write, content, message):
    with pytest.raises(InputError, match=message):
        read_documents(write("a.csv", content))


def test_real_documents(real_data):
    path = real_data / "documents/electronics_reviews.csv.gz"
    if not path.exists():
        pytest.skip("not one of the named data sets, and not in ABSA_TF_DATA")
    assert Counter(d.label for d in read_documents(path)) == {"positive": 7922, "negative": 7276}
