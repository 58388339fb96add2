"""What is grouped into themes: the distinct things that a file's reviews say."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self, TypeAlias

import numpy as np

from absa_tf.data.topics import opinion_phrase

Embed: TypeAlias = Callable[[Sequence[str]], np.ndarray]
"""From short texts to unit vectors, such as a model's `embed`."""

_FILLERS = {
    *("a", "an", "the", "absolutely", "completely", "extremely", "highly", "incredibly", "just"),
    *("quite", "really", "so", "super", "totally", "truly", "very"),
}
# An opinion such as "no" or "lack of" reads well only with its aspect after it.
_QUANTITY = re.compile(
    r"(\w+ )?(no|zero|few|fewer|little|less|more)|(not|too) (enough|many|much)|(\w+ ){1,2}of"
)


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
    def noun(self) -> str:
        """The aspect, such that "Apps", "app" and "application" compare equal."""
        noun = " ".join(self.term.lower().split()).removesuffix("s")
        return "app" if noun == "application" else noun

    def is_about(self, subject: str) -> bool:
        """Whether the aspect is that noun or a kind of it, as "banking app" is of "app"."""
        return subject in (self.noun, self.noun.partition(" ")[2] or self.noun)

    @property
    def label(self) -> str:
        """The phrase for people to read: "no parking", "seating: too hard"."""
        if not self.term or f" {self.term} ".lower() in f" {self.words} ".lower():
            return opinion_phrase("", self.words)
        if _QUANTITY.fullmatch(self.words.lower()):
            return opinion_phrase("", f"{self.words} {self.term}")
        return opinion_phrase(f"{self.term}:", self.words)


@dataclass(frozen=True)
class Findings:
    """Distinct findings, with how often each occurs and its phrase's vector."""

    items: list[Finding]
    counts: np.ndarray
    vectors: np.ndarray
    subject: str = ""
    """Any noun that was left out of the phrases: see `find_subject`."""

    @classmethod
    def embedded(cls, counts: Mapping[Finding, int], embed: Embed, subject: str = "") -> Self:
        """Sorted, so that the order of a file's rows does not change its themes."""
        items = sorted(counts)
        texts = [_gist(one, subject) for one in items]
        rows = {text: row for row, text in enumerate(dict.fromkeys(texts))}
        vectors = embed(list(rows))[[rows[text] for text in texts]]
        return cls(items, np.array([counts[one] for one in items]), vectors, subject)

    def __len__(self) -> int:
        return len(self.items)

    def take(self, rows: np.ndarray) -> Self:
        items = [self.items[row] for row in rows]
        return type(self)(items, self.counts[rows], self.vectors[rows], self.subject)

    def centre(self, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        return unit(self.counts[rows].astype(np.float32) @ self.vectors[rows])

    def has_polarity(self, polarity: str) -> np.ndarray:
        return np.array([one.polarity == polarity for one in self.items], bool)


def _gist(finding: Finding, subject: str) -> str:
    """The words that carry the meaning. Fewer are quicker to embed, and more often repeat."""
    phrase = (finding.is_about(subject) and opinion_phrase("", finding.words)) or finding.phrase
    words = dict.fromkeys(word for word in phrase.split() if word not in _FILLERS)
    return " ".join(words) or phrase


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
