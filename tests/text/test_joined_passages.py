import numpy as np
import pytest
import tensorflow as tf
from hypothesis import given
from hypothesis import strategies as st

from absa_tf.text import Featurizer


def joined(texts):
    """Each passage as its first word, its core's first word, and its end."""
    featurizer, tensor = Featurizer(), tf.constant(texts, tf.string)
    windows = featurizer.windows(tensor, featurizer.split(tensor), True, True)
    cores = windows.cores().numpy()
    return [(int(windows.begin[core]), core, int(windows.end[core])) for core in cores]


def sentences(*lengths):
    return "".join("Word " * (length - 1) + "! " for length in lengths)


def test_a_short_text_is_one_passage():
    assert joined([sentences(64, 64), "", "It leaks. Bad."]) == [(0, 0, 128), (128, 128, 133)]


@pytest.mark.parametrize("text", [sentences(*[25] * 10), ("好" * 24 + "。") * 10])
def test_a_long_text_is_cut_at_the_nearest_ends_of_sentences(text):
    assert joined([text]) == [(0, 0, 75), (59, 75, 175), (159, 175, 250)]


def test_a_cut_inside_a_sentence_has_context_on_both_sides():
    assert joined([sentences(160)]) == [(0, 0, 96), (64, 80, 160)]


@given(st.lists(st.lists(st.integers(2, 150), max_size=8), max_size=3))
def test_every_word_is_in_one_core_of_a_bounded_passage_of_its_own_text(texts):
    passages = joined([sentences(*lengths) for lengths in texts])
    bounds = np.cumsum([0, *map(sum, texts)])
    stops = [*(core for _, core, _ in passages), bounds[-1]]
    assert stops[0] == 0
    for (begin, core, end), stop in zip(passages, stops[1:], strict=True):
        row = np.searchsorted(bounds, core, "right")
        assert bounds[row - 1] <= begin <= core < stop <= end <= bounds[row]
        assert end - begin <= 176
