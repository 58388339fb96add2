"""The training, dev and test data that a config names, checked before any training starts."""

import hashlib
import logging
import random
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from absa_tf import data
from absa_tf.config import DataConfig
from absa_tf.errors import InputError
from absa_tf.records import Document, Example

logger = logging.getLogger(__name__)
Item = TypeVar("Item", Example, Document)
# Stored trainings and searches hold fingerprints of records that lacked these.
_LATER_FIELDS = (", topic=None", ", opinions=(), marks_opinions=False, marks_unjudged=True")


@dataclass(frozen=True)
class Corpus(Generic[Item]):
    train: list[Item]
    dev: list[Item]
    test: list[Item]
    labels: list[str]

    def fingerprint(self) -> str:
        """Changes when anything that training or selection sees does."""
        described = repr((self.train, self.dev))
        for unused in _LATER_FIELDS:
            described = described.replace(unused, "")
        return hashlib.sha256(described.encode(errors="replace")).hexdigest()

    def counts(self) -> dict[str, Any]:
        splits = {"train": self.train, "dev": self.dev, "test": self.test}
        return {
            name: {
                "texts": len(items),
                **dict(sorted(_label_counts(items).items())),
                **_unscored(items),
            }
            for name, items in splits.items()
            if items
        }


def load_examples(config: DataConfig, options: data.ReadOptions | None = None) -> Corpus[Example]:
    if config.name and config.train:
        raise InputError("give either a data name (--data) or training files (--train), not both")
    train: Sequence[str | Path] = config.train
    dev: str | Path | None = config.dev
    test: str | Path | None = config.test
    if not train:
        named = data.dataset_files(config.name or "sample")
        train, dev, test = [named.train], dev or named.dev, test or named.test
        if config.name in (None, "sample"):
            logger.info("The sample is small and model-labelled: its score is no benchmark.")
    return _load(data.read_examples, train, dev, test, config, options)


def load_documents(config: DataConfig, options: data.ReadOptions | None = None) -> Corpus[Document]:
    if not config.train:
        raise InputError("the teacher needs documents: give --train FILE, with text and label")
    return _load(data.read_documents, config.train, config.dev, config.test, config, options)


def _load(
    read: Callable[..., list[Item]],
    train_files: Sequence[str | Path],
    dev_file: str | Path | None,
    test_file: str | Path | None,
    config: DataConfig,
    options: data.ReadOptions | None,
) -> Corpus[Item]:
    problems: list[str] = []

    def attempt(*files: str | Path | None) -> list[Item]:
        paths = [Path(file) for file in files if file]
        try:
            return read(paths, options or data.ReadOptions()) if paths else []
        except InputError as error:
            problems.append(str(error))
            return []

    train, dev, test = attempt(*train_files), attempt(dev_file), attempt(test_file)
    if problems:
        raise InputError("\n".join(problems))
    labels = data.order_labels(_label_counts(train))
    if len(labels) < 2:
        raise InputError(f"training needs at least two labels; the data has {labels or 'none'}")
    for file, items in ((dev_file, dev), (test_file, test)):
        if file:
            check_labels(items, labels, file)
    if not dev_file:
        train, dev = data.split_dev(train, config.dev_fraction, config.split_seed)
    if config.train_fraction < 1:
        kept = max(1, round(config.train_fraction * len(train)))
        train = random.Random(config.split_seed).sample(train, kept)

    corpus = Corpus(train, dev, test, labels)
    for name, counts in corpus.counts().items():
        logger.info("%s: %s", name, ", ".join(f"{count} {what}" for what, count in counts.items()))
    seen = {item.text for item in train}
    for name, items in (("dev", dev), ("test", test)):
        if shared := sum(item.text in seen for item in items):
            logger.warning("%d %s texts are also in the training data", shared, name)
    return corpus


def check_labels(items: Sequence[Item], labels: Sequence[str], file: str | Path) -> None:
    """Refuse a file that a model with `labels` cannot be scored on."""
    found = _label_counts(items)
    if not found:
        raise InputError(f"{file} has no labelled row to score; give a file with polarities")
    if unknown := [label for label in found if label not in labels]:
        raise InputError(
            f"{file} has the labels {', '.join(unknown)}, but the model's are {', '.join(labels)}; "
            "train on data that has them, or rename them with --label-map"
        )


def _label_counts(items: Sequence[Item]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for item in items:
        if isinstance(item, Document):
            counts[item.label] += 1
        else:
            counts.update(str(aspect.polarity) for aspect in item.aspects if aspect.is_scored)
    return counts


def _unscored(items: Sequence[Item]) -> Counter[str]:
    return Counter(
        f"{aspect.polarity or 'unlabelled'} (left out of polarity)"
        for item in items
        if isinstance(item, Example)
        for aspect in item.aspects
        if not aspect.is_scored
    )
