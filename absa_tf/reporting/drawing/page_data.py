"""What the page's script counts and quotes from, as compressed JSON."""

import base64
import gzip
import json
from collections import Counter
from collections.abc import Sequence
from typing import Any

from absa_tf.reporting.counting.facts import cell
from absa_tf.reporting.counting.tallies import Tallies
from absa_tf.reporting.drawing.quotes import quoting_order

_LIKELY_COMPRESSION = 2.2
_MANY_PHRASES = 20_000


def packed_counts(tallies: Tallies) -> str:
    """Every mention, as a list of names and a list of indexes into it for each field."""
    values = dict(tallies.mention_fields)
    reviews = values.pop("review")
    # Most phrases occur once, and in a large file their words would outweigh all the rest.
    phrases = enumerate(tallies.count("phrase").items())
    kept = {name for rank, ((name,), count) in phrases if count.reviews > 1 or rank < _MANY_PHRASES}
    values["phrase"] = [phrase if phrase in kept else "" for phrase in values["phrase"]]
    sizes = Counter(reviews)
    return _packed(
        {
            "mentionsInReview": [sizes[at] for at in range(len(tallies.reviews))],
            "mentionFields": {field: _coded(listed) for field, listed in values.items()},
            "reviewFields": {key: _coded(listed) for key, listed in tallies.review_fields.items()},
            "periods": tallies.timeline.names if tallies.timeline else [],
            "sides": [side._asdict() for side in tallies.sides],
            "groups": tallies.groups,
        }
    )


def packed_quotes(tallies: Tallies, max_bytes: int) -> tuple[str, int]:
    """As many reviews as fit in `max_bytes`, by their index, and how many those are."""
    order, room = quoting_order(tallies), max_bytes * _LIKELY_COMPRESSION
    while True:
        chosen, size = [], 0
        for at in order:
            length = sum(map(len, tallies.reviews[at].texts.values()))
            if size + length <= room:
                size += length
                chosen.append(at)
        packed = _packed({at: _quote(tallies, at) for at in sorted(chosen)})
        if len(packed) <= max_bytes or not chosen:
            return packed, len(chosen)
        room = 0.95 * size * max_bytes / len(packed)


def _quote(tallies: Tallies, at: int) -> dict[str, Any]:
    review = tallies.reviews[at]
    columns = list(review.texts)
    return {
        "row": review.number,
        "texts": list(review.texts.items()),
        "textOf": [columns.index(mention.column) for mention in review.mentions],
        "date": cell(review, tallies.date_column) if tallies.date_column else "",
        "marks": [mention.marks for mention in review.mentions],
        "sure": [one.confidence and round(one.confidence, 2) for one in review.mentions],
    }


def _coded(values: Sequence[str]) -> dict[str, list[Any]]:
    codes = {name: code for code, (name, _) in enumerate(Counter(values).most_common())}
    return {"names": list(codes), "codes": [codes[value] for value in values]}


def _packed(content: Any) -> str:
    text = json.dumps(content, ensure_ascii=False, separators=(",", ":"))
    return base64.b64encode(gzip.compress(text.encode(errors="replace"), 5, mtime=0)).decode()
