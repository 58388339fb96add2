"""Well-known themes, from `catalogue.yaml`. They join and name the clusters that mean one thing."""

import functools
import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
import yaml

from absa_tf.themes.findings import Embed, Findings, unit

OVERALL = "overall"
"""The theme of bare verdicts on the whole, such as "love it"."""

_FILE = Path(__file__).with_name("catalogue.yaml")
_MIN_FIT = 0.58
_SIZE_WEIGHT = 0.02


class Entry(NamedTuple):
    name: str
    complaint: str
    """Any name for when nearly all of it is complaints: "breaks easily" for "durability"."""
    cues: tuple[str, ...]
    """Phrases that belong under it, its names among them."""


@functools.cache
def read_catalogue() -> tuple[Entry, ...]:
    entries = []
    for names, cues in yaml.safe_load(_FILE.read_text(encoding="utf-8")).items():
        name, _, complaint = names.partition(" / ")
        entries.append(Entry(name, complaint, (*names.split(" / "), *cues.split(", "))))
    return tuple(entries)


def match_entries(
    centres: np.ndarray, sizes: np.ndarray, findings: Findings, embed: Embed
) -> list[Entry | None]:
    """For each cluster of `findings`, given by its centre and size, the entry that fits, if any."""
    entries, fits = _fits(centres, findings, embed)
    best = fits.argmax(1)
    drawn = np.bincount(best, sizes * (fits.max(1) >= _MIN_FIT), len(entries))
    # A near tie goes to the commoner entry, so that one theme is not split between two.
    scores = np.where(fits >= _MIN_FIT, fits + _SIZE_WEIGHT * np.log1p(drawn), 0)
    return [entries[row.argmax()] if row.any() else None for row in scores]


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
