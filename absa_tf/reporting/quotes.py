"""Which reviews a page quotes: all of them, or a fair sample that fits its size."""

import heapq
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from absa_tf.records import AspectPrediction
from absa_tf.reporting.reviews import Review
from absa_tf.reporting.scale import Split


class _Quote(NamedTuple):
    priority: float
    aspect: str
    label: str
    size: int
    html: Markup


def pick_quotes(
    reviews: Iterable[Review],
    splits: Mapping[str, Split],
    names: Mapping[str, str],
    render: Callable[[Review, AspectPrediction], Markup],
    max_bytes: int,
) -> dict[tuple[str, str], list[Markup]]:
    """Quotes for each (aspect, label) of `splits`, within `max_bytes` in all.

    Each pair gets one quote before any gets two, and then a number that grows with the root of its
    mentions. Within a pair the choice is uniform, and the same on every run.
    """
    random = np.random.default_rng(0)
    priorities: dict[tuple[str, str], Iterator[float]] = {
        (aspect, label): iter(-random.permutation(count) / math.sqrt(count))
        for aspect, split in splits.items()
        for label, count in split.items()
    }
    kept: list[_Quote] = []
    size = 0
    cutoff = -math.inf
    for review in reviews:
        for mention in review.aspects:
            pair = (names.get(mention.term, ""), mention.polarity)
            priority = next(priorities.get(pair, iter(())), -math.inf)
            if priority <= cutoff:
                continue
            html = render(review, mention)
            quote = _Quote(priority, *pair, len(html.encode(errors="replace")), html)
            heapq.heappush(kept, quote)
            size += quote.size
            while kept and size > max_bytes:
                dropped = heapq.heappop(kept)
                size -= dropped.size
                cutoff = dropped.priority

    quotes = defaultdict(list)
    for quote in sorted(kept, reverse=True):
        quotes[quote.aspect, quote.label].append(quote.html)
    return dict(quotes)
