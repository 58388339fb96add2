"""Joining and negating sentences, for training augmentation and for robustness probes."""

from collections.abc import Iterable

ENGLISH_CONJUNCTIONS = (", but", ", and", ",")
OPPOSITE = {"positive": "negative", "negative": "positive"}
_STOPS = ".!?。！？ "


def conjunctions_for(texts: Iterable[str]) -> tuple[str, ...]:
    """The conjunctions to join clauses with: those that `texts` use, or else only a comma."""
    sample = " ".join(texts)
    return tuple(
        one for one in ENGLISH_CONJUNCTIONS if one == "," or sample.count(one[1:] + " ") > 2
    )


def open_ended(text: str) -> str:
    """`text` without its final punctuation."""
    return text.rstrip(_STOPS)


def mid_sentence(text: str) -> str:
    """`text` without the capital that only marks its start; it keeps its length."""
    is_plain_capital = text[:1].isascii() and (text[1:2].islower() or text.startswith("A "))
    return text[:1].lower() + text[1:] if is_plain_capital else text
