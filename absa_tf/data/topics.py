"""The topics that a user gives: names, each with any number of example phrases."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TypeAlias

import numpy as np
import yaml

from absa_tf.config.loading import parse_yaml
from absa_tf.data.words.terms import folded_words
from absa_tf.errors import InputError

MAX_TOPICS = 200
MAX_PHRASE_CHARACTERS = 300
TOPIC_SHARPNESS = 16.0
"""Turns the cosines between an opinion and the topics into logits."""
_JOINING_WORDS = frozenset(("a", "and", "for", "in", "of", "or", "the", "to"))
_NEGATION = re.compile(r"\b(no|not|never|cannot)\b|n['’]t\b")

Topics: TypeAlias = dict[str, list[str]]
TopicSource: TypeAlias = str | Path | Iterable[str] | Mapping[str, Iterable[str] | None]


class _TextLoader(yaml.BaseLoader):
    """Keeps `no` and `5` as text, and refuses the repeated name that YAML would drop."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict:
        read_topics([key.value for key, _ in node.value])
        return super().construct_mapping(node, deep)


def read_topics(source: TopicSource) -> Topics:
    """From names with commas between them, a YAML file, a list of names, or a dict of examples."""
    if isinstance(source, str | Path):
        source = _from_file(Path(source)) if is_topic_file(source) else str(source).split(",")
    pairs = source.items() if isinstance(source, Mapping) else [(name, None) for name in source]
    topics: Topics = {}
    for name, examples in pairs:
        name = re.sub(r"[\t\n]+", " ", _phrase(name, "a topic's name"))
        if name.casefold() in map(str.casefold, topics):
            raise InputError(f"the topic {name!r} is given twice; remove one")
        if len(topics) == MAX_TOPICS:
            raise InputError(f"there are more than {MAX_TOPICS} topics; merge or remove some")
        listed = (
            examples
            if isinstance(examples, Iterable) and not isinstance(examples, str)
            else [examples]
        )
        what = f"an example of the topic {name!r}"
        topics[name] = [] if examples in (None, "") else [_phrase(one, what) for one in listed]
    if not topics:
        raise InputError('there are no topics; give names, such as "price, delivery"')
    return topics


def is_topic_file(source: str | Path) -> bool:
    return isinstance(source, Path) or source.lower().endswith((".yaml", ".yml"))


def wordings(topic: str) -> list[str]:
    """A name as words to read: `|` parts its wordings, and FOOD#QUALITY is "food quality"."""
    parts = (re.sub(r"[#_\s]+", " ", part).strip().lower() for part in topic.split("|"))
    return [part for part in parts if folded_words(part)] or [topic]


def topic_centres(topics: Topics, embed: Callable[[Sequence[str]], np.ndarray]) -> np.ndarray:
    """A unit vector for each topic: the mean of its wordings' and its examples'.

    A wording of several words is also read a word at a time. Read only as a whole, a heading such
    as "online experience app website" is close to none of the things that it lists.
    """
    texts = [
        text
        for name, examples in topics.items()
        for text in (*wordings(name), *_content_words(*wordings(name)), *examples)
    ]
    texts = list(dict.fromkeys(texts))
    vectors = dict(zip(texts, embed(texts), strict=True))

    def of_wording(wording: str) -> np.ndarray:
        return _mean([vectors[wording], _mean([vectors[one] for one in _content_words(wording)])])

    return np.array(
        [
            _mean([*map(of_wording, wordings(name)), *(vectors[one] for one in examples)])
            for name, examples in topics.items()
        ]
    )


def _content_words(*phrases: str) -> list[str]:
    """A phrase with a negation stays whole, since its words alone would say the opposite."""
    words = []
    for phrase in phrases:
        own = [word for word in phrase.split() if word not in _JOINING_WORDS and folded_words(word)]
        words += [phrase] if not own or _NEGATION.search(phrase) else own
    return words


def _mean(vectors: list[np.ndarray]) -> np.ndarray:
    total = np.sum(vectors, 0)
    return total / max(np.linalg.norm(total), 1e-9)


def opinion_phrase(term: str, words: str) -> str:
    """An aspect, if any, and its opinion as one short text, which can be filed under a topic."""
    return " ".join((words if term == words else f"{term} {words}").lower().split())


def _from_file(path: Path) -> list | dict:
    if not path.is_file():
        raise InputError(f"{path} does not exist; give a YAML file, or names with commas between")
    content = parse_yaml(path.read_bytes(), str(path), _TextLoader)
    if not isinstance(content, list | dict):
        raise InputError(f"{path} must map each topic to examples, such as `price: [too dear]`")
    return content


def _phrase(value: object, what: str) -> str:
    if not isinstance(value, str):
        raise InputError(f"{what} must be text; got {value!r}")
    if not folded_words(value):
        raise InputError(f"{what} is empty; remove it, or the stray comma")
    if len(value) > MAX_PHRASE_CHARACTERS:
        raise InputError(f"{what} has over {MAX_PHRASE_CHARACTERS} characters; shorten it")
    return value.strip()
