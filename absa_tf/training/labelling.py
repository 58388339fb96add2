"""A teacher's answers on unlabelled texts, as examples for a student."""

import hashlib
import logging
from collections.abc import Sequence
from pathlib import Path

from absa_tf.bulk.job import Job
from absa_tf.bulk.journal import read_records
from absa_tf.bulk.stream import Task
from absa_tf.data.files import cache_folder
from absa_tf.data.topics import Topics
from absa_tf.inference.layout import Record
from absa_tf.inference.predictor import Predictor
from absa_tf.records import CONFLICT, Aspect, Example, Opinion
from absa_tf.runs.run_folder import digest

logger = logging.getLogger(__name__)


def label_texts(
    teacher: str | Path,
    texts: Sequence[str],
    *,
    topics: Topics | None = None,
    min_confidence: float = 0,
    bfloat16: bool = False,
) -> list[Example]:
    """The answers are kept in the cache, so a second student or a killed job asks nothing twice.

    A span whose polarity is less sure than `min_confidence` is taught without a polarity.
    """
    job = repr((digest(Path(teacher)), topics, bfloat16, list(texts))).encode(errors="replace")
    answers = cache_folder() / "answers" / f"{hashlib.sha256(job).hexdigest()[:24]}.jsonl"
    if answers.is_file():
        logger.info("The teacher's answers are in %s.", answers)
    else:
        logger.info("Asking the teacher about %s texts.", f"{len(texts):,}")
        model = Predictor.load(teacher, topics=topics, bfloat16=bfloat16)
        logger.info(Job(model).to_file((Task({"text": text}) for text in texts), answers))
    return [as_example(one, min_confidence) for one in read_records(answers) if not one["error"]]


def as_example(answer: Record, min_confidence: float = 0) -> Example:
    def polarity(found: Record) -> str:
        return found["polarity"] if found["confidence"] >= min_confidence else CONFLICT

    has_opinions = "opinions" in answer
    aspects = [
        Aspect(one["term"], one["start"], one["end"], polarity(one), topic)
        for one in answer["aspects"]
        for topic in [None if has_opinions else one.get("topic")]
    ]
    opinions = [
        Opinion(one["start"], one["end"], one["aspect"], polarity(one), one.get("topic"))
        for one in answer.get("opinions", ())
    ]
    return Example(answer["text"], tuple(aspects), tuple(opinions), has_opinions, not has_opinions)
