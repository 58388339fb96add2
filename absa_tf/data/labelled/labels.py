"""From labels as people type them to the labels of a model."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

from absa_tf.data.words.terms import fold
from absa_tf.errors import InputError
from absa_tf.records import CONFLICT

_SCALE = (
    "very negative",
    "strongly negative",
    "negative",
    "somewhat negative",
    "slightly negative",
    "neutral",
    "slightly positive",
    "somewhat positive",
    "positive",
    "strongly positive",
    "very positive",
)
_SHORT_FORMS = {"neg": "negative", "neu": "neutral", "neut": "neutral", "pos": "positive"}
_SIGNED = {
    "-2": "very negative",
    "-1": "negative",
    "0": "neutral",
    "1": "positive",
    "2": "very positive",
}
_NUMBER = re.compile(r"[+-]?\d{1,9}(?:[.,]\d+)?")


def order_labels(labels: Iterable[str]) -> list[str]:
    """The distinct labels: known ones from most negative to most positive, then others sorted."""
    distinct = set(labels)
    return [label for label in _SCALE if label in distinct] + sorted(distinct.difference(_SCALE))


def normalize_label(typed: str) -> str:
    """One spelling for `POS` and ` Positive`, for `Very_Negative`, or for `+1` and `1.0`."""
    label = fold(typed).replace("\u2212", "-").strip()
    if _NUMBER.fullmatch(label):
        return f"{float(label.replace(',', '.')) + 0:g}"
    words = re.sub(r"(?<=\w)[_-](?=\w)", " ", label).split()
    return " ".join(_SHORT_FORMS.get(word, word) for word in words)


def normalize_label_map(label_map: Mapping[str, str]) -> dict[str, str]:
    return {normalize_label(str(key)): normalize_label(name) for key, name in label_map.items()}


def settle_labels(
    typed: Counter[str], label_map: Mapping[str, str], *, signed: bool = False
) -> dict[str, str]:
    """What each label of one file means. Those that look like mistakes are left out.

    `signed` says that the file's format defines -1, 0 and 1, so they need not all be present.
    """
    meanings = normalize_label_map(label_map)
    spelled = {label: normalize_label(label) for label in typed}
    unmapped = set(spelled.values()).difference(meanings)
    numbers = {label for label in unmapped if _NUMBER.fullmatch(label)}
    words = unmapped - numbers
    known = {*_SCALE, CONFLICT}
    meanings |= {label: label for label in words & known}

    def rows(labels: Iterable[str]) -> int:
        return sum(count for label, count in typed.items() if spelled[label] in labels)

    three_way = numbers <= {"-1", "0", "1"} and (signed or "-1" in numbers)
    if three_way or ("-2" in numbers and numbers <= set(_SIGNED)):
        meanings |= {number: _SIGNED[number] for number in numbers}
    elif rows(numbers) > rows(words):
        raise InputError(_ambiguous(numbers))
    # Among mostly usual labels an unusual one is a slip; otherwise the file has its own scheme.
    if rows(words - known) > rows(meanings):
        meanings |= {label: label for label in words}
    return {label: meanings[name] for label, name in spelled.items() if name in meanings}


def unknown_label(typed: str) -> str:
    return (
        f"unknown label {typed!r:.60}; correct it, or say what it means with "
        f"--label-map '{typed:.60}=NAME' (a new NAME makes a new class)"
    )


def _ambiguous(numbers: set[str]) -> str:
    ordered = sorted(numbers, key=float)
    names = {
        2: ["negative", "positive"],
        3: ["negative", "neutral", "positive"],
        5: list(_SIGNED.values()),
    }.get(len(ordered), ["NAME"] * 10)
    example = ",".join(f"{number}={name}" for number, name in zip(ordered, names, strict=False))
    return (
        f"the labels {', '.join(ordered[:10])} are ambiguous, as data sets number their classes "
        f"differently; say what they mean, for example --label-map='{example}'"
    )
