"""Finding a term in a text, word by word."""

import unicodedata

import regex

from absa_tf.data.word_pattern import WORD

_WORD = regex.compile(WORD)
_INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")


def fold(word: str) -> str:
    """The form in which words are compared: Unicode's NFKC_Casefold, with a straight apostrophe."""
    if word.isascii():
        return word.lower()
    folded = unicodedata.normalize("NFKC", _INVISIBLE.sub("", word)).casefold()
    return unicodedata.normalize("NFKC", folded).replace("\u2019", "'")


def folded_words(text: str) -> list[str]:
    return [fold(word) for word in _WORD.findall(text)]


def has_words(text: str) -> bool:
    return _WORD.search(text) is not None


def find_term(text: str, term: str) -> tuple[int, int] | None:
    """The span of the first whole-word match of `term`, ignoring case, or None.

    >>> find_term("Overpriced? No, the Price is fair.", "price")
    (20, 25)
    """
    wanted = folded_words(term)
    if not wanted:
        return None
    matches = list(_WORD.finditer(text))
    words = [fold(match.group()) for match in matches]
    for first, word in enumerate(words):
        if word == wanted[0] and words[first : first + len(wanted)] == wanted:
            return matches[first].start(), matches[first + len(wanted) - 1].end()
    return None
