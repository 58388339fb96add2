"""Joining sentences of different polarity, so that a model must answer for the aspect asked."""

from collections.abc import Sequence

import numpy as np

from absa_tf.clauses import links_for, mid_sentence, open_ended
from absa_tf.models.spans import OUTSIDE
from absa_tf.text import MAX_PASSAGE_WORDS
from absa_tf.training.passages import Passage, Target

_TRIES = 10


def join_contrasts(
    passages: Sequence[Passage], share: float, generator: np.random.Generator
) -> list[Passage]:
    """Merge about `share` of the passages in pairs; every passage still occurs exactly once."""
    links = links_for(passage.text for passage in passages)
    result: list[Passage] = []
    waiting: list[Passage] = []
    for index in generator.permutation(len(passages)):
        passage = passages[index]
        if not passage.targets or generator.random() >= share:
            result.append(passage)
            continue
        for place in range(len(waiting) - 1, max(len(waiting) - 1 - _TRIES, -1), -1):
            if joined := _join(waiting[place], links[generator.integers(len(links))], passage):
                del waiting[place]
                result.append(joined)
                break
        else:
            waiting.append(passage)
    return result + waiting


def _join(left: Passage, link: str, right: Passage) -> Passage | None:
    text = open_ended(left.text)
    words = len(left.tags) - len(left.text[len(text) :].replace(" ", ""))  # A stop is a word.
    tags = left.tags[:words] + bytes([OUTSIDE] * len(link.split()))
    if (
        {target.label for target in left.targets} == {target.label for target in right.targets}
        or any(tag != OUTSIDE for tag in left.tags[words:])
        or len(tags) + len(right.tags) > MAX_PASSAGE_WORDS
        or not right.text[0].isalnum()
    ):
        return None
    moved = (
        Target(first + len(tags), stop + len(tags), label) for first, stop, label in right.targets
    )
    return Passage(
        f"{text}{link} {mid_sentence(right.text)}", tags + right.tags, (*left.targets, *moved)
    )
