"""Lists and short answers, put together from the parts of labelled rows.

A small model otherwise learns that "location" is praise, instead of reading the heading or the
emoji beside it. Every item, question and emoji comes from the labels.
"""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from absa_tf.data.words.clauses import OPPOSITE
from absa_tf.data.words.pattern import EMOJI
from absa_tf.records import Example
from readymade.labels import labelled

_SHORT_HEADING = re.compile(r"[A-Za-z ]{3,16}")
_LINKING_WORDS = re.compile(" (?:(?:is|are|was|were) )?")
_BULLETS = ("", "", "- ", "• ", "* ")
_SIGNS = {"positive": "+", "negative": "-"}


class Part(NamedTuple):
    """Some text, with its labels as `labelled` takes them."""

    text: str
    pairs: Sequence[list] = ()


class Composer:
    def __init__(self, examples: Sequence[Example], seed: int = 0) -> None:
        self._draw = random.Random(seed)
        self._terms: list[tuple[str, str | None]] = []
        self._statements: list[Part] = []
        self._non_answers = [one.text for one in examples if is_non_answer(one)]
        questions: dict[str, Counter[str]] = defaultdict(Counter)
        emoji: dict[str, Counter[str]] = defaultdict(Counter)
        for example in examples:
            for opinion in example.opinions:
                if opinion.polarity not in OPPOSITE:
                    continue
                words = example.text[opinion.start : opinion.end]
                aspect = None if opinion.aspect is None else example.aspects[opinion.aspect]
                if re.match(EMOJI, words) and len(words) < 4:
                    emoji[words][opinion.polarity] += 1
                elif aspect and aspect.term == words and example.question:
                    questions[example.question][opinion.polarity] += 1
                if aspect and re.fullmatch(r"[a-z][a-z -]{2,24}", aspect.term):
                    self._terms.append((aspect.term, opinion.topic))
            self._statements += _statements(example)
        self._questions, self._emoji = _by_side(questions), _by_side(emoji)
        self._headings = {
            side: [one for one in found if _SHORT_HEADING.fullmatch(one)]
            for side, found in self._questions.items()
        }

    def compose(self) -> Example:
        makers = [self._answer, self._headed, self._signed, self._with_emoji, self._lines]
        question, parts = self._draw.choices(makers, [3, 3, 1.5, 2, 4])[0]()
        text, pairs = "", []
        for part in parts:
            pairs += [
                [*(at if at is None else at + len(text) for at in pair[:4]), *pair[4:]]
                for pair in part.pairs
            ]
            text += part.text
        return labelled(text, pairs, question)

    def _answer(self) -> tuple[str, list[Part]]:
        side = self._draw.choice([*OPPOSITE])
        question = self._draw.choice(self._questions[side])
        if self._draw.random() < 0.15:
            return self._draw.choice([question, ""]), [Part(self._draw.choice(self._non_answers))]
        separator = self._draw.choice([", ", ", ", "\n", " and ", "; "])
        return question, _joined(self._items(side), separator)

    def _headed(self) -> tuple[str, list[Part]]:
        bullet, is_inline = self._draw.choice(_BULLETS), self._draw.random() < 0.5
        between = self._draw.choice([". ", "\n", " "]) if is_inline else "\n"
        colon = self._draw.choice([": ", ": ", " - "] if is_inline else [":\n", "\n"])
        parts = []
        for side in self._draw.sample([*OPPOSITE], 2):
            items = _joined(self._items(side), ", " if is_inline else f"\n{bullet}")
            heading = self._draw.choice(self._headings[side]) + colon + bullet * (not is_inline)
            parts += [Part(between), Part(heading), *items]
        return "", parts[1:]

    def _signed(self) -> tuple[str, list[Part]]:
        space, sides = self._draw.choice([" ", " ", ""]), self._draw.sample([*OPPOSITE], 2)
        items = [(side, item) for side in sides for item in self._items(side)]
        parts = [one for side, item in items for one in (Part(f"\n{_SIGNS[side]}{space}"), item)]
        return "", [Part(parts[0].text.lstrip()), *parts[1:]]

    def _with_emoji(self) -> tuple[str, list[Part]]:
        items, space = [], self._draw.choice([" ", " ", ": ", ""])
        for side in self._draw.choices([*OPPOSITE], k=self._draw.randint(1, 3)):
            (term, topic), emoji = self._term(), self._draw.choice(self._emoji[side])
            text = term + space + emoji
            pair = [len(text) - len(emoji), len(text), 0, len(term), side, topic]
            items.append(Part(text, [pair]))
        return "", _joined(items, self._draw.choice([" ", " ", ", ", "\n"]))

    def _lines(self) -> tuple[str, list[Part]]:
        bullet, line_end = self._draw.choice(_BULLETS), self._draw.choice(["\n", "\n", "<br/>"])
        lines = self._draw.sample(self._statements, self._draw.randint(2, 4))
        if self._draw.random() < 0.7:
            lines = [one._replace(text=one.text[0].upper() + one.text[1:]) for one in lines]
        return "", [Part(bullet), *_joined(lines, line_end + bullet)]

    def _items(self, side: str) -> list[Part]:
        terms = [self._term() for _ in range(self._draw.randint(1, 3))]
        return [Part(term, [[0, len(term), 0, len(term), side, topic]]) for term, topic in terms]

    def _term(self) -> tuple[str, str | None]:
        term, topic = self._draw.choice(self._terms)
        return self._draw.choice([term, term.capitalize()]), topic


def composed_lists(examples: Sequence[Example], count: int) -> list[Example]:
    composer = Composer(examples)
    return [composer.compose() for _ in range(count)]


def is_non_answer(example: Example) -> bool:
    return bool(example.question) and not example.opinions and len(example.text) < 30


def _statements(example: Example) -> list[Part]:
    """Each aspect with an opinion close to it, as in "staff were rude" or "fast delivery"."""
    parts = []
    for one in example.opinions:
        if one.aspect is None or one.request is not False or one.start is None or one.end is None:
            continue
        aspect = example.aspects[one.aspect]
        start, end = min(aspect.start, one.start), max(aspect.end, one.end)
        text = example.text[start:end]
        between = example.text[min(aspect.end, one.end) : max(aspect.start, one.start)]
        if _LINKING_WORDS.fullmatch(between) and text.isascii() and len(text) < 40:
            offsets = [at - start for at in (one.start, one.end, aspect.start, aspect.end)]
            pair = [*offsets, one.polarity, one.topic, one.reason]
            parts.append(Part(text, [pair]))
    return parts


def _by_side(counts: dict[str, Counter[str]]) -> dict[str, list[str]]:
    """Those that only ever stand for one side. The common ones are listed up to three times."""
    return {
        side: [
            key
            for key, one in counts.items()
            if set(one) == {side}
            for _ in range(min(one[side], 3))
        ]
        for side in OPPOSITE
    }


def _joined(items: Sequence[Part], separator: str) -> list[Part]:
    return [part for item in items for part in (Part(separator), item)][1:]
