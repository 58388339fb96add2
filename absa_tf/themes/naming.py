"""Naming a theme as a person would: "durability", "breaks easily", "litter"."""

from collections import Counter
from typing import NamedTuple

from absa_tf.themes.catalogue import Entry
from absa_tf.themes.findings import Findings
from absa_tf.themes.reasons import typical
from absa_tf.themes.subject import WHOLES

_ONE_SIDED = 0.8
_MAIN_ASPECT = 0.5
_MIN_LETTERS, _MAX_WORDS, _MIN_COSINE = 4, 4, 0.8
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


def own_name(members: Findings) -> Name | None:
    """The aspect that most of `members` name, or else a short phrase that is typical of them.

    With neither, they are too vague to act on, and get None.
    """
    terms: Counter[str] = Counter()
    for finding, count in zip(members.items, members.counts.tolist(), strict=True):
        if finding.noun not in ("", members.subject):
            terms[" ".join(finding.term.lower().split())] += count
    for term, count in terms.most_common(1):
        if count >= _MAIN_ASPECT * members.counts.sum():
            return Name(f"{term} in general" if term in WHOLES else term)
    cosines = members.vectors @ members.centre()
    for row in typical(members):
        finding = members.items[row]
        if finding.noun == members.subject:
            finding = finding._replace(term="")
        words = finding.phrase.split()
        is_short = len(finding.phrase) >= _MIN_LETTERS and len(words) <= _MAX_WORDS
        if is_short and not {words[0], words[-1]} & _LOOSE_ENDS and cosines[row] >= _MIN_COSINE:
            return Name(finding.phrase, finding.polarity)
    return None
