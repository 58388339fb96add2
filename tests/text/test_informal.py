import html

import pytest
import tensorflow as tf
from hypothesis import given
from hypothesis import strategies as st

from absa_tf.data.words.pattern import find_words
from absa_tf.encoders.pretrained import load_pretrained
from absa_tf.text import Featurizer
from absa_tf.text.informal import spelled, split_informal
from absa_tf.text.spacing import respaced
from absa_tf.text.terms import find_terms
from tests.awkward import reviews

TYPED = [
    *("&eacute;", "&#233;", "&#x1F600;", "&amp;amp;", "&nbsp;", "&#0;", "&#9999999;", "<br/>"),
    *("@name", "#", "-", "http://a.b/c?d=1", "won't", "do n't", "'s", "👍🏽", "sooo", "\x1a", "a"),
]
typed = st.lists(reviews | st.sampled_from(TYPED), max_size=8).map("".join)


def words_of(text):
    words = split_informal(tf.constant([text]))
    return [text[start:end] for start, end in zip(*words.offsets(), strict=True)]


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("Room clean\nStaff rude<br/>Bed hard\r\n", "Room clean ¶ Staff rude ¶ Bed hard"),
        ("+ view\n- noise\n-well-made - sure", "+ view ¶ – noise ¶ – well-made – sure"),
        ("caf&eacute; caf&#233; caf&#xE9; &amp;amp; tea", "café café café & tea"),
        ("won’t won&#39;t won&#146;t wo n't won ' t", "won't won't won't won't won't"),
        (
            "Food 😍 service 👎🏽",
            "Food [smiling face with heart shaped eyes] service [thumbs down sign]",
        ),
        ("@Air see https://a.example/great-deals?x=1&amp;y=2.", "@ user see http."),
        ("at www.example.com/awesome-shoes, t.co/great @5pm", "at http, http @ 5pm"),
        ("#GreatService iPhone sooooo goooood", "#Great Service iPhone soo good"),
    ],
)
def test_what_the_encoder_is_shown(text, read):
    texts = tf.constant([text])
    assert respaced(spelled(texts, split_informal(texts)))[0].numpy()[0].decode() == read


def test_no_span_can_end_inside_a_contraction_an_entity_a_link_or_an_emoji():
    whole = ["won't", "it's", "caf&eacute;", "https://a.example/b-c", "@my_shop", "👩‍👩‍👧"]
    assert words_of(" ".join(whole)) == whole
    assert words_of("the hotel's check-in") == ["the", "hotel", "'s", "check", "-", "in"]


def test_a_term_is_found_through_an_entity_and_in_a_handle():
    words = split_informal(tf.constant(["@Acme your caf&eacute; is shut"]))
    terms = split_informal(tf.constant(["Café", "acme", "@acme"]))
    first, stop = find_terms(words, tf.zeros(3, tf.int32), terms)
    assert (first.numpy().tolist(), stop.numpy().tolist()) == ([2, 0, 0], [3, 1, 1])


@given(st.lists(typed, max_size=3))
def test_each_word_is_its_own_part_of_the_text_in_any_batch(texts):
    words = split_informal(tf.constant(texts, tf.string))
    places = list(zip(*(one.numpy() for one in (words.row, *words.offsets())), strict=True))
    assert [texts[row][a:b] for row, a, b in places] == [w for one in texts for w in words_of(one)]
    for (row, start, end), word in zip(places, words.text.numpy(), strict=True):
        source = texts[row][start:end]
        if source.isalpha() or source.startswith("&eacute;") and source.count("&") == 1:
            assert word.decode() == html.unescape(source)


@given(typed.filter(lambda text: "&" not in text and "\x1a" not in text))
def test_python_finds_the_same_words(text):
    assert [match[0] for match in find_words(text, informal=True)] == words_of(text)


@pytest.mark.parametrize("family", ["bert", "roberta", "xlmr"])
def test_a_question_comes_first_and_each_word_keeps_its_pieces(family, tiny_encoder):
    tokenizer = load_pretrained(str(tiny_encoder(family))).tokenizer
    read = Featurizer(tokenizer=tokenizer, respace=True, informal=True).whole_texts
    texts = tf.constant(["The soup wasn't 👍\nbad", "staff", "slow service"])
    plain, asked = read(texts), read(texts, tf.constant(["what_wasBad", "", "My iPad?"]))
    questions = read(tf.constant(["what was Bad", "My iPad?"]))

    def ids(features, row):
        return features["piece_ids"][row, : features["piece_count"][row]].numpy().tolist()

    def word_ids(features, row):
        ranges = zip(features["first_piece"][row], features["stop_piece"][row], strict=True)
        return [ids(features, row)[a:b] for a, b in ranges][: features["word_count"][row]]

    assert ids(asked, 0) == ids(questions, 0) + ids(plain, 0)[1:]
    assert ids(asked, 1) == ids(plain, 1)
    assert ids(asked, 2) == ids(questions, 1) + ids(plain, 2)[1:]
    for row in range(3):
        assert word_ids(asked, row) == word_ids(plain, row) and all(word_ids(asked, row))
