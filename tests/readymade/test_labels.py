import json

import pytest

from absa_tf.data.words.terms import has_words
from absa_tf.scoring.opinions import touch
from readymade.labels import DATA, read_labels


@pytest.mark.parametrize("kind", ["written", "real", "measure", "typed"])
def test_every_span_is_words_of_its_text_and_no_opinion_overlaps_its_aspect(kind, request):
    if kind in ("real", "measure"):
        request.getfixturevalue("real_data")
    examples = [one for path in DATA.glob(f"{kind}/*.jsonl") for one in read_labels(path)]
    assert len(examples) > {"written": 6000, "real": 1000, "measure": 1800, "typed": 200}[kind]
    for example in examples:
        for start, end in {(one.start, one.end) for one in (*example.aspects, *example.opinions)}:
            words = example.text[start:end]
            assert has_words(words) and words == words.strip() and end <= len(example.text), example
        for one in (one for one in example.opinions if one.aspect is not None):
            own, aspect = (one.start, one.end), example.aspects[one.aspect]
            is_bare_item = own == (aspect.start, aspect.end)
            assert is_bare_item or not touch(own, (aspect.start, aspect.end)), example
        assert {one.polarity for one in example.opinions} <= {"positive", "negative", "neutral"}


def test_labels_of_public_reviews_hold_none_of_their_text():
    files = [*DATA.glob("real/*.jsonl"), *DATA.glob("blind/real-*.jsonl")]
    files += [one for one in DATA.glob("measure/*.jsonl") if not one.name.startswith("written-")]
    rows = [json.loads(line) for path in files for line in path.read_text().splitlines()[1:]]
    assert {key for row in rows for key in row} == {"row", "opinions", "mentions"}
