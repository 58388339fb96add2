"""Noisy copies of examples, as a hurried person would type them. Labels move with their words."""

import random
import re
import string
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from absa_tf.data.words.pattern import APOSTROPHES, blank_markup, find_words
from absa_tf.records import Example

_TYPO_SHARE = 0.12
# Group 1 is a mark between two words, and group 2 is the full stop that ends the text.
_PAUSE = re.compile(r"(?<=[^\W\d]{2}) ?([.,!]) +(?=[^\W\d])|(?<=[^\W\d]) ?(\.)$")
_APOSTROPHE = re.compile(f" ?[{APOSTROPHES}] ?| ")
# Some are listed twice, to be drawn twice as often.
_SENTENCE_ENDS = (
    "\n",
    "\n",
    "\n\n",
    "\n- ",
    "\n• ",
    "<br/>",
    ".\n",
    " ",
    " ",
    "... ",
    "!!! ",
    ", ",
)
_UPPER = str.maketrans(string.ascii_lowercase, string.ascii_uppercase)
_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def add_noise(
    examples: Sequence[Example], share: float, generator: np.random.Generator
) -> list[Example]:
    """About `share` of `examples` get typos, other punctuation or case, a handle or a link."""
    draw = random.Random(int(generator.integers(2**32)))  # Much faster than NumPy for one number.
    return [_noisy(one, draw) if draw.random() < share else one for one in examples]


def _noisy(example: Example, draw: random.Random) -> Example:
    text = example.text
    if blank_markup(text) != text:  # A typo or a capital would break a tag or an entity.
        return example
    chances = {_typos: 0.5, _punctuation: 0.5, _handle_and_link: 0.25}
    edits = [one for make, p in chances.items() if draw.random() < p for one in make(text, draw)]
    noisy = edited(example, sorted(edits))
    # Only ASCII letters change case, since others may change their length.
    case = draw.choices([{}, _LOWER, _UPPER], [0.66, 0.3, 0.04])[0]
    return replace(noisy, text=noisy.text.translate(case))


def edited(example: Example, edits: Sequence[Edit]) -> Example:
    """`example` with `edits` applied, which must be sorted and must not overlap.

    If one would cut across a label's edge or erase its word, none is applied.
    """
    marked: list[Any] = [*example.aspects, *example.opinions]
    spans = [(one.start, one.end) for one in marked if one.start is not None]
    if not edits or any(
        low < start < high or low < end < high or (low, high, text.isalnum()) == (start, end, False)
        for low, high, text in edits
        for start, end in spans
    ):
        return example
    kept_from = [0, *(one.end for one in edits)]
    parts = (
        example.text[at : one.start] + one.text for at, one in zip(kept_from, edits, strict=False)
    )
    text = "".join(parts) + example.text[kept_from[-1] :]
    shifts = np.cumsum([0, *(len(one.text) - one.end + one.start for one in edits)])

    def moved(spans: np.ndarray) -> np.ndarray:
        """Columns alternate between starts and ends. Text added at a span's edge stays outside."""
        result = spans.copy()
        result[:, 0::2] += shifts[np.searchsorted(kept_from[1:], spans[:, 0::2], "right")]
        result[:, 1::2] += shifts[np.searchsorted([one.start for one in edits], spans[:, 1::2])]
        return result

    places = dict(zip(spans, moved(np.array(spans, int).reshape(-1, 2)).tolist(), strict=True))

    def placed(item: Any) -> Any:
        start, end = places.get((item.start, item.end), (None, None))
        return replace(item, start=start, end=end)

    return replace(
        example,
        text=text,
        aspects=tuple(
            replace(one, term=text[one.start : one.end]) for one in map(placed, example.aspects)
        ),
        opinions=tuple(map(placed, example.opinions)),
        soft={name: one._replace(spans=moved(one.spans)) for name, one in example.soft.items()},
    )


def _typos(text: str, draw: random.Random) -> Iterator[Edit]:
    for match in find_words(text, informal=True):
        word = match[0]
        if len(word) > 2 and (bare := _APOSTROPHE.sub("", word)) != word and bare.isalpha():
            yield Edit(match.start(), match.end(), bare)
        elif len(word) > 3 and word.isascii() and word.isalpha() and draw.random() < _TYPO_SHARE:
            at = draw.randrange(1, len(word) - 1)
            before, letter, after = word[:at], word[at], word[at + 1 :]
            typos = [
                before + after,
                before + after[0] + letter + after[1:],
                before
                + draw.choice("aeiou" if letter in "aeiou" else string.ascii_lowercase)
                + after,
                before + letter * draw.choice([2, 2, 4]) + after,
                word + word[-1] * 3,
                word.upper(),
            ]
            yield Edit(match.start(), match.end(), draw.choice(typos))


def _punctuation(text: str, draw: random.Random) -> Iterator[Edit]:
    """One writer ends every sentence in the same way, and may leave out commas."""
    sentence_end, drops_commas = draw.choice(_SENTENCE_ENDS), draw.random() < 0.5
    for match in _PAUSE.finditer(text):
        if match[2]:
            yield Edit(match.start(), match.end(), "")
        elif match[1] != ",":
            yield Edit(match.start(), match.end(), sentence_end)
        elif drops_commas:
            yield Edit(match.start(), match.end(), " ")


def _handle_and_link(text: str, draw: random.Random) -> Iterator[Edit]:
    """Any handle or link will do, since an informal featurizer spells them all alike."""
    if draw.random() < 0.6:
        yield Edit(0, 0, "@shop ")
    if draw.random() < 0.6:
        yield Edit(len(text), len(text), " https://example.com/page")
