"""What the page's script counts and quotes from, as compressed JSON."""

import base64
import gzip
import json
from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any

from absa_tf.reporting.counting.tallies import Tallies
from absa_tf.reporting.drawing.quotes import quoting_order

_TRIAL_REVIEWS = 500
_MANY_PHRASES = 20_000


def packed_counts(tallies: Tallies, linked: Collection[str]) -> str:
    """Every mention, as a list of names and a list of indexes into it for each field.

    `linked` are the wordings that the overview has links to.
    """
    values = dict(tallies.mention_fields)
    reviews = values.pop("review")
    # Most wordings occur once, and in a large file they would outweigh all the rest.
    for field in ("phrase", "reason", "request"):
        kept = {
            name
            for rank, ((name,), count) in enumerate(tallies.count(field).items())
            if count.reviews > 1 or rank < _MANY_PHRASES or name in linked
        }
        values[field] = [name if name in kept else "" for name in values[field]]
    review_fields = tallies.review_fields | {
        "day": [str(day or "") for day in tallies.dates.days],
        "findings": ["none" if one else "some" for one in tallies.has_no_finding],
        "rating": ["low" if one else "" for one in tallies.is_low_rated],
    }
    sizes = Counter(reviews)
    return _packed(
        {
            "mentionsInReview": [sizes[at] for at in range(len(tallies.reviews))],
            "mentionFields": {field: _coded(listed) for field, listed in values.items()},
            "reviewFields": {key: _coded(listed) for key, listed in review_fields.items()},
            "periods": tallies.timeline.names if tallies.timeline else [],
            "sides": [side._asdict() for side in tallies.sides],
            "groups": tallies.groups,
        }
    )


def packed_quotes(tallies: Tallies, max_bytes: int) -> tuple[str, int]:
    """As many reviews as fit in `max_bytes`, by their index, and how many those are."""
    order = quoting_order(tallies)
    lengths = [sum(map(len, review.texts.values())) for review in tallies.reviews]

    def pack(reviews: Sequence[int]) -> str:
        return _packed({at: _quote(tallies, at) for at in sorted(reviews)})

    # Packing is slow, so a trial tells how many characters will fit. Few pack worse than many.
    trial = order[:_TRIAL_REVIEWS]
    room = max_bytes * sum(lengths[at] for at in trial) / len(pack(trial))
    while True:
        chosen, size = [], 0
        for at in order:
            if size + lengths[at] <= room:
                size += lengths[at]
                chosen.append(at)
        packed = pack(chosen)
        if len(packed) <= max_bytes or not chosen:
            return packed, len(chosen)
        room = 0.95 * size * max_bytes / len(packed)


def _quote(tallies: Tallies, at: int) -> dict[str, Any]:
    review = tallies.reviews[at]
    columns = list(review.texts)
    return {
        "place": review.place,
        "rating": tallies.ratings and tallies.ratings.by_row[at],
        "texts": list(review.texts.items()),
        "textOf": [columns.index(mention.column) for mention in review.mentions],
        "marks": [mention.marks for mention in review.mentions],
        "sure": [one.confidence and round(one.confidence, 2) for one in review.mentions],
    }


def _coded(values: Sequence[str]) -> dict[str, list[Any]]:
    codes = {name: code for code, (name, _) in enumerate(Counter(values).most_common())}
    return {"names": list(codes), "codes": [codes[value] for value in values]}


def _packed(content: Any) -> str:
    text = json.dumps(content, ensure_ascii=False, separators=(",", ":"))
    return base64.b64encode(gzip.compress(text.encode(errors="replace"), 5, mtime=0)).decode()
