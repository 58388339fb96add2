import pytest
from hypothesis import given
from hypothesis import strategies as st

from absa_tf.data import find_term


@pytest.mark.parametrize(
    ("text", "term", "span"),
    [
        ("Overpriced? The PRICE, the price.", "price", (16, 21)),
        ("Overpriced", "price", None),
        ("😀 wine \n list", "Wine list", (2, 13)),
        ("the chef\u2019s menu", "chef's menu", (4, 15)),
        ("Straße cafe\u0301", "STRASSE café", (0, 12)),
        ("ｗｉｆｉ", "wifi", (0, 4)),
        ("这个电池很好", "电池", (2, 4)),
        ("wine", "wine list", None),
        ("wine", " ", None),
    ],
)
def test_find_term(text, term, span):
    assert find_term(text, term) == span


@given(st.text(max_size=20), st.text(st.characters(categories=["L"]), min_size=1, max_size=5))
def test_a_word_in_the_text_is_found(before, word):
    start, _ = find_term(f"{before} {word} .", word)
    assert start <= len(before) + 1
