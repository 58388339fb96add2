"""Naming each theme as a person would: "breaks quickly", "hold times".

The candidates are the theme's own commonest aspects, and the names in `names.csv` whose every
word it uses. So a name is never about something that nobody mentioned.
"""

import csv
import functools
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from absa_tf.themes.findings import Embed, Findings

NAMES_FILE = Path(__file__).with_name("names.csv")
_ONE_SIDED = 0.8  # A name such as "breaks quickly" needs this share of its side.
_LISTED_CANDIDATES, _OWN_CANDIDATES = 24, 4
_COMMON_NAME_USES, _RARE_NAME_SUPPORT = 8, 0.1
_MIN_COSINE = 0.6
# A name scores its cosine with the theme. It gains if the theme says its words, if it is commonly
# used or if it states a complaint, and it loses for being close to another theme.
_SUPPORT_WEIGHT, _USES_WEIGHT, _RIVAL_WEIGHT, _SIDED_BONUS = 0.25, 0.012, 0.3, 0.04


class Name(NamedTuple):
    text: str
    side: str = ""
    """The polarity that it states, if any."""
    uses: int = 1
    """How common the name is, from `names.csv`. Common names are preferred."""


def name_themes(
    themes: Sequence[Findings], centres: np.ndarray, embed: Embed, taken: Sequence[str]
) -> list[Name | None]:
    """A different name for each of `themes`, none of them in `taken`. Earlier ones choose first.

    A theme that no name fits gets None: it is too vague to act on.
    """
    candidates = [_candidates(members) for members in themes]
    texts = list({name.text: 0 for some in candidates for name in some})
    if not texts:
        return [None] * len(themes)
    cosines = dict(zip(texts, embed(texts) @ centres.T, strict=True))
    used, names = {name.casefold() for name in taken}, []
    for number, some in enumerate(candidates):
        scores = {
            name: cosines[name.text][number]
            - _RIVAL_WEIGHT * np.delete(cosines[name.text], number).max(initial=0)
            + _SUPPORT_WEIGHT * support**0.5
            + _USES_WEIGHT * np.log(name.uses)
            + _SIDED_BONUS * (name.side == "negative")
            for name, support in some.items()
            if name.text.casefold() not in used and cosines[name.text][number] >= _MIN_COSINE
        }
        best = max(scores, key=scores.__getitem__, default=None)
        names.append(best)
        used |= {best.text.casefold()} if best else set()
    return names


def _candidates(members: Findings) -> dict[Name, float]:
    """Possible names, each with its support: the share of mentions that its average word is in."""
    total = members.counts.sum()
    stems: Counter[str] = Counter()
    terms: Counter[str] = Counter()
    for finding, count in zip(members.items, members.counts.tolist(), strict=True):
        stems.update(dict.fromkeys(_stems(finding.phrase), count))
        terms[" ".join(finding.term.lower().split())] += count

    def support(name: Name) -> float:
        words = _stems(name.text)
        return sum(stems[word] for word in words) / total / max(len(words), 1)

    sides = {""} | {
        side
        for side in ("negative", "positive")
        if members.counts[members.has_polarity(side)].sum() >= _ONE_SIDED * total
    }
    related = {name for stem in stems for name in _names_by_stem().get(stem, ())}
    # Every word of a name must have been said, and often if the name is rare and so too particular.
    listed = [
        name
        for name in related
        if name.side in sides and all(stems[word] for word in _stems(name.text))
        if name.uses >= _COMMON_NAME_USES
        or all(stems[word] >= _RARE_NAME_SUPPORT * total for word in _stems(name.text))
    ]
    listed.sort(key=lambda name: (-support(name) * np.log(1 + name.uses), name))
    del terms[""]
    common = terms.most_common(_OWN_CANDIDATES)
    own = [Name(term) for term, count in common if count >= _RARE_NAME_SUPPORT * total]
    return {name: support(name) for name in [*listed[:_LISTED_CANDIDATES], *own]}


def _stems(text: str) -> list[str]:
    """Four letters are enough to tell that "crashes" and "crashing" are related."""
    return list(dict.fromkeys(word[:4] for word in re.findall(r"\w{3,}", text)))


@functools.cache
def _names_by_stem() -> dict[str, list[Name]]:
    found = defaultdict(list)
    with NAMES_FILE.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            for stem in _stems(row["name"]):
                found[stem].append(Name(row["name"], row["side"], int(row["uses"])))
    return found
