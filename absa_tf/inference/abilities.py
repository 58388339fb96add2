"""What a model can do, whether it runs in this process or on a server."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from absa_tf.config import ModelConfig


class Abilities(NamedTuple):
    labels: tuple[str, ...]
    """The polarities, in the order of the model's scores."""
    extracts: bool
    """Whether it finds aspects by itself."""
    finds_opinions: bool = False
    reads_questions: bool = False
    takes_topics: bool = False
    has_topics: bool = False
    """Whether its graph holds topics of its own."""
    embeds: bool = False
    """Whether it learned topics, so that its vectors are fit to find themes with."""
    languages: tuple[str, ...] = ()
    """The ISO 639-1 codes of those that it reads; empty if it does not say."""
    uses_records: bool = False
    """Whether whole texts go to the signature `records`, and not to the padded `analyze`."""

    @classmethod
    def of(cls, settings: ModelConfig, labels: Sequence[str]) -> Self:
        return cls(
            tuple(labels),
            settings.extract,
            finds_opinions=settings.opinions is True,
            reads_questions=settings.questions is True,
            takes_topics=settings.encoder == "transformer",
            embeds=settings.topics is True,
            languages=settings.languages,
        )
