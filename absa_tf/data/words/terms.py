"""Finding a term in a text, word by word."""

import functools
import unicodedata

import regex

from absa_tf.data.words.pattern import find_words

_INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")
# Python sorts a run of marks in quadratic time. No language has such runs, so their ends are cut.
_EXCESS_MARKS = regex.compile(r"([\p{M}\uff9e\uff9f]{100})[\p{M}\uff9e\uff9f]+")


def fold(word: str) -> str:
    """The form in which words are compared: Unicode's NFKC_Casefold, with a straight apostrophe."""
    if word.isascii():
        return word.lower()
    visible = _EXCESS_MARKS.sub(r"\1", _INVISIBLE.sub("", word))
    folded = unicodedata.normalize("NFKC", visible).casefold()
    return unicodedata.normalize("NFKC", folded).replace("\u2019", "'")


def folded_words(text: str) -> list[str]:
    return [fold(word[0]) for word in find_words(text)]


def has_words(text: str) -> bool:
    return any(find_words(text))


def find_term(text: str, term: str) -> tuple[int, int] | None:
    """The span of the first whole-word match of `term`, ignoring case, or None.

    >>> find_term("Overpriced? No, the Price is fair.", "price")
    (20, 25)
    """
    return next(iter(find_occurrences(text, term)), None)


def find_occurrences(text: str, term: str) -> list[tuple[int, int]]:
    """The spans of all whole-word matches of `term` that do not overlap an earlier one."""
    wanted = folded_words(term)
    if not wanted:
        return []
    words, starts, ends = _indexed(text)
    needle = "".join(f"\0{word}" for word in wanted)
    spans = []
    at = words.find(f"{needle}\0")
    while at >= 0:
        spans.append((starts[at], ends[at + len(needle)]))
        at = words.find(f"{needle}\0", at + len(needle))
    return spans


@functools.lru_cache(maxsize=1)  # A text's terms are looked up one after another.
def _indexed(text: str) -> tuple[str, dict[int, int], dict[int, int]]:
    """The folded words between NULs, and by each NUL's place where its neighbours start and end."""
    words, starts, ends = [""], {}, {}
    at = 0
    for match in find_words(text):
        words.append(fold(match.group()))
        starts[at] = match.start()
        at += len(words[-1]) + 1
        ends[at] = match.end()
    return "\0".join([*words, ""]), starts, ends
