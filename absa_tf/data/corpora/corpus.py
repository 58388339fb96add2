"""The training, dev and test data that a config names, checked before any training starts."""

import hashlib
import json
import logging
import random
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, is_dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from absa_tf.config import DataConfig
from absa_tf.data.corpora.datasets import data_files, dataset_parts
from absa_tf.data.corpora.splits import split_dev
from absa_tf.data.labelled.labels import order_labels
from absa_tf.data.labelled.reading import read_documents, read_examples
from absa_tf.data.rows.options import ReadOptions
from absa_tf.errors import InputError
from absa_tf.records import CONFLICT, Document, Example

logger = logging.getLogger(__name__)
Item = TypeVar("Item", Example, Document)


@dataclass(frozen=True)
class Corpus(Generic[Item]):
    train: list[Item]
    dev: list[Item]
    test: list[Item]
    labels: list[str]

    @property
    def has_documents(self) -> bool:
        return isinstance(self.train[0], Document)

    def fingerprint(self) -> str:
        """Changes when anything that training or selection sees does."""
        content = json.dumps([self.train, self.dev], default=_as_json, sort_keys=True)
        return hashlib.sha256(content.encode()).hexdigest()

    def counts(self) -> dict[str, Any]:
        splits = {"train": self.train, "dev": self.dev, "test": self.test}
        return {
            name: {
                "texts": len(items),
                **dict(sorted(_label_counts(items).items())),
                **_others(items),
            }
            for name, items in splits.items()
            if items
        }


def load_examples(
    config: DataConfig, options: ReadOptions | None = None, known_labels: Sequence[str] = ()
) -> Corpus[Example]:
    """The labels are `known_labels` if the training data has no others, and otherwise its own."""
    if config.name and config.train:
        raise InputError("give either a data name (--data) or training files (--train), not both")
    train, dev, test = config.train, _named(config.dev), _named(config.test)
    if not train:
        name = config.name or "sample"
        parts = dataset_parts(name)
        train = (f"{name}:train",)
        dev = dev or [f"{name}:dev"] * ("dev" in parts)
        test = test or [f"{name}:test"] * ("test" in parts)
        if name == "sample":
            logger.info("The sample is small and model-labelled: its score is no benchmark.")
    return _load(read_examples, train, dev, test, config, options, known_labels)


def _named(sources: str | Sequence[str] | None) -> list[str]:
    return list(filter(None, [sources] if isinstance(sources, str) else sources or ()))


def load_documents(config: DataConfig, options: ReadOptions | None = None) -> Corpus[Document]:
    if not config.train:
        raise InputError("pretrain needs documents: give --train FILE, with text and label")
    dev, test = _named(config.dev), _named(config.test)
    return _load(read_documents, config.train, dev, test, config, options)


def _load(
    read: Callable[..., list[Item]],
    train_files: Sequence[str],
    dev_files: Sequence[str],
    test_files: Sequence[str],
    config: DataConfig,
    options: ReadOptions | None,
    known_labels: Sequence[str] = (),
) -> Corpus[Item]:
    problems: list[str] = []

    def attempt(sources: Sequence[str], part: str) -> list[Item]:
        try:
            paths = [path for source in sources for path in data_files(source, part)]
            return read(paths, options or ReadOptions()) if paths else []
        except InputError as error:
            problems.append(str(error))
            return []

    train = attempt(train_files, "train")
    dev, test = attempt(dev_files, "dev"), attempt(test_files, "test")
    if problems:
        raise InputError("\n".join(problems))
    labels = order_labels(_labels(train))
    if labels and set(labels) < set(known_labels):
        labels = list(known_labels)
    if len(labels) < 2:
        raise InputError(f"training needs at least two labels; the data has {labels or 'none'}")
    for files, items in ((dev_files, dev), (test_files, test)):
        if files:
            check_labels(items, labels, ", ".join(files))
    if not dev_files:
        train, dev = split_dev(train, config.dev_fraction, config.split_seed)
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
    found = _labels(items)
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


def _labels(items: Sequence[Item]) -> list[str]:
    examples = [item for item in items if isinstance(item, Example) and item.marks_opinions]
    judged = Counter(opinion.polarity for example in examples for opinion in example.opinions)
    del judged[CONFLICT]
    return list(_label_counts(items) + judged)


def _others(items: Sequence[Item]) -> Counter[str]:
    examples = [item for item in items if isinstance(item, Example)]
    unscored = Counter(
        f"{aspect.polarity or 'unlabelled'} (left out of polarity)"
        for example in examples
        for aspect in example.aspects
        if not aspect.is_scored
    )
    return unscored + Counter(opinions=sum(len(example.opinions) for example in examples))


def _as_json(value: Any) -> Any:
    """A record's fields, or an array's digest."""
    if not is_dataclass(value):
        return hashlib.sha256(value.tobytes()).hexdigest()
    # Defaults are left out, so that adding a field changes no stored fingerprint.
    defaults = {one.name: one.default for one in fields(value)}
    return {name: one for name, one in vars(value).items() if one != defaults[name]}
