"""Keeping dev and test texts out of unlabelled training text."""

import re
from collections.abc import Iterable

from absa_tf.data.words.terms import fold

_TELLING_LETTERS = 25  # A shorter sentence, such as "Great product.", is no sign of a copy.


def unseen_texts(texts: Iterable[str], held_out: Iterable[str]) -> list[str]:
    """The distinct `texts` that neither are, nor share a sentence with, one of `held_out`."""
    known = {part for text in held_out for part in _telling_parts(text)}
    return [text for text in dict.fromkeys(texts) if known.isdisjoint(_telling_parts(text))]


def _telling_parts(text: str) -> set[str]:
    """Without case, spacing or punctuation, in which copies of a text differ."""
    sentences = [re.sub(r"\W", "", part) for part in re.split("[.!?]", fold(text))]
    return {"".join(sentences), *(one for one in sentences if len(one) >= _TELLING_LETTERS)}
