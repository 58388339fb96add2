import pytest
import regex
import tensorflow as tf
from hypothesis import given
from hypothesis import strategies as st

from absa_tf.data.words.pattern import WORD
from absa_tf.encoders.pretrained import load_pretrained
from absa_tf.text import (
    MAX_PASSAGE_WORDS,
    Featurizer,
    Vocabulary,
    split_words,
    vocabulary_words,
)
from tests.awkward import reviews


def passages(texts, split_sentences=True):
    tensor = tf.constant(texts)
    words = split_words(tensor)
    windows = Featurizer().windows(tensor, words, split_sentences)
    cores = windows.cores()
    text = [word.decode() for word in words.text.numpy()]
    return [" ".join(text[a:b]) for a, b in zip(*windows.around(cores, cores + 1), strict=True)]


@given(st.lists(reviews, max_size=4))
def test_offsets_count_code_points_and_agree_with_the_readers_pattern(texts):
    words = split_words(tf.constant(texts, tf.string))
    columns = [each.numpy().tolist() for each in (words.row, *words.offsets(), words.text)]
    expected = [
        (row, *match.span(), match[0].encode())
        for row, text in enumerate(texts)
        for match in regex.finditer(WORD, text)
    ]
    assert list(zip(*columns, strict=True)) == expected


def test_what_a_word_is():
    assert passages(["Cafe\u0301's 2nd wi-fi😀电池"]) == ["Cafe\u0301 ' s 2nd wi - fi 😀 电 池"]
    assert vocabulary_words(["ser\u00advice\u00ad"]) == ["service"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Good. Bad!! Why?", ["Good .", "Bad ! !", "Why ?"]),
        ("good . bad .", ["good .", "bad ."]),
        ("A 3.5 oz. steak... fine", ["A 3 . 5 oz . steak . . . fine"]),
        ('He said "Go." Then left', ['He said " Go . "', "Then left"]),
        ("The (awful!) soup", ["The ( awful ! ) soup"]),
        ("Pros\r\n- price and\nsize\n\nBad", ["Pros", "- price and size", "Bad"]),
        ("At P.F. Chang's. No", ["At P . F . Chang ' s .", "No"]),
        ("Soup etc. was bad etc. No", ["Soup etc . was bad etc .", "No"]),
        ("Soup that\nI had", ["Soup that I had"]),
        (
            "The soup? Awful. Why? We do not know.",
            ["The soup ? Awful .", "Why ?", "We do not know ."],
        ),
        ("好。差！", ["好 。", "差 ！"]),
    ],
)
def test_sentences(text, expected):
    assert passages([text]) == expected


def test_texts_never_share_a_passage():
    assert passages(["No stop", "", "here. Or"], split_sentences=False) == ["No stop", "here . Or"]
    assert passages(["No stop", " ", "here"]) == ["No stop", "here"]


@given(st.integers(1, 400))
def test_every_word_of_a_run_on_sentence_is_read_with_context(count):
    text = tf.constant(["word " * count])
    windows = Featurizer().windows(text, split_words(text), True)
    for index, (begin, end) in enumerate(
        zip(windows.begin.numpy(), windows.end.numpy(), strict=True)
    ):
        assert begin <= max(index - 16, 0)
        assert min(index + 17, count) <= end <= min(begin + MAX_PASSAGE_WORDS, count)


def test_a_text_that_is_not_split_is_read_whole_up_to_512_words():
    text = " ".join(["Good soup ."] * 170 + ["The end"])
    assert passages([text, "Next"], split_sentences=False) == [text, "Next"]


@pytest.mark.parametrize("family", ["bert", "roberta"])
def test_a_text_that_is_not_split_is_read_whole_if_its_encoder_has_room(tiny_encoder, family):
    encoder = load_pretrained(str(tiny_encoder(family)))
    featurizer, texts = Featurizer(tokenizer=encoder.tokenizer), ["the " * 126, "the zqzq. " * 90]
    texts = tf.constant(texts)
    words = featurizer.split(texts)
    begin, end, _ = featurizer.windows(texts, words, False)
    assert set(zip(begin.numpy()[:126], end.numpy()[:126], strict=True)) == {(0, 126)}
    sizes = featurizer.sizes(featurizer.look_up(texts, words), begin, end)
    assert max(sizes) <= encoder.sizes["positions"]
    assert all(begin[126:] >= 126) and all((begin <= range(396)) & (end > range(396)))


def test_the_vocabulary_folds_case_and_knows_negation():
    assert vocabulary_words(["Don’t GO", "go"]) == ["go", "don", "'", "n't"]
    ids = Vocabulary(["go", "n't", "t"]).ids(split_words(tf.constant(["GO isn't '", "t bone"])))
    assert ids.numpy().tolist() == [1, 0, 0, 2, 0, 3, 0]
