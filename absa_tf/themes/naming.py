"""Naming a theme as a person would: "durability", "breaks easily", "litter"."""

from collections import Counter
from typing import NamedTuple

from absa_tf.themes.catalogue import Entry
from absa_tf.themes.findings import Findings
from absa_tf.themes.reasons import typical
from absa_tf.themes.subject import WHOLES

_ONE_SIDED = 0.8
_SHARED = 0.5  # The share of a theme's mentions that must hold the words of its name.
_DISTINCTIVE = 0.4  # The share of those words' uses in the file that must be in the theme.
_MAX_WORDS, _MIN_COSINE = 4, 0.8
# A phrase that starts or ends with one of these was cut out of a longer thought.
_LOOSE_ENDS = {
    *("a", "an", "and", "as", "at", "but", "for", "from", "in", "my", "of", "or", "so", "than"),
    *("the", "to", "with"),
}


class Name(NamedTuple):
    text: str
    side: str = ""
    """The polarity that it states, if any."""


def catalogue_name(entry: Entry, members: Findings) -> Name:
    complaints = members.counts[members.has_polarity("negative")].sum()
    if entry.complaint and complaints >= _ONE_SIDED * members.counts.sum():
        return Name(entry.complaint, "negative")
    return Name(entry.name)


def own_name(members: Findings, uses: Counter[str]) -> Name | None:
    """The aspect that most of `members` name, or else the words that set them apart.

    With neither, they are too vague to act on, and get None. `uses` is the file's `word_counts`.
    """
    terms: Counter[str] = Counter()
    for finding, count in zip(members.items, members.counts.tolist(), strict=True):
        if finding.noun and not finding.is_about(members.subject):
            terms[" ".join(finding.term.lower().split())] += count
    own, size = word_counts(members), members.counts.sum()
    keywords = [
        words
        for words, count in own.most_common()
        if count >= _SHARED * size and count >= _DISTINCTIVE * uses[words]
    ]
    for term, count in terms.most_common(1):
        if count >= _SHARED * size and (keywords or term not in WHOLES):
            return Name(f"{term} in general" if term in WHOLES else term)
    if not keywords:
        return None
    cosines = members.vectors @ members.centre()
    for row in typical(members):
        finding = members.items[row]
        if finding.is_about(members.subject):
            finding = finding._replace(term="")
        words = finding.label.split()
        is_whole = len(words) <= _MAX_WORDS and not {words[0], words[-1]} & _LOOSE_ENDS
        if is_whole and keywords[0] in finding.label and cosines[row] >= _MIN_COSINE:
            return Name(finding.label, finding.polarity)
    return Name(max(keywords, key=lambda words: len(words.split())))


def word_counts(findings: Findings) -> Counter[str]:
    """How many mentions hold each word with a meaning of its own, and each pair of those."""
    from sklearn.feature_extraction.text import CountVectorizer  # Slow to import.

    split = CountVectorizer(
        stop_words="english", token_pattern=r"[^\W\d_]{3,}", ngram_range=(1, 2)
    ).build_analyzer()
    counts: Counter[str] = Counter()
    for finding, count in zip(findings.items, findings.counts.tolist(), strict=True):
        counts.update(dict.fromkeys(split(finding.phrase), count))
    return counts
