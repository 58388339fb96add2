"""Naming each theme as a person would."""

import numpy as np

from absa_tf.themes.clustering import nearest
from absa_tf.themes.findings import Embed, Findings


def name_themes(
    findings: Findings, centres: np.ndarray, embed: Embed, taken: list[str], floor: float
) -> list[str]:
    names = list(taken)
    theme = nearest(findings.vectors, centres, floor)
    for number, centre in enumerate(centres):
        order = np.argsort(-(findings.vectors @ centre) - (theme == number), kind="stable")
        phrases = (findings.items[row].phrase for row in order)
        names.append(next(one for one in phrases if one not in names))
    return names[len(taken) :]
