"""What goes into and comes out of a model.

Offsets count Unicode code points in the text as given, end exclusive: `text[start:end] == term`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeAlias

MAX_TEXT_CHARACTERS = 100_000
MAX_REQUEST_ROWS = 1_024
MAX_ASPECT_WORDS = 96
CONFLICT = "conflict"


@dataclass(frozen=True)
class Aspect:
    """A marked span. `polarity` is None when it is unlabelled, and may be `CONFLICT`."""

    term: str
    start: int
    end: int
    polarity: str | None = None

    @property
    def is_scored(self) -> bool:
        """Whether it counts in polarity training and scoring. Every aspect counts in extraction."""
        return self.polarity not in (None, CONFLICT)


@dataclass(frozen=True)
class Example:
    """A text with all of its marked aspects, in order of position."""

    text: str
    aspects: tuple[Aspect, ...] = ()


@dataclass(frozen=True)
class Document:
    """A text with one overall label, for the teacher."""

    text: str
    label: str


@dataclass(frozen=True)
class WordWeight:
    """How much one word counted towards an aspect's polarity."""

    word: str
    start: int
    end: int
    weight: float


@dataclass(frozen=True)
class AspectPrediction:
    """One aspect's sentiment. `words` is None unless an explanation was asked for."""

    term: str
    start: int
    end: int
    polarity: str
    confidence: float
    scores: dict[str, float]
    words: list[WordWeight] | None = None

    def to_dict(self) -> dict[str, Any]:
        fields = {name: value for name, value in vars(self).items() if name != "words"}
        if self.words is not None:
            fields["words"] = [dict(vars(word)) for word in self.words]
        return fields


@dataclass(frozen=True)
class Prediction:
    """The answer for one text. `error` says why it, or an aspect asked of it, has no answer."""

    text: str
    aspects: list[AspectPrediction] = field(default_factory=list)
    error: str | None = None

    def to_dict(self) -> dict[str, Any]:
        aspects = [aspect.to_dict() for aspect in self.aspects]
        return {"text": self.text, "aspects": aspects, "error": self.error}


AspectQuery: TypeAlias = str | tuple[int, int]
"""A term, or a `(start, end)` span."""

AspectQueries: TypeAlias = Sequence[str | Sequence[AspectQuery] | None]
"""For each text: a term, a list of terms and spans, or None to have its aspects found."""


class Analyzer(Protocol):
    """What the in-process `Predictor` and the gRPC `Client` have in common."""

    @property
    def labels(self) -> list[str]: ...

    @property
    def extracts(self) -> bool: ...

    def predict(
        self, texts: Sequence[str], aspects: AspectQueries | None = None, *, explain: bool = False
    ) -> list[Prediction]: ...
