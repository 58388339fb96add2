"""Training texts cut as inference cuts them, with their aspects as ranges of words."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import tensorflow as tf

from absa_tf.config import ModelConfig
from absa_tf.data.topics import opinion_phrase
from absa_tf.errors import InputError
from absa_tf.records import MAX_ASPECT_WORDS, Document, Example, SoftTargets
from absa_tf.tasks.passage import UNSCORED, Link, Mark, Passage
from absa_tf.text import Featurizer, Windows, Words, split_words

_TEXTS_AT_ONCE = 2_000


def example_passages(
    examples: Sequence[Example],
    labels: Sequence[str],
    config: ModelConfig,
    featurizer: Featurizer | None = None,
) -> list[Passage]:
    """Passages with a scored aspect and, for a model that extracts, all the others too."""
    # Some data sets mark every aspect, and others only those with an opinion. In a mixture, an
    # unmarked word of the second kind must not be taught as no aspect.
    has_unjudged = config.opinions is not True and any(one.marks_unjudged for one in examples)
    cut = partial(_cut, labels=labels, config=config, featurizer=featurizer or Featurizer())
    return [
        passage
        for at in range(0, len(examples), _TEXTS_AT_ONCE)
        for passage in cut(examples[at : at + _TEXTS_AT_ONCE], has_unjudged)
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
    examples: Sequence[Example],
    has_unjudged: bool,
    labels: Sequence[str],
    config: ModelConfig,
    featurizer: Featurizer,
) -> Iterator[Passage]:
    texts = tf.constant([example.text for example in examples])
    words = featurizer.split(texts)
    windows = featurizer.windows(texts, words, config.split_sentences, config.links_sentences)
    # The passages to train on: all if the model extracts, else only the scored aspects' own.
    read = set(_rows(*windows.around(windows.cores(), windows.cores() + 1)) * config.extract)
    label = {name: index for index, name in enumerate(labels)}

    marks: list[list[tuple[Mark, tuple]]] = [[] for _ in examples]
    for row, aspect, place in _placed([one.aspects for one in examples], examples, words, windows):
        about = [one for one in examples[row].opinions if one.aspect == len(marks[row])]
        topics = tuple(dict.fromkeys(one.topic for one in (aspect, *about) if one.topic))
        is_sought = config.opinions is not True or bool(about) or aspect.polarity != "neutral"
        polarity = label[aspect.polarity] if aspect.is_scored else UNSCORED
        marks[row].append(
            (Mark(place[0], place[1], polarity, topics, is_sought, aspect.term), place[2:])
        )
        if aspect.is_scored:
            read.add(place[2:])

    links: list[list[Link]] = [[] for _ in examples]
    worded = [[one for one in row.opinions if one.start is not None] for row in examples]
    for row, opinion, place in _placed(worded, examples, words, windows):
        aspect = Mark(0, 0) if opinion.aspect is None else marks[row][opinion.aspect][0]
        polarity = label.get(opinion.polarity, UNSCORED)
        phrase = opinion_phrase(aspect.term, examples[row].text[opinion.start : opinion.end])
        said = (opinion.topic, opinion.request, opinion.reason, phrase)
        links[row].append(Link(place[0], place[1], aspect[:2], polarity, *said))

    rows, starts, ends = (each.numpy() for each in (words.row, *words.offsets()))
    for begin, end in sorted(read):
        row, within = rows[begin], partial(_within, begin=begin, end=end)
        # Passages overlap. An aspect in the overlap is tagged in both, but its polarity is learned
        # only in the passage that inference would judge it in.
        aspects = tuple(
            Mark(*span, mark.label if window == (begin, end) else UNSCORED, *mark[3:])
            for mark, window in marks[row]
            if (span := within(mark))
        )
        opinions = tuple(
            Link(*span, within(link.aspect) or (0, 0), *link[3:])
            for link in links[row]
            if (span := within(link))
        )
        example, own = examples[row], slice(begin, end)
        yield Passage(
            example.text[starts[begin] : ends[end - 1]],
            end - begin,
            aspects,
            opinions if example.marks_opinions and config.opinions is True else None,
            lists_aspects=example.marks_all_aspects
            and (example.marks_unjudged or not has_unjudged),
            question=example.question if config.questions is True else "",
            soft={
                name: _on_words(one, starts[own], ends[own]) for name, one in example.soft.items()
            },
        )


def _on_words(soft: SoftTargets, starts: np.ndarray, ends: np.ndarray) -> SoftTargets:
    """The rows whose spans touch these words, with offsets turned into ranges of them."""
    spans = np.empty_like(soft.spans)
    spans[:, 0::2] = np.searchsorted(ends, soft.spans[:, 0::2], "right")
    spans[:, 1::2] = np.searchsorted(starts, soft.spans[:, 1::2])
    spans[spans[:, 2] >= spans[:, 3], 2:] = 0
    kept = spans[:, 0] < spans[:, 1]
    return SoftTargets(spans[kept], soft.scores[kept])


def _placed(
    marked: Sequence[Sequence[Any]], examples: Sequence[Example], words: Words, windows: Windows
) -> Iterator[tuple[int, Any, tuple]]:
    """Each span as `(row, span, (first, stop, begin, end))`: its words, then its passage's."""
    listed = [(row, one) for row, some in enumerate(marked) for one in some]
    spans = np.array([(row, one.start, one.end) for row, one in listed], np.int32).reshape(-1, 3)
    first, stop = words.covering(*map(tf.constant, spans.T))
    if unusable := [
        f"{examples[row].text[start:end]!r} in {examples[row].text[:60]!r}"
        for row, start, end in spans[((stop <= first) | (stop - first > MAX_ASPECT_WORDS)).numpy()]
    ]:
        raise InputError(
            f"an aspect or opinion must have 1 to {MAX_ASPECT_WORDS} words: {'; '.join(unusable)}"
        )
    for (row, one), place in zip(
        listed, _rows(first, stop, *windows.around(first, stop)), strict=True
    ):
        yield row, one, place


def _within(span: Sequence[Any], begin: int, end: int) -> tuple[int, int] | None:
    first, stop = max(span[0], begin) - begin, min(span[1], end) - begin
    return (first, stop) if first < stop else None


def _rows(*columns: tf.Tensor) -> list[tuple]:
    return list(zip(*(column.numpy().tolist() for column in columns), strict=True))
