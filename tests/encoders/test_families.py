"""Checkpoints as people save them: each is read as the plain one is, or refused by name."""

import base64
import json
import shutil

import ml_dtypes
import numpy as np
import pytest
import tensorflow as tf
from safetensors.numpy import load_file, save_file

from absa_tf import InputError
from absa_tf.encoders.pretrained import load_pretrained
from absa_tf.text import split_words
from tests.encoders import library

TEXTS = ["The CAFÉ's crème brûlée wasn't cheap !", "ｆｉｎｅ ﬁsh, $3.50... 好", "great pizza"]
OLD_FILES = ("vocab.txt", "vocab.json", "merges.txt", "sentencepiece.bpe.model")


@pytest.fixture
def copy(tiny_encoder, tmp_path):
    return lambda family: shutil.copytree(tiny_encoder(family), tmp_path / family)


def ids_of(folder):
    texts = tf.constant(TEXTS)
    return load_pretrained(str(folder)).tokenizer.pieces(texts, split_words(texts)).ids.numpy()


def keep_only(description, folder):
    for name in OLD_FILES:
        (folder / name).unlink(missing_ok=True)
    (folder / "tokenizer.json").write_text(json.dumps(description))


def library_ids(description):
    encode, space = library.encoder(description), " " * (description["model"]["type"] == "BPE")
    return [id_ for text in TEXTS for id_ in encode(space + text)]


@pytest.mark.parametrize(
    ("family", "change"),
    [
        ("roberta", lambda name, value: (name.removeprefix("roberta."), value)),
        ("bert", lambda name, value: (f"bert.{name}", value)),
        ("bert", lambda name, value: None if "pooler" in name else (name, value)),
        ("bert", lambda name, value: (name, value[:1] if "token_type" in name else value)),
        ("bert", lambda name, value: (name.replace("Norm.weight", "Norm.gamma"), value)),
        ("xlmr", lambda name, value: (name.replace("Norm.bias", "Norm.beta"), value)),
        ("bert", lambda name, value: (name, value.astype(ml_dtypes.bfloat16))),
    ],
    ids=["no prefix", "a prefix", "no pooler", "one token type", "gamma", "beta", "bfloat16"],
)
def test_weights_are_the_same_however_they_were_saved(copy, family, change):
    folder = copy(family)
    file = folder / "model.safetensors"
    saved = {k: v.astype(ml_dtypes.bfloat16).astype("float32") for k, v in load_file(file).items()}
    save_file(saved, file)
    plain = load_pretrained(str(folder)).weights
    file.unlink()
    save_file(dict(filter(None, (change(*item) for item in saved.items()))), file)
    np.testing.assert_equal(load_pretrained(str(folder)).weights, plain)


@pytest.mark.parametrize("form", [dict, library.resaved])
@pytest.mark.parametrize("family", ["bert", "roberta", "xlmr"])
def test_tokenizer_json_alone_gives_the_ids_of_the_older_files_and_the_library(copy, family, form):
    folder = copy(family)
    before, description = ids_of(folder).tolist(), library.described(folder)
    keep_only(form(description), folder)
    assert ids_of(folder).tolist() == before == library_ids(description)


@pytest.mark.parametrize(("lowercase", "strips"), [(False, None), (False, True), (True, False)])
def test_berts_case_and_accents_follow_its_normalizer(copy, lowercase, strips):
    folder = copy("bert")
    description = library.described(folder)
    description["normalizer"] |= {"lowercase": lowercase, "strip_accents": strips}
    keep_only(description, folder)
    assert ids_of(folder).tolist() == library_ids(description)


def test_one_familys_weights_may_have_anothers_tokenizer(copy):
    folder, model = copy("bert"), copy("xlmr") / "sentencepiece.bpe.model"
    (folder / "vocab.txt").unlink()
    shutil.copy(model, folder)
    spec = load_pretrained(str(folder)).tokenizer.spec
    assert base64.b64decode(spec["model"]) == model.read_bytes()


@pytest.mark.parametrize(
    ("family", "part", "value", "named"),
    [
        ("bert", "normalizer", {"type": "Sequence", "normalizers": [{"type": "NFKC"}]}, "= NFKC"),
        ("bert", "pre_tokenizer", {"type": "Whitespace"}, "pre_tokenizer = Whitespace"),
        ("bert", "piece_normalizer", {"type": "Metaspace"}, "piece_normalizer = Metaspace"),
        ("bert", "model", {"type": "WordLevel", "vocab": {"a": 0}}, "a WordLevel model"),
        ("roberta", "normalizer", {"type": "Lowercase"}, "normalizer = Lowercase"),
        ("roberta", "pre_tokenizer", {"type": "Split", "pattern": {"String": "-"}}, "pattern = -"),
        ("roberta", "model", {"vocab": {"a": 0}, "merges": []}, "character-level BPE"),
        ("xlmr", "normalizer", {"type": "Replace", "pattern": {"String": "``"}}, "pattern = ``"),
        ("xlmr", "model", {"vocab": [("<unk>", 0)], "unk_id": 0}, "starts with <unk>"),
    ],
)
def test_a_tokenizer_that_would_be_misread_is_refused_by_name(copy, family, part, value, named):
    folder = copy(family)
    keep_only(library.described(folder) | {part: value}, folder)
    with pytest.raises(InputError, match=named):
        load_pretrained(str(folder))


ADDED = {"content": "wifi6", "special": False}


@pytest.mark.parametrize(
    ("file", "content", "named"),
    [
        ("tokenizer.json", {"added_tokens": [ADDED]}, "added tokens, such as 'wifi6'"),
        ("tokenizer_config.json", {"added_tokens_decoder": {"9": ADDED}}, "added.*'wifi6'"),
        ("added_tokens.json", {"wifi6": 9}, "added.*'wifi6'"),
        ("tokenizer_config.json", {"word_tokenizer_type": "mecab"}, "mecab"),
        ("config.json", {"model_type": "gpt2"}, "gpt2.*bert, roberta, xlm-roberta"),
        ("config.json", {"model_type": "bert", "hidden_act": "relu"}, "hidden_act = relu"),
        ("config.json", {"model_type": "bert", "num_hidden_layers": 3}, "lacks 'encoder.layer.2"),
        ("model.safetensors", "cut short", "damaged"),
        ("model.safetensors", None, "has no model.safetensors"),
        ("vocab.txt", "no markers", r"without \[CLS\]"),
        ("vocab.txt", None, "has no tokenizer.*vocab.txt"),
    ],
)
def test_a_checkpoint_that_cannot_be_used_says_why(copy, file, content, named):
    folder = copy("bert")
    (folder / file).unlink(missing_ok=True)
    if content:
        (folder / file).write_text(json.dumps(content))
    with pytest.raises(InputError, match=named):
        load_pretrained(str(folder))
