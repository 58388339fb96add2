"""Finding a file's themes: cluster first, then name."""

from typing import NamedTuple

import numpy as np

from absa_tf.themes.clustering import Tree
from absa_tf.themes.findings import Embed, Findings
from absa_tf.themes.naming import name_themes

MIN_THEMES, MAX_THEMES = 8, 25
_SIMILARITIES = (0.4, 0.45, 0.5, 0.55, 0.6, 0.7)  # Each finer than the last.
_MIN_SHARE, _MIN_MENTIONS = 0.004, 3


class Theme(NamedTuple):
    name: str
    centre: np.ndarray


def find_themes(findings: Findings, embed: Embed, taken: list[str], floor: float) -> list[Theme]:
    """The largest come first. None has a name in `taken`. A small file may have few, or none."""
    tree = Tree(findings.vectors, findings.counts)
    min_size = max(_MIN_MENTIONS, _MIN_SHARE * len(tree))
    cuts = [tree.centres(similarity, min_size) for similarity in _SIMILARITIES]
    centres = next((one for one in cuts if len(one) >= MIN_THEMES), max(cuts, key=len))[:MAX_THEMES]
    names = name_themes(findings, centres, embed, taken, floor)
    return list(map(Theme, names, centres))
