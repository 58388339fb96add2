"""Which terms are one aspect: case, spacing, English plurals and the user's synonyms."""

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Container, Mapping
from pathlib import Path

from absa_tf.data.terms import fold as fold_word
from absa_tf.data.word_pattern import blank_markup
from absa_tf.errors import InputError

_PLURALS = [
    (re.compile(ending), singular)
    for ending, singular in [
        (r"(?<=\w[^\Ws])s$", ""),
        (r"(?<=\w[^aeiou])ies$", "y"),
        (r"(?<=\w)([sxzo]|[cs]h)es$", r"\1"),
        (r"ves$", "f"),
        (r"ves$", "fe"),
        (r"\bmice$", "mouse"),
    ]
]


def fold(term: str) -> str:
    """A term without its case and spacing."""
    return " ".join(fold_word(_plain(term)).split())


def _plain(term: str) -> str:
    """With one ordinary space wherever markup or a space of any width or kind parts its words."""
    return " ".join(re.sub("[\u200b\u2060\ufeff]", " ", blank_markup(term)).split()) or term


def read_synonyms(path: Path) -> dict[str, str]:
    """Map each folded term to its aspect's name, from lines such as `staff, waiter, waitress`."""
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text: save it as UTF-8") from None
    names: dict[str, str] = {}
    for number, cells in enumerate(csv.reader(lines, skipinitialspace=True), 1):
        terms = [cell.strip() for cell in cells if cell.strip()]
        if len(terms) == 1:
            raise InputError(
                f"{path}:{number}: a line is a name and its synonyms, separated by commas, "
                "such as: staff, waiter, waitress"
            )
        for term in terms:
            if names.setdefault(fold(term), terms[0]) != terms[0]:
                raise InputError(
                    f"{path}:{number}: {term!r} already belongs to {names[fold(term)]!r}; "
                    "keep it on one line"
                )
    return names


def aspect_names(terms: Counter[str], synonyms: Mapping[str, str]) -> dict[str, str]:
    """Map each term to the name it is counted under: the user's, or its commonest spelling."""
    known = {fold(term) for term in terms} | set(synonyms)
    chosen = {_singular(term, known): name for term, name in synonyms.items()}
    spellings = defaultdict(list)
    names = {}
    for term, _ in terms.most_common():
        key = _singular(fold(term), known)
        spellings[key].append(term)
        commonest = _plain(spellings[key][0])
        names[term] = synonyms.get(fold(term)) or chosen.get(key) or commonest
    return names


def _singular(term: str, known: Container[str]) -> str:
    # Only a singular that occurs counts, so "lens" and "bass" need no dictionary.
    for ending, replacement in _PLURALS:
        singular = ending.sub(replacement, term)
        if singular != term and singular in known:
            return _singular(singular, known)
    return term
