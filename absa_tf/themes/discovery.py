"""Finding a file's themes: cluster first, then name."""

from typing import NamedTuple

import numpy as np

from absa_tf.themes.clustering import Tree, nearest
from absa_tf.themes.findings import Embed, Findings, unit
from absa_tf.themes.naming import name_themes

OVERALL = "overall"
"""The theme of bare verdicts on the whole, such as "love it"."""
THEME_FLOOR = 0.42
"""A finding whose cosine with every theme is lower has none."""

_MIN_THEMES, _MAX_THEMES = 8, 25
_SIMILARITIES = (0.45, 0.5, 0.55, 0.6, 0.7)  # Each gives finer themes than the last.
_SPARE_THEMES = 8  # Extra clusters to try, since one that no name fits is dropped.
_MIN_SHARE, _MIN_MENTIONS = 0.004, 3
_VERDICTS = ("overall", "liked overall", "disliked overall", "would recommend", "will not return")
_VERDICT_SIMILARITY = 0.6


class Theme(NamedTuple):
    name: str
    centres: np.ndarray
    """`(any, dim)`. A finding belongs to the theme that has its nearest centre."""
    side: str = ""
    """If the name states a polarity, as "breaks quickly" does, the only one that it may hold."""


def find_themes(findings: Findings, embed: Embed, taken: list[str]) -> list[Theme]:
    """The themes of `findings`, with names not in `taken`. A small file may have few, or none."""
    # Complaints count twice, since people act on them and praise often outnumbers them.
    weights = findings.counts * (1 + findings.has_polarity("negative"))
    # Requests would gather by their "please", so they only join the themes that others form.
    tree = Tree(findings.vectors, weights * [not one.request for one in findings.items])
    verdicts = embed(_VERDICTS)
    verdicts = np.vstack([verdicts, unit(verdicts.sum(0))])
    for similarity in _SIMILARITIES:
        centres = tree.centres(similarity, _MIN_SHARE * len(tree))
        members = _members(findings, centres)
        is_large = np.array([one.counts.sum() >= _MIN_MENTIONS for one in members], bool)
        is_verdict = (centres @ verdicts.T).max(1) >= _VERDICT_SIMILARITY
        # Stop at the coarsest cut with enough themes. A small file is not cut any finer.
        if np.sum(is_large & ~is_verdict) >= _MIN_THEMES or len(tree) < 20 * _MIN_THEMES:
            break
    kept = np.flatnonzero(is_large & ~is_verdict)[: _MAX_THEMES + _SPARE_THEMES]
    if not len(kept):
        return []
    names = name_themes([members[at] for at in kept], centres[kept], embed, [*taken, OVERALL])
    themes = [
        Theme(name.text, centres[[at]], name.side)
        for name, at in zip(names, kept, strict=True)
        if name
    ]
    themes = themes[: _MAX_THEMES - 1]  # The last place is kept for `OVERALL`.
    if themes and is_verdict.any() and OVERALL not in map(str.casefold, taken):
        themes.append(Theme(OVERALL, centres[is_verdict]))
    return themes


def _members(findings: Findings, centres: np.ndarray) -> list[Findings]:
    groups = nearest(findings.vectors, centres, THEME_FLOOR)
    return [findings.take(np.flatnonzero(groups == group)) for group in range(len(centres))]
