import pytest
import tensorflow as tf
from hypothesis import given
from hypothesis import strategies as st

from absa_tf.encoders.pretrained import load_pretrained
from absa_tf.text import Featurizer
from absa_tf.text.spacing import respaced
from tests.awkward import reviews

BLIND = Featurizer(respace=True)
SPELLINGS = [
    (
        "It's good, but I don't care.",
        "It 's good , but I do n't care .",
        "It’s good,but I don 't care.",
    ),
    (
        "A well-made (cheap) lid!!",
        "A well - made ( cheap ) lid ! !",
        "A well -made (cheap ) lid! !",
    ),
    ('The "new" 12" pan CAN\'T', "The `` new '' 12 '' pan CA N'T", "The “new” 12” pan CAN’T"),
    ("$1,200.50 or 5% at 10:30, e.g. :)", "$ 1 , 200 . 50 or 5 % at 10 : 30 , e . g . : )"),
    ("O'Brian's 'best' kids' book...", "O ' Brian 's 'best ' kids ' book . . ."),
    ("电池很好，但iPad太贵。", "电池 很 好 ， 但 iPad 太 贵 。"),
]


@pytest.mark.parametrize("spellings", SPELLINGS)
def test_every_spelling_is_read_as_the_usual_one(spellings):
    texts, _ = respaced(BLIND.split(tf.constant(spellings)))
    assert {text.decode() for text in texts.numpy()} == {spellings[0]}


@pytest.mark.parametrize("family", ["bert", "roberta", "xlmr"])
def test_every_spelling_gets_the_pieces_of_the_usual_one(family, tiny_encoder):
    tokenizer = load_pretrained(str(tiny_encoder(family))).tokenizer
    for spellings in SPELLINGS:
        usual = Featurizer(tokenizer=tokenizer).whole_texts(tf.constant(spellings[:1]))
        found = Featurizer(tokenizer=tokenizer, respace=True).whole_texts(tf.constant(spellings))
        for name, rows in found.items():
            assert rows.numpy().tolist() == usual[name].numpy().tolist() * len(spellings)


@given(st.lists(reviews | st.text("do n't`’\"-.<b>&;", max_size=20), max_size=4))
def test_offsets_count_the_text_as_given_and_a_passage_has_the_same_words(texts):
    words = BLIND.split(tf.constant(texts, tf.string))
    places = zip(*(each.numpy() for each in (words.row, *words.offsets())), strict=True)
    alone = BLIND.split(tf.constant([texts[row][a:b] for row, a, b in places], tf.string))
    assert alone.text.numpy().tolist() == words.text.numpy().tolist()
    usual, moved = respaced(words)
    joined = b"".join(usual.numpy())
    spans = zip(moved.byte_start.numpy(), moved.byte_end.numpy(), strict=True)
    assert [joined[a:b] for a, b in spans] == words.text.numpy().tolist()


def test_sentences_end_in_the_same_places_however_they_are_spaced():
    for text in ("Mr. Li paid 3.5.Good\nlid\nBad", "Mr . Li paid 3 . 5 . Good\nlid\nBad"):
        texts = tf.constant([text])
        assert BLIND.windows(texts, BLIND.split(texts), True).cores().numpy().tolist() == [0, 8, 10]
