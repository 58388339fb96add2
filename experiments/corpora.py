"""The data that each kind of experiment trains on."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from absa_tf import data
from absa_tf.config import DataConfig
from absa_tf.data.corpora.corpus import Corpus, load_documents, load_examples
from absa_tf.data.files import read_json
from absa_tf.data.words.terms import fold
from absa_tf.records import Example
from absa_tf.runs.run_folder import LABELS
from experiments.plan import Run
from experiments.teaching import taught, variations
from readymade.sources import untrained

FOLDS = 3
CONTINUED_ON = ("semeval14-restaurants", "semeval14-laptops", "twitter")
"""The data sets that a stage of reviews may be continued on: it holds none of their sentences."""
_VARIATIONS = 6


def corpus_for(run: Run, config: DataConfig, runs: Path) -> Corpus:
    is_varied = run.is_distilled and config.name is not None
    has_documents = run.group == "teachers" or (run.is_distilled and not is_varied)
    corpus: Corpus = (load_documents if has_documents else load_examples)(config)
    if run.group == "folds":
        return _fold(corpus, run.seed, config)
    if run.group == "protocol":
        return replace(corpus, train=corpus.train + corpus.dev, dev=corpus.test)
    if run.group == "stages" and not is_varied:
        corpus = _without(benchmark_texts(), corpus)
    if run.is_distilled:
        corpus = _taught(corpus, run.needs["teacher"].folder(runs))
    if run.is_warm and corpus.test:
        corpus = replace(corpus, test=untrained(corpus.test))
    return corpus if run.sees_test else replace(corpus, test=[])


def _taught(corpus: Corpus, teacher: Path) -> Corpus:
    labels = read_json(teacher / LABELS)
    if not corpus.has_documents:
        # Only training texts are varied, so the dev set can still choose the later epochs.
        varied = variations(corpus.train, _VARIATIONS * len(corpus.train))
        return Corpus(taught(teacher, varied), corpus.dev, [], labels)
    train, dev = (
        taught(teacher, [Example(item.text) for item in items])
        for items in (corpus.train, corpus.dev)
    )
    return Corpus(train, dev, [], labels)


def _fold(corpus: Corpus, index: int, config: DataConfig) -> Corpus:
    """A third of the training texts stands in for the test set. Dev is cut from the rest."""
    parts: list[list] = [[], []]
    for item in corpus.train + corpus.dev:
        parts[zlib.crc32("".join(fold(item.text).split()).encode()) % FOLDS == index].append(item)
    train, dev = data.split_dev(parts[0], config.dev_fraction, config.split_seed)
    return Corpus(train, dev, parts[1], corpus.labels)


def benchmark_texts() -> list[str]:
    """Of every split, since any training sentence may fall into a dev set."""
    files = [file for name in CONTINUED_ON for file in data.data_files(name)]
    return [example.text for example in data.read_examples(files)]


def _without(texts: Sequence[str], corpus: Corpus) -> Corpus:
    known = {sentence for text in texts for sentence in _sentences(text)}
    train, dev = (
        [item for item in items if known.isdisjoint(_sentences(item.text))]
        for items in (corpus.train, corpus.dev)
    )
    return replace(corpus, train=train, dev=dev)


def _sentences(text: str) -> set[str]:
    """Without case, spacing or punctuation, in which the corpora differ."""
    return {re.sub(r"\W", "", part) for part in re.split("[.!?]", fold(text))} - {""}
