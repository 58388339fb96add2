import numpy as np
import pytest
import regex

from absa_tf import InputError
from absa_tf.config import DataConfig, load_config
from absa_tf.data.corpora.corpus import load_examples
from absa_tf.data.words.pattern import WORD
from absa_tf.records import Aspect, Example
from absa_tf.tasks.passage import Mark, Passage
from absa_tf.tasks.tagging import BEGIN, INSIDE, OUTSIDE, tag_ids
from absa_tf.training.augmentation import add_clauses
from absa_tf.training.batches import bucket
from absa_tf.training.passages import example_passages

EXTRACTING, PLAIN = load_config("encoder-small").model, load_config("base-asc").model
LABELS = ["negative", "neutral", "positive"]


@pytest.fixture(scope="module")
def sample():
    return example_passages(load_examples(DataConfig()).train, LABELS, EXTRACTING)


def test_conflicts_and_sentences_without_aspects_teach_only_extraction():
    aspects = (Aspect("red wine", 8, 16, "positive"), Aspect("soup", 28, 32, "conflict"))
    examples = [Example("😀 Great red wine. We sat. A soup", aspects)]
    first = Passage("😀 Great red wine.", 5, (Mark(2, 4, 2, term="red wine"),))
    assert example_passages(examples, LABELS, PLAIN) == [first]
    others = [Passage("We sat.", 3), Passage("A soup", 2, (Mark(1, 2, term="soup"),))]
    assert example_passages(examples, LABELS, EXTRACTING) == [first, *others]


def test_an_aspect_with_no_word_is_refused():
    with pytest.raises(InputError, match="1 to 96 words"):
        example_passages(
            [Example("a \u200b b", (Aspect("\u200b", 2, 3, "neutral"),))], LABELS, PLAIN
        )


def test_joined_sentences_keep_every_aspect_on_its_words(sample):
    def aspects(passages):
        found = []
        for passage in passages:
            words = regex.findall(WORD, passage.text.lower())
            assert len(words) == passage.words
            found += [(words[one.first : one.stop], one.label) for one in passage.scored]
        return sorted(found)

    joined = add_clauses(sample, 0.5, np.random.default_rng(0))
    assert aspects(joined) == aspects(sample)


def test_every_polarity_is_as_likely_to_get_a_contrast_about_another_aspect():
    def passage(term, opinion, label):
        return Passage(f"{term} {opinion}", 2, (Mark(0, 1, label),))

    terms = ["soup", "tea", "jam", "ham", "pie"]
    lopsided = [passage(term, "good", 1) for term in terms * 1900]
    lopsided += [passage(term, "bad", 0) for term in terms * 100]
    joined = add_clauses(lopsided, 0.5, np.random.default_rng(0))
    for label, opinion in enumerate(["bad", "good"]):
        texts = [one.text for one in joined if one.scored[0].label == label]
        assert np.mean(["," not in text for text in texts]) == pytest.approx(0.5, abs=0.06)
        assert all(text.count(opinion) == 1 for text in texts)
    assert all(one.text.count(term) < 2 for one in joined for term in terms)


def test_buckets_hold_every_passage_once_with_little_padding(sample):
    batches = bucket(sample, 16, np.random.default_rng(0))
    assert sorted(passage for batch in batches for passage in batch) == sorted(sample)
    padded = sum(len(batch) * max(passage.words for passage in batch) for batch in batches)
    assert padded < 1.15 * sum(passage.words for passage in sample)


def test_an_aspect_inside_another_teaches_its_polarity_and_no_tag():
    aspects = (Aspect("red wine list", 2, 15, "positive"), Aspect("wine", 6, 10, "negative"))
    (passage,) = example_passages([Example("A red wine list", aspects)], LABELS, EXTRACTING)
    assert [mark[:3] for mark in passage.scored] == [(1, 4, 2), (2, 3, 0)]
    assert tag_ids(passage.aspects, 4) == [OUTSIDE, BEGIN, INSIDE, INSIDE]


def test_an_aspect_where_passages_overlap_is_tagged_in_both_and_judged_in_one():
    text = "very " * 60 + "soup" + " very" * 60
    example = Example(text, (Aspect("soup", 300, 304, "positive"),))
    passages = example_passages([example], LABELS, EXTRACTING)
    assert [(len(one.aspects), len(one.scored)) for one in passages] == [(1, 1), (1, 0)]
