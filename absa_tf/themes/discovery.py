"""Finding a file's themes: make tight clusters, then join and name those that mean one thing."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from absa_tf.themes.catalogue import OVERALL, Entry, match_entries
from absa_tf.themes.clustering import Tree, members, nearest
from absa_tf.themes.findings import Embed, Findings
from absa_tf.themes.naming import Name, catalogue_name, own_name, word_counts

THEME_FLOOR = 0.4
"""A finding whose score for every theme is lower has none."""

_MAX_THEMES = 25
_TIGHT, _LOOSE = 0.55, 0.45  # The mean cosine within a cluster, and within a theme of its own.
_OVERLAP = 0.55  # A theme of its own that is this close to one of the catalogue's only repeats it.
_MIN_SHARE, _MIN_MENTIONS = 0.004, 3
_COMPLAINT_WEIGHT = 3  # People act on complaints, and praise often outnumbers them.


class Theme(NamedTuple):
    name: Name
    parts: np.ndarray
    """`(clusters, dim)`: the centres of the clusters that it joins."""
    sides: np.ndarray
    """The centre of its complaints and of the rest, where it has them."""

    def scores(self, findings: Findings) -> np.ndarray:
        """The mean of two cosines: with the nearest part, and with the nearer side.

        It is -1 where the theme's name states another polarity than the finding's.
        """
        vectors = findings.vectors
        scores = ((vectors @ self.parts.T).max(1) + (vectors @ self.sides.T).max(1)) / 2
        side = self.name.side
        return np.where(findings.has_polarity(side), scores, -1) if side else scores


def find_themes(findings: Findings, embed: Embed, taken: list[str]) -> list[Theme]:
    """The themes of `findings`, with names not in `taken`. A small file may have few, or none."""
    weights = findings.counts * _priority(findings)
    used = {name.casefold() for name in taken}
    is_complaint, candidates = findings.has_polarity("negative"), []
    for name, clusters in _named_clusters(findings, embed).items():
        rows = np.concatenate(clusters)
        share, mentions = weights[rows].sum() / weights.sum(), findings.counts[rows].sum()
        if share >= _MIN_SHARE and mentions >= _MIN_MENTIONS:
            sides = [rows[is_complaint[rows] == side] for side in np.unique(is_complaint[rows])]
            theme = Theme(name, _centres(findings, clusters), _centres(findings, sides))
            candidates.append((name.text != OVERALL, -share, theme))
    themes = []
    for *_, theme in sorted(candidates, key=lambda one: one[:2]):
        if theme.name.text.casefold() not in used:
            used.add(theme.name.text.casefold())
            themes.append(theme)
    return themes[:_MAX_THEMES] if any(one.name.text != OVERALL for one in themes) else []


def _named_clusters(findings: Findings, embed: Embed) -> dict[Name, list[np.ndarray]]:
    """Each name's clusters, as rows of `findings`."""
    clusters = _clusters(findings, np.arange(len(findings)), _TIGHT)
    if not clusters:
        return {}
    entries = match_entries(clusters, findings, embed)
    by_entry: dict[Entry, list[np.ndarray]] = defaultdict(list)
    rest: list[np.ndarray] = []
    for entry, rows in zip(entries, clusters, strict=True):
        (by_entry[entry] if entry else rest).append(rows)
    named: dict[Name, list[np.ndarray]] = defaultdict(list)
    for entry, some in by_entry.items():
        named[catalogue_name(entry, findings.take(np.concatenate(some)))] += some
    known = _centres(findings, [np.concatenate(some) for some in named.values()])
    uses = word_counts(findings)
    for rows in _clusters(findings, np.concatenate(rest), _LOOSE) if rest else ():
        is_new = not len(known) or (known @ findings.centre(rows)).max() < _OVERLAP
        if is_new and (name := own_name(findings.take(rows), uses)):
            named[name].append(rows)
    return named


def _clusters(findings: Findings, rows: np.ndarray, similarity: float) -> list[np.ndarray]:
    """Groups of two or more mentions among `rows`."""
    some = findings.take(rows)
    # Requests would gather by their "please", so they only join the clusters that others form.
    counts = np.where([one.request for one in some.items], 0, some.counts)
    centres = Tree(some.vectors, counts, priority=_priority(some)).centres(similarity, min_size=2)
    return [rows[group] for group in members(nearest(some.vectors, centres, THEME_FLOOR))]


def _priority(findings: Findings) -> np.ndarray:
    return np.where(findings.has_polarity("negative"), _COMPLAINT_WEIGHT, 1)


def _centres(findings: Findings, clusters: list[np.ndarray]) -> np.ndarray:
    return np.array([findings.centre(rows) for rows in clusters])
