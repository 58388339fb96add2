"""A training text as the tasks see it: labels on ranges of words."""

from typing import NamedTuple, TypeAlias

UNSCORED = -1


class Mark(NamedTuple):
    """An aspect's words, and the index of its polarity."""

    first: int
    stop: int
    label: int = UNSCORED


class Passage(NamedTuple):
    text: str
    words: int
    aspects: tuple[Mark, ...] = ()
    guidance: tuple[float, ...] = ()
    """A teacher's attention on each word."""

    @property
    def scored(self) -> list[Mark]:
        return [mark for mark in self.aspects if mark.label != UNSCORED]


Batch: TypeAlias = list[Passage]
