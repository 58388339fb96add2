"""Research sets and annotation tools whose labels must all arrive, and nothing else with them."""

import json
from pathlib import Path

import pytest

from absa_tf.data import ReadOptions, read_documents, read_examples
from absa_tf.data.labelled.inventory import take_inventory
from absa_tf.errors import InputError

INPUTS = Path(__file__).parents[2] / "fixtures/inputs"
BED = "Soft bed, noisy lift."


def judgements(path):
    def words(example, span):
        return None if span is None or span.start is None else example.text[span.start : span.end]

    return [
        [
            (words(example, about), words(example, one), one.polarity, one.topic)
            for one in example.opinions
            for about in [None if one.aspect is None else example.aspects[one.aspect]]
        ]
        for example in read_examples(path)
    ]


def aspects(path, **options):
    examples = read_examples(path, ReadOptions(**options))
    return [(one.term, one.polarity) for example in examples for one in example.aspects]


@pytest.fixture
def lines(write):
    return lambda *rows: write("a.jsonl", "\n".join(map(json.dumps, rows)))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        (
            "category-triplets.txt",
            [
                [("bed", None, "positive", "rooms comfort")],
                [],
                [(None, None, "negative", "hotel prices")],
            ],
        ),
        (
            "quadruplet-lists.jsonl",
            [
                [("soup", "bland", "negative", "FOOD#QUALITY")],
                [("patio", "charming", "positive", "AMBIENCE#GENERAL")],
            ],
        ),
        (
            "listed-opinions.jsonl",
            [
                [("tea", "weak", "negative", "DRINKS#QUALITY")],
                [("bread", "Warm", "positive", "FOOD#QUALITY")],
            ],
        ),
    ],
)
def test_opinions_and_categories_are_kept(name, expected):
    assert judgements(INPUTS / name) == expected
    has_words = name != "category-triplets.txt"
    assert {one.marks_opinions for one in read_examples(INPUTS / name)} == {has_words}


def test_a_triplet_of_words_may_hold_an_opinion(write):
    path = write("a.txt", f"{BED}####[['bed', 'Soft', 'POS'], ['lift', 'noisy', 'NEG']]")
    assert judgements(path) == [
        [("bed", "Soft", "positive", None), ("lift", "noisy", "negative", None)]
    ]


def test_valence_is_a_polarity_and_null_is_no_words(lines):
    triplets = [
        {"Aspect": "bed", "Opinion": "Soft", "VA": "7.25#6.00"},
        {"Aspect": "NULL", "Opinion": "noisy", "VA": "3.10#6.50"},
    ]
    assert judgements(lines({"Text": BED, "Triplet": triplets})) == [
        [("bed", "Soft", "positive", None), (None, "noisy", "negative", None)]
    ]


def test_doccanos_older_exports(lines):
    marked = {"id": 1, "data": BED, "label": [[5, 8, "positive"]], "Comments": []}
    assert aspects(lines(marked)) == [("bed", "positive")]
    numbered = lines(
        {"text": BED, "annotations": [{"label": 7, "start_offset": 5, "end_offset": 8}]}
    )
    with pytest.raises(InputError, match="--label-map"):
        aspects(numbered)
    assert aspects(numbered, label_map={"7": "positive"}) == [("bed", "positive")]
    classed = lines({"text": BED, "annotations": [{"label": 7, "user": 1}]})
    assert read_documents(classed, ReadOptions(label_map={"7": "pos"}))[0].label == "positive"


def test_what_prodigy_ignored_or_rejected_is_not_trained_on(lines):
    bed, lift = {"start": 5, "end": 8, "label": "POS"}, {"start": 16, "end": 20, "label": "POS"}
    kept = {"text": BED, "spans": [bed, lift | {"answer": "reject"}], "answer": "accept"}
    path = lines(kept, {"text": "Bad jam", "answer": "ignore"})
    assert [one.text for one in read_examples(path)] == [BED]
    assert aspects(path) == [("bed", "positive")]
    answers = ("accept", "reject", "ignore")
    path = lines(*({"text": one, "accept": ["positive"], "answer": one} for one in answers))
    assert [one.text for one in read_documents(path)] == ["accept"]


def test_label_studios_line_breaks_and_notes(write):
    span = {"start": 5, "end": 13}
    values = [{"text": "bed\\nside", "labels": ["Positive"]}, {"text": ["check this"]}]
    result = [{"id": "a", "value": span | one} for one in values]
    task = {"data": {"text": "Soft bed\nside"}, "annotations": [{"result": result}]}
    assert aspects(write("a.json", json.dumps([task]))) == [("bed\nside", "positive")]


def test_questions_and_requests_are_read_and_shown_by_check(write, lines):
    rows = ["Cons,Parking,Parking,Parking,neg,yes", "Pros,Parking,Parking,Parking,pos,"]
    path = write("a.csv", "\n".join(["question,text,aspect,opinion,polarity,request", *rows]))
    examples = read_examples(path)
    assert [(one.question, one.opinions[0].request) for one in examples] == [
        ("Cons", True),
        ("Pros", None),
    ]
    assert read_examples(lines(*take_inventory(path, ReadOptions()).records)) == examples
    with pytest.raises(InputError, match="line 2: request is 'maybe'"):
        read_examples(write("b.csv", path.read_text().replace("yes", "maybe")))
