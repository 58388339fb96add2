"""A prediction as a person reads it in a terminal."""

import re
from collections.abc import Sequence

from absa_tf.records import AspectPrediction, Prediction
from absa_tf.reporting.excerpts import evidence
from absa_tf.reporting.scale import describe_labels

_COLOURS = {"best": 32, "good": 32, "even": 33, "bad": 31, "worst": 31}
_OTHER_COLOUR = 36
_CONTROL = re.compile("[\0-\x1f\x7f-\x9f\ud800-\udfff]")
_EVIDENCE_WORDS = 3


def describe(prediction: Prediction, labels: Sequence[str], *, colour: bool = True) -> str:
    """The sentence with its aspects coloured, then a line for each."""
    looks = {label.name: label for label in describe_labels(labels)}
    # A space for each control character keeps offsets, and a review cannot steer the terminal.
    text = _CONTROL.sub(" ", prediction.text)

    def painted(words: str, aspect: AspectPrediction) -> str:
        code = _COLOURS.get(looks[aspect.polarity].style, _OTHER_COLOUR)
        return f"\x1b[1;{code}m{words}\x1b[0m" if colour else words

    sentence, at = "", 0
    for aspect in sorted(prediction.aspects, key=lambda aspect: aspect.start):
        if aspect.start >= at:
            sentence += text[at : aspect.start] + painted(text[aspect.start : aspect.end], aspect)
            at = aspect.end
    lines = [sentence + text[at:]]
    for aspect in prediction.aspects:
        term = painted(f"{looks[aspect.polarity].symbol} {text[aspect.start : aspect.end]}", aspect)
        heaviest = sorted(evidence(aspect), key=lambda word: -word.weight)[:_EVIDENCE_WORDS]
        words = ", ".join(text[word.start : word.end] for word in heaviest)
        line = f"  {term}: {aspect.polarity}, {aspect.confidence:.0%}"
        lines.append(f"{line} (evidence: {words})" if words else line)
    if prediction.error:
        lines.append(f"  error: {_CONTROL.sub(' ', prediction.error)}")
    elif not prediction.aspects:
        lines.append("  no aspects found")
    return "\n".join(lines)
