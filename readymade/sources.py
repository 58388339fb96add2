"""The data that the shipped weights may learn from, by source."""

import functools
import random
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from absa_tf.data import data_files, read_examples
from absa_tf.data.corpora.leaks import unseen_texts
from absa_tf.records import Example
from readymade import public
from readymade.documents import documents
from readymade.headings import with_headings
from readymade.labels import DATA, read_labels
from readymade.lists import composed_lists, is_non_answer
from readymade.measure import feedback

LABELS = ["negative", "neutral", "positive"]
PUBLIC = ("dmaste", "mams", "tsa-md")
DEV_DOMAINS = ("cafe", "insurance", "camera", "es-services", "de-services")
"""Never trained on, so that choices are made on unseen domains and topic names."""
_IS_OTHER_LANGUAGE = {"english": False, "other-languages": True}
_HARD_CASES = (
    *("asks-app-stores", "asks-reviews", "brands-and-thanks", "carried-aspects"),
    *("names-and-compounds", "quiet-*", "rivals-and-before", "run-ons", "soft-requests", "typed-*"),
)
"""Written for the kinds of mistake that a model made on dev."""
_LISTS = 4_000
_MOST_WORDS = 22  # Short texts give more varied examples for what the teacher costs.
_UNLABELLED = {
    name: (f"documents/dmaste/{name}.txt.gz", None) for name in ("electronics", "fashion", "home")
} | {
    name: (f"feedback/learn/{name}.csv.gz", "text")
    for name in ("banking77", "cebab", "opinosis", "steam")
}


@functools.cache
def source(name: str, part: str = "train") -> list[Example]:
    """A public set, this project's `english` or `other-languages` rows, or `lists` made of those.

    `with-reasons`, `without-reasons`, `hard-cases` and `non-answers` are parts of `english`.
    `feedback` has only a dev part: texts from sources that nothing is trained on.
    """
    if name in PUBLIC:
        return read_examples(data_files(name, part))
    return _SOURCES[name](part)


def _english(part: str, is_wanted: Callable[[Example], bool]) -> list[Example]:
    return list(filter(is_wanted, source("english", part)))


def _hard_cases() -> list[Example]:
    files = [path for stem in _HARD_CASES for path in DATA.glob(f"written/{stem}.jsonl")]
    return with_headings([one for path in sorted(files) for one in read_labels(path)])


def _has_reasons(example: Example) -> bool:
    """These rows follow the whole guide, and are the longer and messier ones."""
    is_labelled = bool(example.opinions or example.question)
    return is_labelled and all(one.reason for one in example.opinions)


@functools.cache
def _own_rows(name: str, part: str) -> list[Example]:
    examples = [
        example
        for path in sorted([*DATA.glob("written/*.jsonl"), *DATA.glob("real/*.jsonl")])
        if (path.stem in DEV_DOMAINS) == (part == "dev")
        and bool(re.match(r"(es|fr|de|nl|zh)-", path.stem)) == _IS_OTHER_LANGUAGE[name]
        for example in read_labels(path)
    ]
    kept = set(unseen_texts((one.text for one in examples), _held_out()))
    return [one for one in examples if one.text in kept]


_SOURCES: dict[str, Callable[[str], list[Example]]] = {
    "english": lambda part: with_headings(_own_rows("english", part)),
    "other-languages": lambda part: with_headings(_own_rows("other-languages", part)),
    "with-reasons": lambda part: _english(part, _has_reasons),
    "without-reasons": lambda part: _english(part, lambda one: not _has_reasons(one)),
    # Most exports do not say what was asked.
    "non-answers": lambda part: [
        replace(one, question="") for one in _english(part, is_non_answer)
    ],
    "hard-cases": lambda _: _hard_cases(),
    "lists": lambda part: with_headings(composed_lists(_own_rows("english", part), _LISTS)),
    "cebab": lambda _: public.cebab(),
    "roast-phones": lambda _: public.roast_phones(),
    "feedback": lambda _: [one for examples in feedback("dev").values() for one in examples],
}


def unseen(name: str | Path) -> list[Example]:
    """A set to score on, less the sentences that it shares with MAMS or another source."""
    return untrained(read_examples(data_files(name)))


def untrained(examples: list[Example]) -> list[Example]:
    trained = (one.text for each in PUBLIC for one in source(each))
    kept = set(unseen_texts((one.text for one in examples), trained))
    return [one for one in examples if one.text in kept]


def unlabelled(name: str) -> list[tuple[str, str]]:
    """Texts for the teacher to label, each with its question, in a fixed random order."""
    if name in _UNLABELLED:
        texts = [part for text in documents(*_UNLABELLED[name]) for part in _short_parts(text)]
    elif name == "roast-phones":
        texts = [part for one in source(name) for part in _short_parts(one.text)]
    else:  # A labelled source's own texts: the teacher's chances say more than its labels do.
        return _shuffled([(one.text, one.question) for one in source(name)])
    return _shuffled([(text, "") for text in unseen_texts(texts, _held_out())])


def _short_parts(text: str) -> list[str]:
    """A long review in runs of whole sentences."""
    parts = [""]
    for sentence in re.split(r"(?<=[.!?] )", text):
        if len((parts[-1] + sentence).split()) > _MOST_WORDS:
            parts.append("")
        parts[-1] += sentence
    return [part.strip() for part in parts if 0 < len(part.split()) <= _MOST_WORDS]


def _shuffled(rows: list[tuple[str, str]]) -> list[tuple[str, str]]:
    return random.Random(0).sample(rows, len(rows))


@functools.cache
def _held_out() -> list[str]:
    """The reviews in `documents/dmaste` include some of DMASTE's dev and test reviews."""
    names = ("dmaste:dev", "dmaste:test", "dmaste-unseen")
    return [one.text for name in names for one in read_examples(data_files(name))]
