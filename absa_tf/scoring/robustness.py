"""Probes of whether an answer is about the aspect asked, built from any labelled file."""

import random
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from absa_tf.data.words.clauses import OPPOSITE, conjunctions_for, mid_sentence, open_ended
from absa_tf.records import Analyzer, AspectPrediction, Example
from absa_tf.scoring.evaluation import Evaluation

_LONGEST_CLAUSE_WORDS = 12
# Only where the verb is followed by one last word, such as "the soup was (really) cold."
_VERB_AND_OPINION = re.compile(
    r" (?:is|was|are|were) (?P<not>not )?(?:(?:very|really|so|too) )?"
    r"(?!not\b)\w+(?=\s*(?:[.,!;]|$))"
)


class Probe(NamedTuple):
    text: str
    span: tuple[int, int]
    expected: str


def probe_robustness(
    model: Analyzer, examples: Sequence[Example], evaluation: Evaluation, seed: int = 0
) -> dict[str, dict[str, Any]]:
    """How often an answer that was right goes wrong when its sentence is altered.

    `added_clause` appends another sentence of the file, about other aspects and of another
    polarity: the answer must stay. `agreeing_clause` appends one of the same polarity, to catch a
    model that merely says the opposite of the other clause. `negation` adds or removes an English
    "not": the answer must turn.
    """
    right = [
        (examples[int(example)].text, answer)
        for example, answer, is_right in zip(
            evaluation.example,
            evaluation.answers,
            evaluation.predicted == evaluation.truth,
            strict=True,
        )
        if is_right
    ]
    kinds = {
        "added_clause": _added_clauses(right, examples, seed, agreeing=False),
        "agreeing_clause": _added_clauses(right, examples, seed, agreeing=True),
        "negation": _negations(right),
    }
    return {name: _try(model, probes) for name, probes in kinds.items()}


def _added_clauses(
    right: list[tuple[str, AspectPrediction]],
    examples: Sequence[Example],
    seed: int,
    agreeing: bool,
) -> list[Probe]:
    generator = random.Random(seed)
    conjunctions = conjunctions_for(example.text for example in examples)
    clauses = [
        example
        for example in examples
        if len({aspect.polarity for aspect in example.aspects}) == 1
        and example.aspects[0].is_scored
        and example.aspects[0].polarity != "neutral"
        and len(example.text.split()) <= _LONGEST_CLAUSE_WORDS
    ]
    probes = []
    for text, answer in right:
        opening = open_ended(text)
        fitting = (
            clause
            for clause in generator.sample(clauses, min(len(clauses), 50))
            if (clause.aspects[0].polarity == answer.polarity) == agreeing
            and answer.term.lower() not in clause.text.lower()
        )
        if answer.end <= len(opening) and (clause := next(fitting, None)):
            joined = (
                f"{opening}{generator.choice(conjunctions)} {mid_sentence(clause.text.strip())}"
            )
            probes.append(Probe(joined, (answer.start, answer.end), answer.polarity))
    return probes


def _negations(right: list[tuple[str, AspectPrediction]]) -> list[Probe]:
    probes = []
    for text, answer in right:
        opinion = _VERB_AND_OPINION.match(text, answer.end)
        if opinion and answer.polarity in OPPOSITE:
            verb, *rest = opinion[0].split()
            changed = " ".join([verb, *(rest[1:] if opinion["not"] else ["not", rest[-1]])])
            altered = f"{text[: answer.end]} {changed}{text[opinion.end() :]}"
            probes.append(Probe(altered, (answer.start, answer.end), OPPOSITE[answer.polarity]))
    return probes


def _try(model: Analyzer, probes: list[Probe]) -> dict[str, Any]:
    texts, spans = [one.text for one in probes], [[one.span] for one in probes]
    predictions = model.predict(texts, spans, check_language=False)
    failures = sum(
        [aspect.polarity for aspect in prediction.aspects] != [probe.expected]
        for probe, prediction in zip(probes, predictions, strict=True)
    )
    return {"count": len(probes), "failure_rate": failures / len(probes) if probes else None}
