"""A review's rating, as shops and surveys write it."""

import re

from absa_tf.data.words.terms import fold

_RATING = re.compile(
    r"(?:rated )?(\d{1,3}(?:[.,]\d+)?(?:e\+?0*[012])?)"
    r"\s*(?:(?:/|of|out of)\s*\d+)?\s*(?:stars?|★|⭐)?"
    r"(?:\s*[-–=:(]\s*[^\W\d_][^\d]{0,40})?"  # A survey names the point: "5 - Excellent".
)
_STARS = re.compile(r"([★⭐]+)☆*")
_WORDS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5}  # As Google's API writes them.


def read_rating(cell: str) -> float | None:
    """The number in "4", "4,5", "4/5", "4 stars", "4 - Good", "FOUR" or "★★★★☆", unscaled."""
    typed = fold(cell).strip()
    if typed in _WORDS:
        return _WORDS[typed]
    if stars := _STARS.fullmatch(typed):
        return len(stars[1])
    number = _RATING.fullmatch(typed)
    return float(number[1].replace(",", ".")) if number else None
