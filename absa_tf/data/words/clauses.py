"""Joining and turning sentences, for training augmentation and for robustness probes."""

from collections.abc import Iterable

ENGLISH_LINKS = (", but", ", and", ",")
OPPOSITE = {"positive": "negative", "negative": "positive"}
_STOPS = ".!?。！？ "


def links_for(texts: Iterable[str]) -> tuple[str, ...]:
    """The English links that `texts` use themselves, so that other languages get only a comma."""
    sample = " ".join(texts)
    return tuple(link for link in ENGLISH_LINKS if link == "," or sample.count(link[1:] + " ") > 2)


def open_ended(text: str) -> str:
    """`text` without its final stops."""
    return text.rstrip(_STOPS)


def mid_sentence(text: str) -> str:
    """`text` without the capital that only marks its start; it keeps its length."""
    is_plain_capital = text[:1].isascii() and (text[1:2].islower() or text.startswith("A "))
    return text[:1].lower() + text[1:] if is_plain_capital else text
