"""Public sets whose labels people gave, and that the package's readers do not cover."""

import ast
import os
import re
from pathlib import Path

from absa_tf.data.labelled.merging import agreed
from absa_tf.data.words.terms import find_term
from absa_tf.records import Aspect, Example
from readymade.documents import documents
from readymade.labels import labelled

CEBAB = "feedback/learn/cebab.csv.gz"
_CEBAB_TERMS = {"food": "food", "service": "service", "ambiance": "ambi[ae]nce|atmosphere"}


def cebab() -> list[Example]:
    """People judged a whole subject, so a row counts only where it has that subject's own word."""
    examples = []
    for row, text in enumerate(documents(CEBAB, "text")):
        found = [
            Aspect(match[0], match.start(), match.end(), polarity)
            for column, term in _CEBAB_TERMS.items()
            if (polarity := documents(CEBAB, column)[row].lower()) in ("positive", "negative")
            if len(matches := list(re.finditer(rf"(?i)\b(?:{term})\b", text))) == 1
            for match in matches
        ]
        if found:
            examples.append(_some_aspects(text, found))
    return examples


def roast_phones() -> list[Example]:
    """Only the aspects' polarities: the opinion spans are much looser than our guide's."""
    examples = []
    for text, quads in _quads("feedback/learn/roast-phones-train.txt").items():
        polarities: dict[str, list[str]] = {}
        for term, _, polarity, _ in quads:
            polarities.setdefault(term.lower(), []).append(polarity)
        found = [
            Aspect(text[slice(*span)], *span, agreed(said))
            for term, said in polarities.items()
            if text.lower().count(term) == 1 and (span := find_term(text, term))
        ]
        if any(one.is_scored for one in found):
            examples.append(_some_aspects(text, found))
    return examples


def quad_examples(name: str) -> list[Example]:
    """A file of quads as opinions. A row with an opinion that has no words is left out."""
    examples = []
    for text, quads in _quads(name).items():
        opinions = [find_term(text, words) for *_, words in quads]
        if all(opinions):
            pairs = [
                [*(opinion or ()), *(find_term(text, term) or (None, None)), polarity, None]
                for opinion, (term, _, polarity, _) in zip(opinions, quads, strict=True)
            ]
            examples.append(labelled(text, pairs, marks_requests=False))
    return examples


def _quads(name: str) -> dict[str, list]:
    lines = Path(os.environ["ABSA_TF_DATA"], name).read_text(encoding="utf-8").splitlines()
    parts = (line.rpartition("####") for line in lines if line)
    return {text: ast.literal_eval(quads) for text, _, quads in parts}


def _some_aspects(text: str, aspects: list[Aspect]) -> Example:
    return Example(text, tuple(sorted(aspects, key=lambda one: one.start)), marks_all_aspects=False)
