import json
from itertools import pairwise

import pytest

from absa_tf.data.terms import has_words
from readymade.labels import DATA, read_labels


@pytest.mark.parametrize("kind", ["written", "real"])
def test_every_span_is_words_of_its_text_and_overlaps_no_other(kind, request):
    if kind == "real":
        request.getfixturevalue("real_data")
    examples = [one for path in DATA.glob(f"{kind}/*.jsonl") for one in read_labels(path)]
    assert len(examples) > {"written": 6000, "real": 1000}[kind]
    for example in examples:
        spans = sorted({(one.start, one.end) for one in (*example.aspects, *example.opinions)})
        assert all(one[1] <= other[0] for one, other in pairwise(spans)), example
        for start, end in spans:
            words = example.text[start:end]
            assert has_words(words) and words == words.strip() and end <= len(example.text), example
        assert {one.polarity for one in example.opinions} <= {"positive", "negative", "neutral"}


def test_labels_of_public_reviews_hold_none_of_their_text():
    files = [*DATA.glob("real/*.jsonl"), *DATA.glob("blind/real-*.jsonl")]
    rows = [json.loads(line) for path in files for line in path.read_text().splitlines()[1:]]
    assert {key for row in rows for key in row} == {"row", "opinions", "mentions"}
