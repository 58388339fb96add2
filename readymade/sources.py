"""The data that the shipped weights may learn from, by source."""

import gzip
import json
import os
import re
from pathlib import Path

from absa_tf.data import data_files, read_examples
from absa_tf.data.merging import agreed, merge_examples
from absa_tf.records import Aspect, Example, Opinion

DATA = Path(__file__).with_name("data")
PUBLIC = ("dmaste", "mams", "tsa-md")
DEV_DOMAINS = ("cafe", "insurance", "camera", "es-services", "de-services")
"""Never trained on, so that choices are made on unseen domains and topic names."""


def source(name: str, part: str = "train") -> list[Example]:
    """A public set, or this project's own `english` or `other-languages` rows."""
    if name in PUBLIC:
        return read_examples(data_files(name, part))
    return [
        example
        for path in sorted([*DATA.glob("written/*.jsonl"), *DATA.glob("real/*.jsonl")])
        if (path.stem in DEV_DOMAINS) == (part == "dev")
        and bool(re.match(r"[a-z]{2}-(restaurant|products|hotel|services)$", path.stem))
        == {"english": False, "other-languages": True}[name]
        for example in read_labels(path)
    ]


def documents(name: str) -> list[str]:
    """The reviews of a file of `rating #### text` lines in `ABSA_TF_DATA`."""
    with gzip.open(Path(os.environ["ABSA_TF_DATA"], name), "rt", encoding="utf-8") as lines:
        return [line.rstrip("\n").split(" #### ", 1)[-1] for line in lines]


def read_labels(path: Path) -> list[Example]:
    head, *rows = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    texts = documents(head["source"]) if "source" in head else []
    topics = {key: "|".join(wordings) for key, wordings in head["topics"].items()}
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
