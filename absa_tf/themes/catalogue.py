"""Well-known themes, from `catalogue.yaml`. They join and name the clusters that mean one thing."""

import functools
import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np
import yaml

from absa_tf.themes.clustering import NO_GROUP, members
from absa_tf.themes.findings import Embed, Findings, unit

OVERALL = "overall"
"""The theme of bare verdicts on the whole, such as "love it"."""

_FILE = Path(__file__).with_name("catalogue.yaml")
_MIN_FIT = 0.58
_WORDED = 0.25  # The share of a theme's mentions that must use one of its entry's words.
_MAX_SHARING = 8
_SIZE_WEIGHT = 0.02
_ANY_FIELD = "general"
_FIELD_WEIGHT, _USUAL_SHARE = 0.06, 0.2


class Entry(NamedTuple):
    name: str
    complaint: str
    """Any name for when nearly all of it is complaints: "breaks easily" for "durability"."""
    cues: tuple[str, ...]
    """Phrases that belong under it, its names among them."""
    field: str
    """Such as "work" or "software"."""


@functools.cache
def read_catalogue() -> tuple[Entry, ...]:
    entries = []
    for field, themes in yaml.safe_load(_FILE.read_text(encoding="utf-8")).items():
        for names, cues in themes.items():
            name, _, complaint = names.partition(" / ")
            entries.append(Entry(name, complaint, (*names.split(" / "), *cues.split(", ")), field))
    return tuple(entries)


def match_entries(
    clusters: list[np.ndarray], findings: Findings, embed: Embed
) -> list[Entry | None]:
    """For each cluster, given as rows of `findings`, the entry that fits, if any."""
    entries, fits = _fits(np.array([findings.centre(rows) for rows in clusters]), findings, embed)
    sizes = np.array([findings.counts[rows].sum() for rows in clusters])
    fits = fits - _strangeness(entries, _drawn(fits, sizes))
    fits[fits < _MIN_FIT] = 0
    stems = np.array([_stems(one.phrase) for one in findings.items])
    while True:
        # A near tie goes to the commoner entry, so that one theme is not split between two.
        scores = fits + (fits > 0) * _SIZE_WEIGHT * np.log1p(_drawn(fits, sizes))
        best = np.where(scores.any(1), scores.argmax(1), NO_GROUP)
        misleading = [
            best[some[0]]
            for some in members(best)
            for rows in [np.concatenate([clusters[at] for at in some])]
            if not _is_borne_out(entries[best[some[0]]], stems[rows], findings.counts[rows])
        ]
        if not misleading:
            return [None if at == NO_GROUP else entries[at] for at in best]
        fits[:, misleading] = 0


def _drawn(fits: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """How many mentions each entry fits best."""
    return np.bincount(fits.argmax(1), sizes * (fits.max(1) >= _MIN_FIT), fits.shape[1])


def _is_borne_out(entry: Entry, stems: np.ndarray, counts: np.ndarray) -> bool:
    """Whether enough of its findings, given by their stems and counts, use the entry's words."""
    uses = ~np.array(list(map(_own_stems()[entry].isdisjoint, stems)))
    return entry.name == OVERALL or counts[uses].sum() >= _WORDED * counts.sum()


@functools.cache
def _own_stems() -> dict[Entry, set[str]]:
    """Those of each entry's cues, less the ones that many entries have, such as "poor"."""
    stems = {entry: _stems(" ".join(entry.cues)) for entry in read_catalogue()}
    uses = Counter(stem for some in stems.values() for stem in some)
    return {
        entry: {one for one in some if uses[one] <= _MAX_SHARING} for entry, some in stems.items()
    }


def _strangeness(entries: list[Entry], drawn: np.ndarray) -> np.ndarray:
    """How much better each entry must fit, because the file says little else of its field.

    Without it, "hard to move up" in employees' reviews is about ease of use.
    """
    fields = np.array([one.field for one in entries])
    is_particular = fields != _ANY_FIELD
    shares = (fields[:, None] == fields) @ drawn / max(drawn[is_particular].sum(), 1)
    return is_particular * _FIELD_WEIGHT * -np.log(np.clip(shares / _USUAL_SHARE, 0.1, 1))


def _fits(centres: np.ndarray, findings: Findings, embed: Embed) -> tuple[list[Entry], np.ndarray]:
    """The entries worth trying, and how well each cluster fits each: `(clusters, entries)`.

    Only cues whose words the findings use are tried. That saves embedding the others, and keeps
    a name from being about something that nobody mentioned.
    """
    said = _stems(" ".join(one.phrase for one in findings.items))

    def is_usable(cue: str) -> bool:
        # The findings were read without their subject, so a cue about it would draw the strays.
        return _stems(cue) <= said and findings.subject not in cue.split()

    usable = {
        entry: cues
        for entry in read_catalogue()
        if (cues := [cue for cue in entry.cues if entry.name == OVERALL or is_usable(cue)])
    }
    vectors = embed([cue for cues in usable.values() for cue in cues])
    by_entry = np.split(vectors, np.cumsum([len(cues) for cues in usable.values()])[:-1])
    fits = [_fit(centres, cues, entry) for entry, cues in zip(usable, by_entry, strict=True)]
    return list(usable), np.stack(fits, 1)


def _fit(centres: np.ndarray, cues: np.ndarray, entry: Entry) -> np.ndarray:
    """The closest cue finds a narrow meaning, and the cues' mean guards against a chance match."""
    cosines = np.sort(centres @ cues.T, 1)
    if entry.name == OVERALL:  # The mean of "love it" and "hate it" is like neither.
        return (cosines[:, -1] + cosines[:, -2]) / 2
    return (cosines[:, -1] + centres @ unit(cues.sum(0))) / 2


def _stems(text: str) -> set[str]:
    """Four letters are enough to tell that "crashes" and "crashing" are related."""
    return {word[:4] for word in re.findall(r"\w{3,}", text)}
