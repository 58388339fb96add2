"""Training texts cut as inference cuts them, with their aspects as ranges of words."""

from collections.abc import Iterator, Sequence

import numpy as np
import tensorflow as tf

from absa_tf.config import ModelConfig
from absa_tf.errors import InputError
from absa_tf.records import MAX_ASPECT_WORDS, Document, Example
from absa_tf.tasks.passage import UNSCORED, Mark, Passage
from absa_tf.text import Featurizer, flat, split_words

_TEXTS_AT_ONCE = 2_000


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
    targets = {label: (Mark(0, 0, index),) for index, label in enumerate(labels)}
    passages = []
    for at in range(0, len(documents), _TEXTS_AT_ONCE):
        some = documents[at : at + _TEXTS_AT_ONCE]
        counts = np.diff(split_words(tf.constant([one.text for one in some])).row_words)
        passages += [
            Passage(one.text, int(count), targets[one.label])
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

    marks: list[list[tuple[Mark, tuple]]] = [[] for _ in examples]
    read = set(_rows(*windows.around(windows.cores(), windows.cores() + 1)) * config.extract)
    places = _rows(first, stop, *windows.around(first, stop))
    for (row, aspect), place in zip(marked, places, strict=True):
        label = labels.index(str(aspect.polarity)) if aspect.is_scored else UNSCORED
        marks[row].append((Mark(*place[:2], label), place[2:]))
        if aspect.is_scored:
            read.add(place[2:])

    rows, starts, ends = (each.numpy() for each in (words.row, *words.offsets()))
    for begin, end in sorted(read):
        # An aspect in a margin is still one, but its polarity is learned in its own passage.
        aspects = tuple(
            Mark(
                max(mark.first, begin) - begin,
                min(mark.stop, end) - begin,
                mark.label if window == (begin, end) else UNSCORED,
            )
            for mark, window in marks[rows[begin]]
            if mark.first < end and mark.stop > begin
        )
        text = examples[rows[begin]].text[starts[begin] : ends[end - 1]]
        yield Passage(text, end - begin, aspects)


def _rows(*columns: tf.Tensor) -> list[tuple]:
    return list(zip(*(column.numpy().tolist() for column in columns), strict=True))
