"""Filing each finding under a topic or a found theme, and under a reason."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from absa_tf.data.topics import MAX_PHRASE_CHARACTERS, TOPIC_SHARPNESS, Topics, topic_centres
from absa_tf.data.words.terms import has_words
from absa_tf.themes.discovery import THEME_FLOOR, find_themes
from absa_tf.themes.findings import Embed, Finding, Findings
from absa_tf.themes.reasons import find_reasons, typical
from absa_tf.themes.space import content_only
from absa_tf.themes.subject import find_subject

_EXAMPLES = 8


class Filed(NamedTuple):
    """`topic` is empty if none fits. `confidence` is None if the finding kept the topic it had."""

    topic: str
    confidence: float | None
    reason: str


class Filing(NamedTuple):
    filed: dict[Finding, Filed]
    themes: Topics
    """Those that were found, each with typical phrases, as a topics file holds them."""


def file_findings(
    counts: Mapping[Finding, int],
    embed: Embed,
    topics: Topics | None = None,
    *,
    themes: bool = True,
    topic_floor: float = THEME_FLOOR,
) -> Filing:
    """File every finding in `counts`, which says how often each occurs.

    With `topics`, all are filed anew under those; otherwise each keeps any topic that it has.
    One whose cosine with every topic is below `topic_floor`, the model's setting, gets none.
    With `themes`, themes are then found among those that have none.
    """
    if not counts:
        return Filing({}, {})
    # A given topic may be about the subject itself, so then it stays in the phrases.
    findings = Findings.embedded(counts, embed, "" if topics else find_subject(counts))
    chosen: list[tuple[str, float | None]] = [(one.topic, None) for one in findings.items]
    if topics:
        cosines = findings.vectors @ topic_centres(topics, embed).T
        chosen = _matched(cosines, list(topics), topic_floor)
    found: Topics = {}
    left = np.flatnonzero([not topic for topic, _ in chosen])
    if themes and len(left):
        taken = [*(topics or ()), *sorted({topic for topic, _ in chosen if topic})]
        project = content_only(embed)
        unfiled = findings.take(left)
        unfiled = replace(unfiled, vectors=project(unfiled.vectors))
        if named := find_themes(unfiled, lambda texts: project(embed(texts)), taken):
            names = [theme.name.text for theme in named]
            scores = np.stack([theme.scores(unfiled) for theme in named], 1)
            for row, match in zip(left, _matched(scores, names, THEME_FLOOR), strict=True):
                chosen[row] = match
            found = _with_examples(findings, names, [topic for topic, _ in chosen])
    reasons = _reasons(findings, [topic for topic, _ in chosen])
    filed = (Filed(*match, reason) for match, reason in zip(chosen, reasons, strict=True))
    return Filing(dict(zip(findings.items, filed, strict=True)), found)


def _matched(cosines: np.ndarray, names: list[str], floor: float) -> list[tuple[str, float | None]]:
    """Each row's likeliest name and its chance. The name is "" if every cosine is under `floor`."""
    padded = np.pad(cosines, ((0, 0), (0, 1)), constant_values=floor)
    chances, names = softmax(TOPIC_SHARPNESS * padded, axis=1), [*names, ""]
    return [(names[row.argmax()], float(row.max())) for row in chances]


def _with_examples(findings: Findings, names: list[str], topics: list[str]) -> Topics:
    examples = {}
    for name in names:
        if len(members := findings.take(np.flatnonzero([one == name for one in topics]))):
            phrases = dict.fromkeys(members.items[row].phrase for row in typical(members))
            examples[name] = [one for one in phrases if _is_example(one)][:_EXAMPLES]
    return examples


def _is_example(phrase: str) -> bool:
    """Whether a topics file may hold it."""
    return len(phrase) <= MAX_PHRASE_CHARACTERS and has_words(phrase)


def _reasons(findings: Findings, topics: list[str]) -> list[str]:
    groups = defaultdict(list)
    for row, (topic, one) in enumerate(zip(topics, findings.items, strict=True)):
        if one.words:  # An aspect alone gives no reason.
            groups[topic, one.polarity, one.request].append(row)
    reasons: dict[int, str] = {}
    for rows in groups.values():
        reasons |= dict(zip(rows, find_reasons(findings.take(np.array(rows))), strict=True))
    return [reasons.get(row, "") for row in range(len(findings))]
