"""A text cut into pieces for display: the aspect and the opinion marked, and evidence shaded."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from absa_tf.reporting.reading.marks import Mark

NEAR_CHARACTERS = 100
FAR_CHARACTERS = 700
_SENTENCE_END = re.compile(r".*[.!?](?=\s)", re.DOTALL)
_SENTENCE_START = re.compile(r".*(?=\s[.!?])", re.DOTALL)  # In a text read backwards.


class Excerpt(NamedTuple):
    """`pieces` are (text, style or ""); `lead` and `tail` open on request."""

    is_cut_before: bool
    lead: str
    pieces: list[tuple[str, str]]
    tail: str
    is_cut_after: bool


def excerpt(text: str, painted: Sequence[Mark]) -> Excerpt:
    """The text around the last mark, and around any others within reach of it."""
    centre = painted[-1].start if painted else 0
    first, last = max(centre - FAR_CHARACTERS, 0), min(centre + FAR_CHARACTERS, len(text))
    styles = {
        at: style
        for start, end, style in painted
        for at in range(max(start, first), min(end, last))
    }
    left, right = min(styles, default=0), max(styles, default=0)
    start = left - _reach(text[first:left][::-1], _SENTENCE_START)
    end = right + _reach(text[right:last], _SENTENCE_END)
    runs = groupby(range(start, end), lambda at: styles.get(at, ""))
    pieces = [("".join(text[at] for at in run), style) for style, run in runs]
    return Excerpt(first > 0, text[first:start], pieces, text[end:last], last < len(text))


def _reach(beside: str, sentences: re.Pattern[str]) -> int:
    """How much of the text beside the marks to show: whole sentences if possible, or else words."""
    if len(beside) > NEAR_CHARACTERS and (whole := sentences.match(beside, 0, NEAR_CHARACTERS)):
        return whole.end()
    space = beside.find(" ", NEAR_CHARACTERS)
    return len(beside) if space < 0 else space
