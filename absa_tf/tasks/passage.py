"""A training text as the tasks see it: labels on ranges of words."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple, TypeAlias

from absa_tf.records import SoftTargets

UNSCORED = -1


class Mark(NamedTuple):
    """An aspect's words, and the index of its polarity."""

    first: int
    stop: int
    """The index after the last word, as in a slice."""
    label: int = UNSCORED
    topics: tuple[str, ...] = ()
    is_sought: bool = True
    """Whether extraction should find it. A model with opinions skips unjudged neutral ones."""
    term: str = ""


class Link(NamedTuple):
    """An opinion's words, and those of its aspect: `(0, 0)` if it has none."""

    first: int
    stop: int
    aspect: tuple[int, int]
    label: int
    topic: str | None = None
    request: bool | None = None
    reason: str | None = None
    phrase: str = ""
    """The aspect's and the opinion's words together, to serve as an example of the topic."""


class Passage(NamedTuple):
    text: str
    words: int
    aspects: tuple[Mark, ...] = ()
    opinions: tuple[Link, ...] | None = None
    """None if the data does not mark opinions."""
    lists_aspects: bool = True
    """Whether `aspects` is complete, so that every other word can be taught as no aspect."""
    guidance: tuple[float, ...] = ()
    """The attention of ATN's document model on each word."""
    question: str = ""
    soft: Mapping[str, SoftTargets] = MappingProxyType({})
    """A teacher's soft targets, with spans as ranges of words."""

    @property
    def scored(self) -> list[Mark]:
        return [mark for mark in self.aspects if mark.label != UNSCORED]


Batch: TypeAlias = list[Passage]
