"""What is grouped into themes: the distinct things that a file's reviews say."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self, TypeAlias

import numpy as np

from absa_tf.data.topics import opinion_phrase

Embed: TypeAlias = Callable[[Sequence[str]], np.ndarray]
"""From short texts to unit vectors, such as a model's `embed`."""


class Finding(NamedTuple):
    """An aspect's `term`, an opinion's `words` and any `topic` so far. Each may be empty."""

    term: str
    words: str
    polarity: str
    request: bool = False
    topic: str = ""

    @property
    def phrase(self) -> str:
        return opinion_phrase(self.term, self.words)

    @property
    def label(self) -> str:
        """The phrase for people to read: "seating: plenty of"."""
        is_said = not self.term or f" {self.term} ".lower() in f" {self.words} ".lower()
        term = "" if is_said else f"{self.term}:"
        return opinion_phrase(term, self.words)


@dataclass(frozen=True)
class Findings:
    """Distinct findings, with how often each occurs and its phrase's vector."""

    items: list[Finding]
    counts: np.ndarray
    vectors: np.ndarray

    @classmethod
    def embedded(cls, counts: Mapping[Finding, int], embed: Embed) -> Self:
        """Sorted, so that the order of a file's rows does not change its themes."""
        items = sorted(counts)
        phrases = {phrase: row for row, phrase in enumerate({one.phrase: 0 for one in items})}
        vectors = embed(list(phrases))[[phrases[one.phrase] for one in items]]
        return cls(items, np.array([counts[one] for one in items]), vectors)

    def __len__(self) -> int:
        return len(self.items)

    def take(self, rows: np.ndarray) -> Self:
        return type(self)([self.items[row] for row in rows], self.counts[rows], self.vectors[rows])

    def centre(self) -> np.ndarray:
        return unit(self.counts @ self.vectors)

    def has_polarity(self, polarity: str) -> np.ndarray:
        return np.array([one.polarity == polarity for one in self.items], bool)


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
