"""Whether a server still gives the answers that a stopped job has kept.

A name or a version number proves nothing: another model can be exported under both.
"""

import heapq
import math
import random
from collections.abc import Iterable
from typing import Any

from absa_tf.bulk.stream import WorkItem, answer_in_windows
from absa_tf.inference.layout import Record
from absa_tf.records import Analyzer

RECHECKED_ROWS = 200
_TOLERANCE = 1e-3  # Scores move a little with the other rows of a server's batch.


def answers_alike(
    analyzer: Analyzer, answered: Iterable[tuple[WorkItem, Record]], explain: bool
) -> bool:
    """Ask a random sample of the items again."""
    luck = random.Random(0)
    asked = (pair for pair in answered if pair[0].is_asked)
    sample = heapq.nsmallest(RECHECKED_ROWS, asked, key=lambda pair: luck.random())
    windows = answer_in_windows(analyzer, (item for item, _ in sample), explain=explain)
    fresh = [record for window in windows for record in window]
    return _agree(fresh, [record for _, record in sample])


def _agree(one: Any, other: Any) -> bool:
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(_agree(one[key], other[key]) for key in one)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(_agree, one, other))
    if isinstance(one, float) and isinstance(other, float):
        return math.isclose(one, other, abs_tol=_TOLERANCE)
    return bool(one == other)
