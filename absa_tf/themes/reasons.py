"""Opinions that mean the same, such as "fell apart" and "didn't last", under one name."""

import numpy as np

from absa_tf.themes.clustering import Tree, members, nearest
from absa_tf.themes.findings import Findings

_SIMILARITY, _FLOOR = 0.65, 0.7
_SAMPLE = 1_000


def find_reasons(findings: Findings) -> list[str]:
    """For each of `findings`, which share a topic and a side, its group's most typical phrase."""
    centres = Tree(findings.vectors, findings.counts, _SAMPLE).centres(_SIMILARITY)
    names = [one.label for one in findings.items]
    for rows in members(nearest(findings.vectors, centres, _FLOOR)):
        name = findings.items[rows[typical(findings.take(rows))[0]]].label
        for row in rows:
            names[row] = name
    return names


def typical(findings: Findings) -> np.ndarray:
    """The rows in order, from the one that best stands for them all: central, common and short."""
    words = np.array([len(one.phrase.split()) for one in findings.items])
    scores = findings.vectors @ findings.centre() + 0.03 * np.log(findings.counts)
    return np.argsort(0.02 * np.abs(words - 2.5) - scores, kind="stable")
