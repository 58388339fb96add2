"""A review's rating, as shops and surveys write it."""

import re

from absa_tf.data.terms import fold

_RATING = re.compile(
    r"(?:rated )?(\d{1,3}(?:[.,]\d+)?(?:e\+?0*[012])?)"
    r"\s*(?:(?:/|of|out of)\s*\d+)?\s*(?:stars?|★|⭐)?"
)
_STARS = re.compile(r"([★⭐]+)☆*")


def read_rating(cell: str) -> float | None:
    """The number in "4", "4,5", "4/5", "4.0 out of 5 stars" or "★★★★☆", on the file's own scale."""
    typed = fold(cell).strip()
    if stars := _STARS.fullmatch(typed):
        return len(stars[1])
    number = _RATING.fullmatch(typed)
    return float(number[1].replace(",", ".")) if number else None
