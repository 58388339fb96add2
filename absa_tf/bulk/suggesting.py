"""Which answered reviews would teach a model most.

The least sure reviews alone make a poor batch: they are alike, and many are outliers. So a review
is worth the sum, over its words, of how doubtful, how common and how new to the batch each is.
"""

import heapq
import math
import statistics
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from absa_tf.data.words.pattern import find_words
from absa_tf.data.words.terms import fold
from absa_tf.inference.layout import Record

_LEAST_DOUBT = 0.15  # A model is also wrong where it is sure, most of all in what it misses.
_UNLINKED_DOUBT = 0.5  # An aspect that no opinion judges is wrong, or its opinion was missed.
_TOPIC_SHARE = 0.5
_LONG = 3  # Times the median length.


class _Word(NamedTuple):
    text: str
    doubt: float | None
    """Of the findings that cover it; None if there are none."""


def most_worth_labelling(records: Sequence[Record], count: int) -> list[Record]:
    """The best first, chosen greedily. The same records give the same choice."""
    answered = (one for one in records if one["text"] and not one["error"])
    distinct = list({(fold(one["text"]), one.get("question")): one for one in answered}.values())
    if not distinct:
        return []
    reviews = list(map(_words, distinct))
    offers, costs = list(_offers(reviews)), _costs(list(map(len, reviews)))
    shown: Counter[str] = Counter()

    def rank(index: int) -> tuple[float, int]:
        worth = sum(offer / (1 + shown[word]) for word, offer in offers[index].items())
        return -worth / costs[index], index

    # Lazy greedy selection: a review's worth only falls as others are chosen, so its stored worth
    # is an upper bound, and only the review at the head of the queue needs computing again.
    queue = sorted(map(rank, range(len(distinct))))
    chosen: list[Record] = []
    while queue and len(chosen) < count:
        _, index = heapq.heappop(queue)
        if queue and (fresh := rank(index)) > queue[0]:
            heapq.heappush(queue, fresh)
            continue
        chosen.append(distinct[index])
        shown.update(offers[index].keys())
    return chosen


def _offers(reviews: Sequence[list[_Word]]) -> Iterator[dict[str, float]]:
    """For each review, what labelling each of its words there would teach."""
    uses = Counter(word.text for words in reviews for word in words)
    marks = Counter(word.text for words in reviews for word in words if word.doubt is not None)
    spread = Counter(text for words in reviews for text in {word.text for word in words})
    for words in reviews:
        offers: dict[str, float] = {}
        for text, doubt in words:
            # A missed finding has no confidence to go by. So a word also counts as doubtful if the
            # model marks it here and not in other reviews, or the other way round.
            unlike = marks[text] if doubt is None else uses[text] - marks[text]
            doubts = _LEAST_DOUBT + (doubt or 0) + unlike / uses[text]
            # A word that no other review has is worth nothing, which keeps outliers out.
            offers[text] = max(offers.get(text, 0), doubts * math.log(spread[text]))
        yield offers


def _costs(lengths: Sequence[int]) -> list[float]:
    """The effort to label each review: a fixed part plus its length, and more if very long."""
    usual = max(1, statistics.median(lengths))
    return [(usual + length) * max(1, length / (_LONG * usual)) for length in lengths]


def _words(record: Record) -> list[_Word]:
    doubts: dict[int, float] = {}
    for finding, doubt in _doubts(record):
        for at in range(finding["start"], finding["end"]):
            doubts[at] = max(doubts.get(at, 0), doubt)
    return [_Word(fold(word[0]), doubts.get(word.start())) for word in find_words(record["text"])]


def _doubts(record: Record) -> Iterator[tuple[Record, float]]:
    opinions = record.get("opinions")
    for one in opinions or ():
        yield one, 1 - one["confidence"] + _TOPIC_SHARE * (1 - one.get("topic_confidence", 1))
    judged = {one["aspect"] for one in opinions or ()}
    for index, one in enumerate(record["aspects"]):
        is_unlinked = opinions is not None and index not in judged
        yield one, 2 - one["confidence"] - one.get("presence", 1) + _UNLINKED_DOUBT * is_unlinked
