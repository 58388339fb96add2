"""Negated copies of plain English judgements, of which reviews have too few to learn from."""

import re
from collections.abc import Sequence

import numpy as np

from absa_tf.data.words.clauses import OPPOSITE
from absa_tf.data.words.pattern import find_words
from absa_tf.tasks.passage import UNSCORED, Mark, Passage

# The judgement must be one word that ends the sentence, so that "not" reverses all of it.
_JUDGEMENT = re.compile(
    r" (?P<verb>is|was|are|were)(?P<not> not|n't)?(?: (?:very|really|so|too|quite|pretty))?"
    r" (?P<word>(?!not\b)[a-z]+)(?=\s*(?:[.,!;]|$))"
)
_NEGATIONS = (" not", " not", "n't", " not very", " not at all", "n't really", " never")


def is_english(passages: Sequence[Passage]) -> bool:
    """Judged by "the", since Dutch also has the "is" and "was" that the pattern looks for."""
    return sum("the" in one.text.lower().split() for one in passages) > len(passages) / 10


def negated_copies(
    passages: Sequence[Passage],
    labels: Sequence[str],
    share: float,
    generator: np.random.Generator,
    informal: bool = False,
) -> list[Passage]:
    """For `share` of the aspects that are judged as in "the soup was (not) cold": the reverse."""
    turned = {
        labels.index(one): labels.index(other)
        for one, other in OPPOSITE.items()
        if {one, other} <= set(labels)
    }
    return [
        copy
        for passage in passages
        if passage.opinions is None  # An opinion's span would have to change too.
        for judgement in _JUDGEMENT.finditer(passage.text)
        if (copy := _negated(passage, judgement, turned, generator, informal))
        and generator.random() < share
    ]


def _negated(
    passage: Passage,
    judgement: re.Match,
    turned: dict[int, int],
    generator: np.random.Generator,
    informal: bool,
) -> Passage | None:
    def count(text: str) -> int:
        return sum(1 for _ in find_words(text, informal))

    before, after = passage.text[: judgement.start()], passage.text[judgement.end() :]
    begin, size = count(before), count(judgement[0])
    judged = [mark for mark in passage.scored if mark.stop == begin and mark.label in turned]
    if (
        not judged
        or any(mark.first < begin + size and begin < mark.stop for mark in passage.aspects)
        or count(passage.text) != passage.words  # Markup, or respaced words.
    ):
        return None
    negation = "" if judgement["not"] else _NEGATIONS[generator.integers(len(_NEGATIONS))]
    changed = f" {judgement['verb']}{negation} {judgement['word']}"
    shift = count(changed) - size

    def moved(mark: Mark) -> Mark:
        if mark.first >= begin:
            return mark._replace(first=mark.first + shift, stop=mark.stop + shift)
        # An earlier aspect may share the verb, as in "the bread and soup were cold".
        return mark._replace(label=turned[mark.label] if mark in judged else UNSCORED)

    aspects = tuple(map(moved, passage.aspects))
    text = before + changed + after
    words = passage.words + shift
    return passage._replace(text=text, words=words, aspects=aspects, guidance=(), soft={})
