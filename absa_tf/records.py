"""What goes into and comes out of a model.

Offsets count Unicode code points in the text as given, end exclusive: `text[start:end] == term`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol, TypeAlias

MAX_TEXT_CHARACTERS = 100_000
MAX_QUESTION_CHARACTERS = 500
MAX_REQUEST_ROWS = 1_024
MAX_ASPECT_WORDS = 96
MAX_PHRASE_WORDS = 320
CONFLICT = "conflict"


@dataclass(frozen=True)
class Aspect:
    """A marked span. `polarity` is None when it is unlabelled, and may be `CONFLICT`."""

    term: str
    start: int
    end: int
    polarity: str | None = None
    topic: str | None = None
    """Of an aspect in a row without opinions. `|` stands between other wordings of one topic."""

    @property
    def is_scored(self) -> bool:
        """Whether it counts in polarity training and scoring. Every aspect counts in extraction."""
        return self.polarity not in (None, CONFLICT)


@dataclass(frozen=True)
class Opinion:
    """A marked judgement. Its offsets are None when the data does not mark its words."""

    start: int | None
    end: int | None
    aspect: int | None
    """An index into the example's aspects, or None when the text names none."""
    polarity: str
    topic: str | None = None
    request: bool | None = None
    """Whether it is a wish, a suggestion or a demand; None if the data does not say."""
    reason: str | None = None
    """A short name for what it says, finer than its topic, such as "long hold times"."""


class SoftTargets(NamedTuple):
    """A teacher's scores for one of a task's outputs on one text, as two NumPy arrays."""

    spans: Any
    """`(rows, 4)`: a span's start and end, then those of a span paired with it, or two zeros."""
    scores: Any
    """`(rows, any)`."""


@dataclass(frozen=True)
class Example:
    """A text with all of its marked aspects and opinions, each in order of position."""

    text: str
    aspects: tuple[Aspect, ...] = ()
    opinions: tuple[Opinion, ...] = ()
    marks_opinions: bool = False
    """Whether opinion words are labelled, so that a word outside `opinions` is none."""
    marks_unjudged: bool = True
    """Whether aspects with no opinion are labelled too, as in SemEval and not in DMASTE."""
    question: str = ""
    """What the text answers, such as a survey's question or the heading "Cons"."""
    marks_all_aspects: bool = True
    """False if only some aspects are labelled, so that the others teach nothing."""
    soft: Mapping[str, SoftTargets] = field(default_factory=dict, repr=False, compare=False)
    """By the name that a task gave them. They take the place of the labels that they cover."""


@dataclass(frozen=True)
class Document:
    """A text with one overall label, for ATN's document model."""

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
    topic: str | None = None
    presence: float | None = None
    """How likely a found span is an aspect at all. Only models that find opinions give it."""

    def to_dict(self) -> dict[str, Any]:
        fields = {name: value for name, value in vars(self).items() if value is not None}
        if self.words is not None:
            fields["words"] = [dict(vars(word)) for word in self.words]
        return fields


@dataclass(frozen=True)
class OpinionPrediction:
    """Words that pass judgement. `aspect` is an index into the text's aspects, or None."""

    text: str
    start: int
    end: int
    aspect: int | None
    polarity: str
    confidence: float
    topic: str | None = None
    scores: dict[str, float] = field(default_factory=dict, repr=False)
    request: bool | None = None
    """Whether it is a wish, a suggestion or a demand; None from a model that did not learn it."""
    topic_confidence: float | None = None
    """The chance of `topic`, or of having none; None unless topics were given."""

    def to_dict(self) -> dict[str, Any]:
        return {
            name: value
            for name, value in vars(self).items()
            if name == "aspect" or (name != "scores" and value is not None)
        }


@dataclass(frozen=True)
class Prediction:
    """The answer for one text. `error` says why it, or an aspect asked of it, has no answer."""

    text: str
    aspects: list[AspectPrediction] = field(default_factory=list)
    error: str | None = None
    opinions: list[OpinionPrediction] = field(default_factory=list)
    extra: dict[str, Any] = field(default_factory=dict, repr=False)
    """The outputs of tasks from outside this package, by name."""
    finds_opinions: bool = field(default=False, repr=False)
    has_topics: bool = field(default=False, repr=False)

    def to_dict(self) -> dict[str, Any]:
        """`opinions` appears only if the model finds them, and `topic` only with topics."""

        def listed(items: Sequence[AspectPrediction | OpinionPrediction]) -> list[dict[str, Any]]:
            return [
                item.to_dict() | ({"topic": item.topic} if self.has_topics else {})
                for item in items
            ]

        fields: dict[str, Any] = {"text": self.text, "aspects": listed(self.aspects)}
        if self.finds_opinions:
            fields["opinions"] = listed(self.opinions)
        return fields | self.extra | {"error": self.error}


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

    @property
    def finds_opinions(self) -> bool: ...

    @property
    def has_topics(self) -> bool: ...

    @property
    def reads_questions(self) -> bool: ...

    @property
    def embeds(self) -> bool: ...

    @property
    def topic_floor(self) -> float: ...

    def embed(self, phrases: Sequence[str]) -> Any: ...

    def predict(
        self,
        texts: Sequence[str],
        aspects: AspectQueries | None = None,
        *,
        explain: bool = False,
        opinions: bool = True,
        questions: str | Sequence[str | None] | None = None,
        check_language: bool = True,
    ) -> list[Prediction]: ...
