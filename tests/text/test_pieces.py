import json

import pytest
import regex
import sentencepiece
import tensorflow as tf
from hypothesis import given
from hypothesis import strategies as st

from absa_tf.encoders.checkpoint import Checkpoint
from absa_tf.encoders.pretrained import read_tokenizer
from absa_tf.text import Featurizer, split_words
from tests.awkward import reviews
from tests.encoders import library

GPT2_CHUNK = r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+"


def pretrained_tokenizer(folder):
    return read_tokenizer(Checkpoint(str(folder)))


def ids_of(tokenizer):
    @tf.function(input_signature=[tf.TensorSpec([1], tf.string)], autograph=False)
    def run(texts):
        return tokenizer.pieces(texts, split_words(texts)).ids

    return lambda text: run([text]).numpy().tolist()


def test_byte_pairs_agree_with_the_tokenizers_library(tiny_encoder):
    folder = tiny_encoder("roberta")
    ours = ids_of(pretrained_tokenizer(folder))
    theirs = library.encoder(library.described(folder))

    @given(reviews | st.text("elo 's", max_size=30))
    def check(text):
        visible = [chunk for chunk in regex.findall(GPT2_CHUNK, " " + text) if not chunk.isspace()]
        assert ours(text) == [id_ for chunk in visible for id_ in theirs(chunk)]

    check()


def test_sentencepiece_agrees_with_its_library_and_survives_reseeding(tiny_encoder):
    folder = tiny_encoder("xlmr")
    ours = ids_of(pretrained_tokenizer(folder))
    theirs = sentencepiece.SentencePieceProcessor(str(folder / "sentencepiece.bpe.model"))
    tf.random.set_seed(1)

    @given(reviews)
    def check(text):
        assert ours(text) == [id_ + 1 if id_ else 3 for id_ in theirs.encode(text)]

    check()


@pytest.mark.parametrize("family", ["bert", "roberta", "xlmr"])
def test_a_texts_pieces_do_not_depend_on_its_neighbours(tiny_encoder, family):
    featurizer = Featurizer(tokenizer=pretrained_tokenizer(tiny_encoder(family)))
    whole = tf.function(featurizer.whole_texts, [tf.TensorSpec([None], tf.string)], autograph=False)

    @given(reviews, reviews)
    def check(before, text):
        alone, beside = whole([f"{text} food"]), whole([f"so {before}", f"{text} food", "x"])
        for name, row in alone.items():
            value = beside[name][1] if row.shape.rank == 1 else beside[name][1, : row.shape[1]]
            assert value.numpy().tolist() == row[0].numpy().tolist()

    check()


def test_each_word_gets_the_pieces_that_overlap_it(tiny_encoder):
    folder = tiny_encoder("roberta")
    names = {id_: piece for piece, id_ in json.loads((folder / "vocab.json").read_bytes()).items()}
    texts = tf.constant(["The food's  lukewarm"])
    ids, first, stop = pretrained_tokenizer(folder).word_pieces(texts, split_words(texts))
    spelled = [
        "".join(names[id_] for id_ in ids[a:b].numpy()) for a, b in zip(first, stop, strict=True)
    ]
    assert spelled == ["ĠThe", "Ġfood", "'s", "'s", "Ġlukewarm"]
