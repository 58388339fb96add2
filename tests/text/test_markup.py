import pytest
import tensorflow as tf
from hypothesis import given
from hypothesis import strategies as st

from absa_tf.data.words.pattern import find_words
from absa_tf.data.words.terms import find_term, has_words
from absa_tf.encoders.checkpoint import Checkpoint
from absa_tf.encoders.pretrained import read_tokenizer
from absa_tf.text import Featurizer, split_words

KETTLE = "Great kettle.<br /><br />The lid is flimsy &amp; the cord is short."
PARTS = ["<", ">", "/", " ", "\n", "&", ";", "#", "39", "amp", "lt", "gt", "br", "B", "a", "="]
PARTS += ["<br>", "</p>", "&amp;", "&lt;", "&gt;", "<a href=", "<!--", "-->", "é", "好", "\x00"]


def words_of(text):
    """Cut out of the text as given, by the words' offsets."""
    starts, ends = split_words(tf.constant([text])).offsets()
    return " ".join(text[a:b] for a, b in zip(starts.numpy(), ends.numpy(), strict=True))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (KETTLE, "Great kettle . The lid is flimsy the cord is short ."),
        ('<A title="café 好" href="/x">Lid</A><!-- é --> &#34;ok&#x22;', "Lid ok"),
        ("Lid&lt;br&gt;cord &amp;quot;x&nbsp;y", "Lid cord x y"),
        ("I <3 it <sigh> R&D; 1 < 2 > 0", "I < 3 it < sigh > R & D ; 1 < 2 > 0"),
    ],
)
def test_tags_and_entities_hold_no_words(text, expected):
    assert words_of(text) == expected


def test_a_term_is_not_found_in_markup():
    assert find_term(KETTLE, "br") is None
    assert find_term(KETTLE, "cord") == (53, 57)
    assert not has_words("<br/> &nbsp;")


@given(st.lists(st.lists(st.sampled_from(PARTS), max_size=12).map("".join), max_size=3))
def test_the_graph_and_the_readers_skip_the_same_markup(texts):
    words = split_words(tf.constant(texts, tf.string))
    columns = [each.numpy().tolist() for each in (words.row, *words.offsets())]
    expected = [(row, *word.span()) for row, text in enumerate(texts) for word in find_words(text)]
    assert list(zip(*columns, strict=True)) == expected


@pytest.mark.parametrize("respace", [False, True])
def test_a_blocks_tag_ends_a_sentence_and_an_inline_one_does_not(respace):
    featurizer, texts = Featurizer(respace=respace), tf.constant(["Good <b>lid</b><br>bad cord"])
    windows = featurizer.windows(texts, featurizer.split(texts), True)
    assert windows.cores().numpy().tolist() == [0, 2]


@pytest.mark.parametrize("family", ["bert", "roberta", "xlmr"])
def test_an_encoder_reads_no_markup(tiny_encoder, family):
    featurizer = Featurizer(tokenizer=read_tokenizer(Checkpoint(str(tiny_encoder(family)))))
    texts = tf.constant(["<p>The <b>food</b><br />was&nbsp;great</p>", "The food was great"])
    marked, plain = featurizer.whole_texts(texts)["piece_ids"].numpy().tolist()
    assert marked == plain
