"""Which opinions say the same thing: "Didn't work" and "does not work at all" are one phrase."""

import re
from collections import Counter

import regex

from absa_tf.reporting.counting.names import fold

# Tokenizers leave "wo n't", "won ' t" and even "won n't", and people type "wont".
_CONTRACTION = re.compile(
    r"\b(do|does|did|is|are|was|were|has|have|had|ca|wo|could|would|should)"
    r"n? ?n ?['`]? ?t\b"
)
_NEGATION = re.compile(r"\b(?:\w+n't|cannot)\b")
_WORD = regex.compile(r"[\w\p{Extended_Pictographic}]+")
_ENDING = re.compile(r"(?<=[a-z]{3})(?:ed|ing|es|(?<!s)s|e)$")
_FILLER = re.compile(
    "a|an|the|this|that|these|it|its|i|my|your|me|is|are|was|were|be|been|am|do|does|did|has|have"
    "|had|will|would|can|could|very|really|so|quite|extremely|absolutely|totally|completely"
    "|super|highly|just|even|bit|at|all|of|to|for|in|on|with|and|but|what|s|t|n"
)


def phrase_names(phrases: Counter[str]) -> dict[str, str]:
    """Map each phrase to the commonest wording of its kind, or to "" if it says nothing alone."""
    wordings: Counter[str] = Counter()
    for phrase, count in phrases.items():
        wordings[_wording(phrase)] += count
    commonest = {"": "", "not": ""}
    names = {
        wording: commonest.setdefault(_gist(wording), wording)
        for wording, _ in wordings.most_common()
    }
    return {phrase: names[_wording(phrase)] for phrase in phrases}


def _wording(phrase: str) -> str:
    return _CONTRACTION.sub(r"\1n't", fold(phrase))


def _gist(wording: str) -> str:
    words = _WORD.findall(_NEGATION.sub("not", wording))
    return " ".join(_ENDING.sub("", word) for word in words if not _FILLER.fullmatch(word))
