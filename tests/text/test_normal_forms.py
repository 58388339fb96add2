"""The graph's tables must agree with the ICU ops that released runs were trained with."""

import unicodedata

import numpy as np
import tensorflow as tf
import tensorflow_text as tf_text
from hypothesis import given
from hypothesis import strategies as st

from absa_tf.data.words import terms
from absa_tf.text import Vocabulary, split_words, vocabulary_words
from absa_tf.text.normal_forms import decompose, fold

TRICKY = "aAeé\u0301\u0316\u0323\u0327\u0345ᾳİıẞßςΣﬁﷺ한\u1112\u1161\u11abｶﾞ\u00ad\u200d\u0f73Å😀"


def assert_agrees_with_icu(words):
    np.testing.assert_array_equal(decompose(words), tf_text.normalize_utf8(words, "NFD"))
    composed = tf_text.normalize_utf8(fold(words), "NFC")
    np.testing.assert_array_equal(composed, tf_text.case_fold_utf8(words))


def test_every_character_of_the_first_two_planes_agrees_with_icu():
    codes = np.setdiff1d(np.arange(0x20000), [*range(0xD800, 0xE000), ord("’")])
    assert_agrees_with_icu(tf.strings.unicode_encode(codes[:, None].astype(np.int32), "UTF-8"))


@given(st.lists(st.text(TRICKY, max_size=6), max_size=20))
def test_marks_are_ordered_within_each_word_as_icu_orders_them(words):
    assert_agrees_with_icu(tf.constant(words, tf.string))


def test_a_stored_vocabulary_is_composed_and_matches_any_spelling():
    stored = ["café", "한국", "strasse"]
    text = f"CAFÉ {unicodedata.normalize('NFD', '한국')} Straße"
    assert vocabulary_words([text]) == stored
    ids = Vocabulary(stored).ids(split_words(tf.constant([text + " cafe\u0301 cafe"])))
    assert ids.numpy().tolist() == [1, 2, 3, 1, 0]


def test_the_readers_sort_only_a_bounded_run_of_marks():
    assert terms.fold("x" + "\u0301\u0316" * 999 + "Y") == "x" + "\u0316" * 50 + "\u0301" * 50 + "y"
