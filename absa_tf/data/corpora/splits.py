"""Holding out a dev set."""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import TypeVar

from absa_tf.data.words.terms import fold
from absa_tf.errors import InputError
from absa_tf.records import CONFLICT, Document, Example

Item = TypeVar("Item", Example, Document)


def split_dev(items: Sequence[Item], fraction: float, seed: int) -> tuple[list[Item], list[Item]]:
    """Split into `(train, dev)`, with about `fraction` of the sentences in dev.

    Texts that differ only in case or spacing stay on one side, every label stays in train, and
    dev has at least one label to score. Both sides keep the order of `items`.
    """
    if not 0 < fraction < 1:
        raise InputError(f"the dev fraction must be between 0 and 1, not {fraction}")
    keys = ["".join(fold(item.text).split()) for item in items]
    labels: dict[str, set[str | None]] = defaultdict(set)
    for key, item in zip(keys, items, strict=True):
        labels[key] |= _labels(item)
    in_train = Counter(label for group in labels.values() for label in group)
    order = sorted(labels)
    random.Random(seed).shuffle(order)
    held_out: set[str] = set()

    def hold_out(key: str) -> bool:
        can_spare = all(in_train[label] > 1 for label in labels[key])
        if can_spare:
            in_train.subtract(labels[key])
            held_out.add(key)
        return can_spare

    if not any(hold_out(key) for key in order if labels[key]):
        raise InputError(
            f"too little data to hold out a dev set: {len(order)} distinct texts, and training "
            "needs each label at least once; add labelled rows or give a file with --dev"
        )
    for key in order:
        if len(held_out) >= round(fraction * len(order)):
            break
        if key not in held_out:
            hold_out(key)
    train = [item for key, item in zip(keys, items, strict=True) if key not in held_out]
    return train, [item for key, item in zip(keys, items, strict=True) if key in held_out]


def _labels(item: Example | Document) -> set[str | None]:
    if isinstance(item, Document):
        return {item.label}
    opinions = item.opinions if item.marks_opinions else ()
    judged = {opinion.polarity for opinion in opinions if opinion.polarity != CONFLICT}
    return judged | {aspect.polarity for aspect in item.aspects if aspect.is_scored}
