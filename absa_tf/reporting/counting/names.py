"""Which terms are one aspect: case, spacing, English plurals, near-synonyms and the user's own."""

import csv
import functools
import html
import re
import unicodedata
from collections import Counter
from collections.abc import Container, Mapping
from pathlib import Path

from absa_tf.data.words.pattern import blank_markup
from absa_tf.data.words.terms import fold as fold_word
from absa_tf.errors import InputError

_PLURALS = [
    (re.compile(ending), singular)
    for ending, singular in [
        (r"(?<=\w[^\Ws])s$", ""),
        (r"(?<=\w[^aeiou])ies$", "y"),
        (r"(?<=\w)([sxzo]|[cs]h)es$", r"\1"),
        (r"ves$", "f"),
        (r"ves$", "fe"),
        (r"mice$", "mouse"),
    ]
]
# These look like plurals, but mostly mean something else than their singular.
_NO_PLURAL = re.compile(
    "windows|glasses|goods|works|customs|manners|means|news|spirits|greens|shorts|grounds|arms"
    "|graphics|electronics|pants|tights|braces|chips|sweets|savings|premises|quarters|supports"
)
_ARTICLE_OR_GAP = re.compile(
    r"^(the|this|these|that|those|an?|my|our|their|its) |(?<=\w)[ -]+(?=[^\W\d])"
)
_GENERAL = "product"
_ENTITY = re.compile(r"&(?:amp;)*(#?\w+) ?;")


def fold(term: str) -> str:
    """A term without its case and spacing."""
    return " ".join(fold_word(_plain(term)).split())


def unescaped(words: str) -> str:
    """With "caf&eacute;" as "café", also if it was escaped twice, and with composed accents."""
    characters = _ENTITY.sub(lambda entity: html.unescape(f"&{entity[1]};"), words)
    return unicodedata.normalize("NFC", characters)


def _plain(term: str) -> str:
    """With one ordinary space wherever markup or a space of any width or kind parts its words."""
    spaced = re.sub("[\u200b\u2060\ufeff]", " ", blank_markup(unescaped(term)))
    return " ".join(spaced.split()) or term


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


def spellings(terms: Counter[str]) -> dict[str, str]:
    """Map each term to the commonest of those that differ from it only in case and spacing."""
    commonest: dict[str, str] = {}
    return {term: commonest.setdefault(fold(term), _plain(term)) for term, _ in terms.most_common()}


def aspect_names(
    terms: Counter[str], synonyms: Mapping[str, str], grouping: bool = True
) -> dict[str, str]:
    """Map each term to the name it is counted under: the user's, or its group's commonest term."""
    spelt = spellings(terms)
    if not grouping:
        return {term: synonyms.get(fold(term), spelt[term]) for term in terms}
    near = _near_synonyms()
    known = {*map(_bare, [*terms, *synonyms]), *near}
    chosen = {_singular(_bare(term), known): name for term, name in synonyms.items()}
    commonest: dict[str, str] = {}
    names = {}
    for term, _ in terms.most_common():
        word = _singular(_bare(term), known)
        stem = word.removesuffix("quality")
        stem = _singular(stem, known) if stem in known and word not in near else word
        kind = near.get(stem, stem)
        users = synonyms.get(fold(term)) or chosen.get(word) or chosen.get(kind)
        names[term] = users or commonest.setdefault(kind, spelt[term])
    return names


def general_names(names: Mapping[str, str], synonyms: Mapping[str, str]) -> list[str]:
    """The aspects, other than the user's, whose terms mean the reviewed thing as a whole."""
    near = _near_synonyms()
    unclaimed = dict.fromkeys(name for name in names.values() if fold(name) not in synonyms)
    return [name for name in unclaimed if near.get(_singular(_bare(name), near)) == _GENERAL]


@functools.cache
def _near_synonyms() -> dict[str, str]:
    listed = read_synonyms(Path(__file__).with_name("near_synonyms.csv"))
    return {_bare(term): _bare(name) for term, name in listed.items()}


def _bare(term: str) -> str:
    """Without an article, spaces and hyphens: "the ear-buds" is "earbuds"."""
    return _ARTICLE_OR_GAP.sub("", fold(term)) or term


def _singular(term: str, known: Container[str]) -> str:
    # Only a singular that occurs counts, so "lens" and "bass" need no dictionary.
    for ending, replacement in () if _NO_PLURAL.fullmatch(term) else _PLURALS:
        singular = ending.sub(replacement, term)
        if singular != term and singular in known:
            return _singular(singular, known)
    return term
