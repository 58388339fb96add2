"""Naming a theme as a person would: "durability", "breaks easily", "litter"."""

from collections import Counter
from typing import NamedTuple

from absa_tf.data.words.terms import folded_words
from absa_tf.themes.catalogue import Entry
from absa_tf.themes.findings import Findings
from absa_tf.themes.reasons import typical
from absa_tf.themes.subject import WHOLES

_ONE_SIDED = 0.8
_SHARED = 0.5  # The share of a theme's mentions that must hold a word of its name.
_DISTINCTIVE = 0.4  # The share of that word's uses in the file that must be in the theme.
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
    """The aspect that most of `members` name, or else a typical phrase with a word of their own.

    With neither, they are too vague to act on, and get None. `uses` is the file's `word_counts`.
    """
    terms: Counter[str] = Counter()
    for finding, count in zip(members.items, members.counts.tolist(), strict=True):
        if finding.noun and not finding.is_about(members.subject):
            terms[" ".join(finding.term.lower().split())] += count
    most = _SHARED * members.counts.sum()
    for term, count in terms.most_common(1):
        if count >= most:
            return Name(f"{term} in general" if term in WHOLES else term)
    counts = word_counts(members).items()
    keywords = {word for word, count in counts if count >= max(most, _DISTINCTIVE * uses[word])}
    cosines = members.vectors @ members.centre()
    for row in typical(members):
        finding = members.items[row]
        if finding.is_about(members.subject):
            finding = finding._replace(term="")
        words = finding.label.split()
        if (
            keywords.intersection(folded_words(finding.words))
            and len(words) <= _MAX_WORDS
            and not {words[0], words[-1]} & _LOOSE_ENDS
            and cosines[row] >= _MIN_COSINE
        ):
            return Name(finding.label, finding.polarity)
    return None


def word_counts(findings: Findings) -> Counter[str]:
    """How many mentions hold each word, apart from English ones such as "would" and "very"."""
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS  # Slow to import.

    counts: Counter[str] = Counter()
    for finding, count in zip(findings.items, findings.counts.tolist(), strict=True):
        words = filter(str.isalpha, set(folded_words(finding.phrase)) - ENGLISH_STOP_WORDS)
        counts.update(dict.fromkeys(words, count))
    return counts
