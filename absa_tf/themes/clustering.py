"""Groups of vectors that lie close together, by average linkage on a sample."""

import numpy as np
from scipy.cluster import hierarchy

from absa_tf.themes.findings import unit

NO_GROUP = -1
_SAMPLE = 4_000  # Linkage takes quadratic memory. This many still show a theme of 0.3%.
_ROWS_AT_ONCE = 4_096


class Tree:
    """A dendrogram of a seeded sample, built once and cut at any similarity.

    Each vector occurs `counts` times. One with a higher `priority` is likelier to be sampled.
    """

    def __init__(
        self,
        vectors: np.ndarray,
        counts: np.ndarray,
        sample: int = _SAMPLE,
        priority: np.ndarray | None = None,
    ) -> None:
        rows = np.repeat(np.arange(len(counts)), counts)
        if len(rows) > sample:
            chances = None if priority is None else priority[rows] / priority[rows].sum()
            rows = np.sort(np.random.default_rng(0).choice(rows, sample, False, chances))
        self._sample = vectors[rows]
        distances = np.clip(1 - self._sample @ self._sample.T, 0, 2)
        above = distances[~np.tri(len(rows), dtype=bool)]
        self._merges = hierarchy.linkage(above, "average") if len(rows) > 1 else None

    def centres(self, similarity: float, min_size: float = 1) -> np.ndarray:
        """The unit centres of the groups with at least `min_size` sampled rows, largest first.

        Two groups merge if the mean cosine between their members is at least `similarity`.
        """
        if self._merges is None:
            return self._sample[: int(min_size <= 1)]
        group = hierarchy.fcluster(self._merges, 1 - similarity, "distance")
        sizes = np.bincount(group)
        sums = np.zeros((len(sizes), self._sample.shape[1]), np.float32)
        np.add.at(sums, group, self._sample)
        order = np.argsort(-sizes, kind="stable")
        return unit(sums[order[sizes[order] >= max(min_size, 1)]])


def nearest(vectors: np.ndarray, centres: np.ndarray, floor: float) -> np.ndarray:
    """Each vector's closest centre, or `NO_GROUP` if its cosine is below `floor`."""
    groups = np.empty(len(vectors), int)
    for at in range(0, len(vectors), _ROWS_AT_ONCE):
        cosines = vectors[at : at + _ROWS_AT_ONCE] @ centres.T
        padded = np.pad(cosines, ((0, 0), (1, 0)), constant_values=floor)
        groups[at : at + _ROWS_AT_ONCE] = padded.argmax(1) - 1
    return groups


def members(groups: np.ndarray) -> list[np.ndarray]:
    """The rows of each group that has any, from what `nearest` returned."""
    return [np.flatnonzero(groups == group) for group in np.unique(groups[groups != NO_GROUP])]
