"""The data that the shipped weights may learn from, by source."""

import functools
import gzip
import json
import os
import random
import re
from pathlib import Path

from absa_tf.data import data_files, read_examples
from absa_tf.data.leaks import unseen_texts
from absa_tf.data.merging import agreed, merge_examples
from absa_tf.data.topics import Topics
from absa_tf.records import Aspect, Example, Opinion

DATA = Path(__file__).with_name("data")
LABELS = ["negative", "neutral", "positive"]
PUBLIC = ("dmaste", "mams", "tsa-md")
DEV_DOMAINS = ("cafe", "insurance", "camera", "es-services", "de-services")
"""Never trained on, so that choices are made on unseen domains and topic names."""
_IS_OTHER_LANGUAGE = {"english": False, "other-languages": True}
_MOST_WORDS = 80  # Short reviews hold more opinions for what they cost.


def source(name: str, part: str = "train") -> list[Example]:
    """A public set, or this project's own `english` or `other-languages` rows."""
    if name in PUBLIC:
        return read_examples(data_files(name, part))
    examples = [
        example
        for path in sorted([*DATA.glob("written/*.jsonl"), *DATA.glob("real/*.jsonl")])
        if (path.stem in DEV_DOMAINS) == (part == "dev")
        and bool(re.match(r"(es|fr|de|nl|zh)-", path.stem)) == _IS_OTHER_LANGUAGE[name]
        for example in read_labels(path)
    ]
    kept = set(unseen_texts((one.text for one in examples), _held_out()))
    return [one for one in examples if one.text in kept]


def unseen(name: str | Path) -> list[Example]:
    """A set to score on, less the sentences that it shares with MAMS or another source."""
    return untrained(read_examples(data_files(name)))


def untrained(examples: list[Example]) -> list[Example]:
    trained = (one.text for each in PUBLIC for one in source(each))
    kept = set(unseen_texts((one.text for one in examples), trained))
    return [one for one in examples if one.text in kept]


def unlabelled(name: str) -> tuple[list[str], Topics]:
    """Texts for the teacher to label, in a fixed random order, and topics that suit them."""
    if name == "mams":
        texts, headings = [one.text for one in source(name)], "written/bistro-and-pub"
    else:
        texts, headings = documents(f"documents/dmaste/{name}.txt.gz"), f"real/{name}"
        labelled = {one.text for one in source("english") + source("dmaste")}
        texts = [one for one in texts if one not in labelled and len(one.split()) <= _MOST_WORDS]
    texts = unseen_texts(texts, _held_out())
    random.Random(0).shuffle(texts)
    head = json.loads((DATA / f"{headings}.jsonl").read_text(encoding="utf-8").partition("\n")[0])
    return texts, {topic: [] for topic in _topics(head).values()}


@functools.cache
def _held_out() -> list[str]:
    """The reviews in `documents/dmaste` include some of DMASTE's dev and test reviews."""
    names = ("dmaste:dev", "dmaste:test", "dmaste-unseen")
    return [one.text for name in names for one in read_examples(data_files(name))]


def _topics(head: dict) -> dict[str, str]:
    return {key: "|".join(wordings) for key, wordings in head["topics"].items()}


def documents(name: str) -> list[str]:
    """The reviews of a file of `rating #### text` lines in `ABSA_TF_DATA`."""
    with gzip.open(Path(os.environ["ABSA_TF_DATA"], name), "rt", encoding="utf-8") as lines:
        return [line.rstrip("\n").split(" #### ", 1)[-1] for line in lines]


def read_labels(path: Path) -> list[Example]:
    head, *rows = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    texts = documents(head["source"]) if "source" in head else []
    topics = _topics(head)
    return [_example(row.get("text") or texts[row["row"] - 1], row, topics) for row in rows]


def _example(text: str, row: dict, topics: dict[str, str]) -> Example:
    judged: dict[tuple[int, int], list[str]] = {
        (start, end): ["neutral"] for start, end in row.get("mentions", ())
    }
    for _, _, start, end, polarity, _ in row["opinions"]:
        if start is not None:
            judged.setdefault((start, end), []).append(polarity)
    spans = sorted(judged)
    aspects = [Aspect(text[slice(*span)], *span, agreed(judged[span])) for span in spans]
    opinions = [
        Opinion(first, last, None if at is None else spans.index((at, end)), said, topics.get(key))
        for first, last, at, end, said, key in row["opinions"]
    ]
    return merge_examples([Example(text, tuple(aspects), tuple(opinions), True, False)])[0]
