"""A text cut into pieces for display: the aspect marked, and its evidence shaded."""

from typing import NamedTuple

from absa_tf.records import AspectPrediction, WordWeight

NEAR_CHARACTERS = 130
FAR_CHARACTERS = 700
MARK = -1
_SHADES = (0.25, 0.5, 0.75)


class Excerpt(NamedTuple):
    """`pieces` are (text, shade from 0 to 3 or `MARK`); `lead` and `tail` open on request."""

    is_cut_before: bool
    lead: str
    pieces: list[tuple[str, int]]
    tail: str
    is_cut_after: bool


def excerpt(text: str, aspect: AspectPrediction) -> Excerpt:
    """Cutting here, by code points, keeps offsets away from JavaScript's UTF-16."""
    start, end = aspect.start, min(aspect.end, aspect.start + FAR_CHARACTERS)
    first, last = max(start - FAR_CHARACTERS, 0), min(end + FAR_CHARACTERS, len(text))
    spans = [span for span in _shaded(evidence(aspect)) if first <= span[0] < span[1] <= last]
    spans = sorted([*spans, (start, end, MARK)])

    near_first = text.rfind(" ", first, max(start - NEAR_CHARACTERS, first)) + 1
    near_last = text.find(" ", end + NEAR_CHARACTERS, last)
    at = lead_end = min(max(near_first, first), spans[0][0])
    pieces = []
    for span_start, span_end, shade in spans:
        if span_start >= at:
            pieces += [(text[at:span_start], 0), (text[span_start:span_end], shade)]
            at = span_end
    tail_start = max(last if near_last < 0 else near_last, at)
    pieces.append((text[at:tail_start], 0))
    pieces = [piece for piece in pieces if piece[0]]
    return Excerpt(first > 0, text[first:lead_end], pieces, text[tail_start:last], last < len(text))


def evidence(aspect: AspectPrediction) -> list[WordWeight]:
    """The words outside the aspect that weigh at least a quarter of the heaviest of them."""
    words = [
        word
        for word in aspect.words or ()
        if word.weight > 0 and (word.end <= aspect.start or word.start >= aspect.end)
    ]
    heaviest = max((word.weight for word in words), default=0)
    return [word for word in words if word.weight >= _SHADES[0] * heaviest]


def _shaded(words: list[WordWeight]) -> list[tuple[int, int, int]]:
    heaviest = max((word.weight for word in words), default=0)
    return [
        (word.start, word.end, sum(word.weight >= step * heaviest for step in _SHADES))
        for word in words
    ]
