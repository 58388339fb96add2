"""A teacher's answers on unlabelled texts, with its soft targets, as examples for a student."""

import json
import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from tqdm import tqdm

from absa_tf.data.topics import Topics
from absa_tf.inference.answers import OK, encode_texts
from absa_tf.inference.cache import cached
from absa_tf.inference.keras_predictor import KerasPredictor
from absa_tf.inference.layout import Record
from absa_tf.inference.outputs import analysis, output_rows
from absa_tf.inference.padding import fits_padded
from absa_tf.records import CONFLICT, Aspect, Example, Opinion, SoftTargets
from absa_tf.runs.run_folder import digest

logger = logging.getLogger(__name__)
_TEXTS_AT_ONCE = 500
_FILE = "targets.npz"


def label_texts(
    teacher: str | Path,
    texts: Sequence[str],
    *,
    questions: Sequence[str] | None = None,
    topics: Topics | None = None,
    min_confidence: float = 0,
    bfloat16: bool = False,
) -> list[Example]:
    """An example for each text that `teacher` accepts, labelled with its answers.

    The answers are cached, so a second student or a restarted job can reuse them. The cache holds
    offsets and scores, and none of the texts' words. A span whose polarity is less sure than
    `min_confidence` is taught without a polarity.
    """
    model = cache(lambda: KerasPredictor.load(teacher, bfloat16))
    encoded_topics = cache(lambda: model().topics_input(topics) if topics else b"")
    identity = (digest(Path(teacher)), topics, bfloat16)
    rows = list(zip(texts, questions or [""] * len(texts), strict=True))
    logger.info("Asking the teacher about %s texts.", f"{len(texts):,}")

    def labelled(some: list[tuple[str, str]]) -> list[Example]:
        return cached(
            "soft-targets",
            (*identity, some),
            lambda folder: _ask(model(), some, encoded_topics(), folder / _FILE),
            lambda folder: _examples(folder / _FILE, some, min_confidence),
        )

    parts = tqdm(_parts(rows), unit="part", leave=False, disable=None)
    return [example for some in parts for example in labelled(some)]


def as_example(answer: Record, min_confidence: float = 0) -> Example:
    """A prediction's record as labels. An unsure polarity is `CONFLICT`, which is not taught."""

    def polarity(found: Record) -> str:
        return found["polarity"] if found["confidence"] >= min_confidence else CONFLICT

    text, has_opinions = answer["text"], "opinions" in answer
    aspects = [
        Aspect(text[one["start"] : one["end"]], one["start"], one["end"], polarity(one), topic)
        for one in answer["aspects"]
        for topic in [None if has_opinions else one.get("topic")]
    ]
    opinions = [
        Opinion(
            one["start"],
            one["end"],
            one["aspect"],
            polarity(one),
            one.get("topic"),
            one.get("request"),
        )
        for one in answer.get("opinions", ())
    ]
    return Example(text, tuple(aspects), tuple(opinions), has_opinions, not has_opinions)


def _parts(rows: list[tuple[str, str]]) -> list[list[tuple[str, str]]]:
    """`rows` in batches. Outputs are padded to the longest text, so long texts shrink a batch."""
    parts: list[list[tuple[str, str]]] = []
    longest = 0
    for row in rows:
        longest = max(longest, len(row[0]))
        if (
            not parts
            or len(parts[-1]) == _TEXTS_AT_ONCE
            or not fits_padded(len(parts[-1]) + 1, longest)
        ):
            parts.append([])
            longest = len(row[0])
        parts[-1].append(row)
    return parts


def _ask(model: KerasPredictor, rows: Sequence[tuple[str, str]], topics: bytes, file: Path) -> None:
    texts, questions = zip(*rows, strict=True)
    outputs, soft = model.graph.teach(encode_texts(texts), encode_texts(questions), [topics])
    answers: list[Record | None] = []
    arrays = {name: one.numpy() for name, one in outputs.items()}
    for row in output_rows(arrays):
        # The empty text keeps the reviews' words out of the cache.
        found = replace(analysis("", row, model.labels), finds_opinions=model.finds_opinions)
        answers.append(found.to_dict() if row["status"].decode() == OK else None)
    scores = {f"{name}/{key}": one[key] for name, one in soft.items() for key in one}
    known = ("aspects", "opinions")
    kept = [one and {key: one[key] for key in known if key in one} for one in answers]
    np.savez(file, **scores, answers=np.bytes_(json.dumps(kept)))


def _examples(file: Path, rows: Sequence[tuple[str, str]], min_confidence: float) -> list[Example]:
    with np.load(file) as stored:
        arrays = dict(stored)
    answers = json.loads(arrays.pop("answers").item())
    names = {key.partition("/")[0] for key in arrays}

    def soft(row: int, name: str) -> SoftTargets:
        own = arrays[f"{name}/row"] == row
        return SoftTargets(arrays[f"{name}/spans"][own], arrays[f"{name}/scores"][own])

    return [
        replace(
            as_example(answer | {"text": text}, min_confidence),
            question=question,
            soft={name: soft(row, name) for name in names},
        )
        for row, (answer, (text, question)) in enumerate(zip(answers, rows, strict=True))
        if answer
    ]
