import numpy as np
import pytest

from absa_tf.config import ModelConfig
from absa_tf.records import Aspect, Example, Opinion, SoftTargets
from absa_tf.tasks.passage import Link, Mark, Passage
from absa_tf.text import Featurizer
from absa_tf.training.augmentation import add_clauses
from absa_tf.training.noise import Edit, add_noise, edited
from absa_tf.training.passages import example_passages

TEXT = "The soup wasn't warm. Lovely garden, though."
SOFT = SoftTargets(np.array([[22, 28, 29, 35], [20, 21, 0, 0]]), np.array([[0.9], [0.1]]))
EXAMPLE = Example(
    TEXT,
    (Aspect("soup", 4, 8, "negative"), Aspect("garden", 29, 35, "positive")),
    (Opinion(9, 20, 0, "negative"), Opinion(22, 28, 1, "positive")),
    marks_opinions=True,
    soft={"pairs": SOFT},
)


def test_labels_move_with_their_words_and_added_text_stays_outside():
    edits = [Edit(0, 0, "@a "), Edit(4, 8, "sooup"), Edit(20, 22, "\n"), Edit(35, 35, " x")]
    noisy = edited(EXAMPLE, edits)
    assert noisy.text == "@a The sooup wasn't warm\nLovely garden x, though."
    assert [one.term for one in noisy.aspects] == ["sooup", "garden"]
    assert [noisy.text[one.start : one.end] for one in noisy.opinions] == ["wasn't warm", "Lovely"]
    start, end, other_start, other_end = noisy.soft["pairs"].spans[0]
    assert (noisy.text[start:end], noisy.text[other_start:other_end]) == ("Lovely", "garden")


def test_an_edit_across_the_edge_of_a_label_is_not_made():
    assert edited(EXAMPLE, [Edit(0, 6, "Thesop")]) is EXAMPLE


def test_noise_reaches_its_share_and_leaves_every_label_on_as_many_words():
    noisy = add_noise([EXAMPLE] * 400, 0.5, np.random.default_rng(0))
    assert np.mean([one.text != TEXT for one in noisy]) == pytest.approx(0.42, abs=0.08)
    config = ModelConfig(encoder="transformer", extract=True, opinions=True)
    featurizer = Featurizer(respace=True, informal=True)
    passages = example_passages(noisy, ["negative", "positive"], config, featurizer)
    assert len(passages) == 400
    for passage in passages:
        assert [link.stop - link.first for link in passage.opinions] == [2, 1]
        lovely = passage.opinions[1]
        assert passage.soft["pairs"].spans[0].tolist() == [*lovely[:2], *lovely.aspect]


def test_a_clause_keeps_partial_labels_partial():
    passages = [
        Passage("soup good", 2, (Mark(0, 1, 1),), lists_aspects=False),
        Passage("tea bad", 2, (Mark(0, 1, 0),)),
    ]
    joined = add_clauses(passages, 1, np.random.default_rng(0))
    assert [(one.words, one.lists_aspects) for one in joined] == [(5, False), (5, False)]


def test_a_clause_is_added_to_rows_with_opinions_and_brings_its_own():
    passages = [
        Passage(text, 2, (Mark(0, 1, label),), (Link(1, 2, (0, 1), label),))
        for label, text in enumerate(["tea bad", "soup good"])
    ]
    for joined in add_clauses(passages, 1, np.random.default_rng(0)):
        words = joined.text.replace(",", " ,").split()
        pairs = {(words[one.aspect[0]], words[one.first], one.label) for one in joined.opinions}
        assert pairs == {("tea", "bad", 0), ("soup", "good", 1)}
