"""Training texts cut as inference cuts them, with their aspects as ranges of words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import tensorflow as tf

from absa_tf.config import ModelConfig
from absa_tf.errors import InputError
from absa_tf.models.spans import BEGIN, INSIDE, OUTSIDE
from absa_tf.records import MAX_ASPECT_WORDS, Document, Example
from absa_tf.text import Featurizer, flat, split_words

_TEXTS_AT_ONCE = 2_000


class Target(NamedTuple):
    first: int
    stop: int
    label: int


class Passage(NamedTuple):
    text: str
    tags: bytes
    """A B/I/O tag for each word."""
    targets: tuple[Target, ...]


def example_passages(
    examples: Sequence[Example],
    labels: Sequence[str],
    config: ModelConfig,
    featurizer: Featurizer | None = None,
) -> list[Passage]:
    """Passages with a scored aspect and, for a model that extracts, all the others too."""
    return [
        passage
        for at in range(0, len(examples), _TEXTS_AT_ONCE)
        for passage in _cut(
            examples[at : at + _TEXTS_AT_ONCE], labels, config, featurizer or Featurizer()
        )
    ]


def document_passages(documents: Sequence[Document], labels: Sequence[str]) -> list[Passage]:
    """Each document whole, with its label on an empty range."""
    targets = {label: (Target(0, 0, index),) for index, label in enumerate(labels)}
    passages = []
    for at in range(0, len(documents), _TEXTS_AT_ONCE):
        some = documents[at : at + _TEXTS_AT_ONCE]
        counts = np.diff(split_words(tf.constant([one.text for one in some])).row_words)
        passages += [
            Passage(one.text, bytes(int(count)), targets[one.label])
            for one, count in zip(some, counts, strict=True)
        ]
    return passages


def _cut(
    examples: Sequence[Example], labels: Sequence[str], config: ModelConfig, featurizer: Featurizer
) -> Iterator[Passage]:
    texts = tf.constant([example.text for example in examples])
    words = featurizer.split(texts)
    windows = featurizer.windows(texts, words, config.split_sentences)
    marked = [(row, aspect) for row, example in enumerate(examples) for aspect in example.aspects]
    spans = np.array([(row, one.start, one.end) for row, one in marked], np.int32).reshape(-1, 3)
    first, stop = words.covering(*map(tf.constant, spans.T))
    if unusable := [
        f"{marked[index][1].term!r} in {examples[marked[index][0]].text[:60]!r}"
        for index in flat.where((stop <= first) | (stop - first > MAX_ASPECT_WORDS)).numpy()
    ]:
        raise InputError(
            f"an aspect must have 1 to {MAX_ASPECT_WORDS} words: {'; '.join(unusable)}"
        )

    targets: dict[tuple[int, int], list[Target]] = defaultdict(list)
    if config.extract:
        cores = windows.cores()
        targets |= {window: [] for window in _rows(*windows.around(cores, cores + 1))}
    tags = np.full(len(words.text), OUTSIDE, np.uint8)
    places = _rows(first, stop, *windows.around(first, stop))
    for (_, aspect), (first_word, stop_word, begin, end) in zip(marked, places, strict=True):
        tags[first_word:stop_word] = INSIDE
        tags[first_word] = BEGIN
        if aspect.is_scored:
            label = labels.index(str(aspect.polarity))
            targets[begin, end].append(Target(first_word - begin, stop_word - begin, label))

    rows, starts, ends = (each.numpy() for each in (words.row, *words.offsets()))
    for (begin, end), own in sorted(targets.items()):
        text = examples[rows[begin]].text[starts[begin] : ends[end - 1]]
        yield Passage(text, tags[begin:end].tobytes(), tuple(own))


def _rows(*columns: tf.Tensor) -> list[tuple]:
    return list(zip(*(column.numpy().tolist() for column in columns), strict=True))
