"""A continued run's own earlier answers, trained on beside the new data so that it keeps them."""

import logging
import random
from dataclasses import replace

from absa_tf.data import data_files, read_examples
from absa_tf.records import Analyzer, Aspect, Example
from absa_tf.training.labelling import as_example

logger = logging.getLogger(__name__)


def with_rehearsal(train: list[Example], parent: Analyzer | None, count: int) -> list[Example]:
    """`parent` is None if its labels differ from those of `train`."""
    if not parent:
        logger.warning("The labels have changed, so the run's old answers are not kept.")
        return train
    return train + rehearsal(parent, count)


def rehearsal(parent: Analyzer, count: int) -> list[Example]:
    """`parent`'s answers on `count` of the bundled sample's sentences, not their labels."""
    sample = read_examples(data_files("sample"))
    sample = random.Random(0).sample(sample, min(count, len(sample)))
    texts = [example.text for example in sample]
    spans = [[(aspect.start, aspect.end) for aspect in example.aspects] for example in sample]
    found = parent.predict(texts, None if parent.extracts else [[]] * len(texts))
    examples, draw = [], random.Random(0).choices
    for whole, asked in zip(found, parent.predict(texts, spans, opinions=False), strict=True):
        # A model that finds only judged aspects would otherwise never rehearse "neutral".
        others = [
            one
            for one in asked.aspects
            if not any(one.start < own.end and own.start < one.end for own in whole.aspects)
        ]
        # Each label is sampled by its probability. Always the likeliest would teach overconfidence.
        aspects = tuple(
            Aspect(one.term, one.start, one.end, draw([*one.scores], [*one.scores.values()])[0])
            for one in (*whole.aspects, *others)
        )
        examples.append(replace(as_example(whole.to_dict()), aspects=aspects))
    return examples
