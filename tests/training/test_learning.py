"""Each family must learn: to tell two aspects of one sentence apart, and the bundled sample."""

import itertools
from dataclasses import replace

import pytest

from absa_tf import training
from absa_tf.config import DataConfig
from absa_tf.data.corpora.corpus import load_examples
from absa_tf.records import Aspect, Example

NOUNS = ["food", "service", "screen", "room", "price"]
WORDS = [("great", "awful"), ("good", "bad"), ("nice", "poor")]


def contrast(nouns, words, praises_first):
    said = words if praises_first else words[::-1]
    text = f"The {nouns[0]} was {said[0]} and the {nouns[1]} was {said[1]}."
    labels = ["positive", "negative"] if praises_first else ["negative", "positive"]
    starts = [text.index(noun) for noun in nouns]
    aspects = zip(nouns, starts, labels, strict=True)
    return Example(text, tuple(Aspect(noun, at, at + len(noun), one) for noun, at, one in aspects))


CONTRASTS = [
    contrast(*choice)
    for choice in itertools.product(itertools.permutations(NOUNS, 2), WORDS, (True, False))
]


# A tiny model, its changed settings and its floor on the sample, whose commonest label has 45%.
CASES = {
    "base-asc": ("base-asc", {}, 0.9),
    "iacapsnet": ("iacapsnet", {}, 0.75),
    "atn-ag": ("atn-ag", {}, 0.9),
    "atn-af": ("atn-af", {}, 0.9),
    "encoder": ("encoder-bert", {}, 0.62),
    "encoder-capsules": ("encoder-bert", {"model.head": "capsules", "train.epochs": 8}, 0.56),
}


@pytest.mark.parametrize(("name", "changes", "floor"), CASES.values(), ids=CASES)
def test_opposite_aspects_get_opposite_answers_and_the_sample_is_learned(
    tiny_config, tmp_path, name, changes, floor
):
    sample = load_examples(DataConfig())
    asked, taught = CONTRASTS[::7], [one for at, one in enumerate(CONTRASTS) if at % 7]
    settings = {"train.epochs": 6, "train.batch_size": 32, "train.choose_after": 1}
    settings |= {"model.dropout": 0.1, "model.bilstm.dropout": 0.1, "train.augment": 0}
    # With no pretrained weights, 900 sentences are too few to generalize from: score the fit.
    corpus = replace(sample, train=sample.train + 3 * taught, dev=sample.train[::4], test=asked)
    metrics = training.train(tiny_config(name, settings | changes), tmp_path / "run", corpus=corpus)

    assert metrics["test"]["accuracy"] > 0.9  # A model that ignores the aspect gets half.
    assert metrics["dev"]["accuracy"] > floor
