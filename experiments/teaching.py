"""What a distilled BiLSTM learns from first: more texts, with an encoder's chances as labels."""

import json
import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np

import absa_tf
from absa_tf.data.files import read_json
from absa_tf.inference.cache import cached
from absa_tf.records import Aspect, Example, SoftTargets
from absa_tf.runs.run_folder import digest

_SPLICED, _CROPPED, _REPLACED = 0.5, 0.3, 0.1


def taught(teacher: Path, examples: Sequence[Example]) -> list[Example]:
    """With the teacher's chances for each aspect. It finds the aspects of a text that has none."""
    texts = [one.text for one in examples]
    spans = [[(aspect.start, aspect.end) for aspect in one.aspects] or None for one in examples]

    def write(folder: Path) -> None:
        answers = absa_tf.load(teacher).predict(texts, spans, opinions=False, check_language=False)
        rows = [
            [(one.start, one.end, one.polarity, [*one.scores.values()]) for one in answer.aspects]
            for answer in answers
        ]
        (folder / "answers.json").write_text(json.dumps(rows))

    key = (digest(teacher), texts, spans)
    rows = cached("polarities", key, write, lambda folder: read_json(folder / "answers.json"))
    return [_example(text, found) for text, found in zip(texts, rows, strict=True) if found]


def _example(text: str, found: list[list]) -> Example:
    aspects = tuple(Aspect(text[start:end], start, end, said) for start, end, said, _ in found)
    spans = np.array([(one.start, one.end, 0, 0) for one in aspects], np.int32)
    chances = np.array([one[-1] for one in found], np.float32)
    return Example(text, aspects, soft={"polarity": SoftTargets(spans, chances)})


def variations(examples: Sequence[Example], count: int) -> list[Example]:
    """Unlabelled texts for a domain that has none, after Tang et al. 2019.

    Each keeps an aspect, among words that are spliced from another text, cropped or replaced.
    """
    chance = random.Random(0)
    parts = [
        (one.text[: aspect.start].split(), aspect.term, one.text[aspect.end :].split())
        for one in examples
        for aspect in one.aspects
    ]
    words = [word for one in examples for word in one.text.split()]

    def varied(side: list[str]) -> list[str]:
        return [chance.choice(words) if chance.random() < _REPLACED else word for word in side]

    made = []
    for before, term, after in chance.choices(parts, k=count):
        if chance.random() < _SPLICED:
            before = chance.choice(parts)[0]
        if chance.random() < _CROPPED:
            before = before[chance.randint(0, len(before)) :]
            after = after[: chance.randint(0, len(after))]
        left = "".join(f"{word} " for word in varied(before))
        text = " ".join([left + term, *varied(after)])
        made.append(Example(text, (Aspect(term, len(left), len(left) + len(term)),)))
    return made
