"""A prediction as a person reads it in a terminal."""

import re
from collections.abc import Sequence

from absa_tf.records import AspectPrediction, OpinionPrediction, Prediction
from absa_tf.reporting.counting.scale import describe_labels
from absa_tf.reporting.reading.marks import evidence

_COLOURS = {"best": 32, "good": 32, "even": 33, "bad": 31, "worst": 31}
_OTHER_COLOUR = 36
_CONTROL = re.compile("[\0-\x1f\x7f-\x9f\ud800-\udfff]")
_EVIDENCE_WORDS = 3


def describe(prediction: Prediction, labels: Sequence[str], *, colour: bool = True) -> str:
    """The sentence with its aspects coloured, then a line for each, and for each opinion."""
    looks = {label.name: label for label in describe_labels(labels)}
    # A space for each control character keeps offsets, and a review cannot steer the terminal.
    text = _CONTROL.sub(" ", prediction.text)

    def painted(words: str, found: AspectPrediction | OpinionPrediction) -> str:
        code = _COLOURS.get(looks[found.polarity].style, _OTHER_COLOUR)
        return f"\x1b[1;{code}m{words}\x1b[0m" if colour else words

    sentence, at = "", 0
    for aspect in sorted(prediction.aspects, key=lambda aspect: aspect.start):
        if aspect.start >= at:
            sentence += text[at : aspect.start] + painted(text[aspect.start : aspect.end], aspect)
            at = aspect.end
    lines = [sentence + text[at:]]

    def line(found: AspectPrediction | OpinionPrediction, quote: str = "") -> str:
        words = f"{looks[found.polarity].symbol} {quote}{text[found.start : found.end]}{quote}"
        topic = f" [{_CONTROL.sub(' ', found.topic)}]" if found.topic else ""
        kind = ", a request" if isinstance(found, OpinionPrediction) and found.request else ""
        return f"  {painted(words, found)}: {found.polarity}{kind}, {found.confidence:.0%}{topic}"

    for at, aspect in enumerate(prediction.aspects):
        weighty = evidence(aspect.start, aspect.end, aspect.words or ())
        heaviest = sorted(weighty, key=lambda word: -word.weight)[:_EVIDENCE_WORDS]
        words = ", ".join(text[word.start : word.end] for word in heaviest)
        opinions = [one for one in prediction.opinions if one.aspect == at]
        # A bare item such as "Parking" is its own opinion, and needs only one line.
        is_bare = [(one.start, one.end) for one in opinions] == [(aspect.start, aspect.end)]
        verdict = line(opinions.pop() if is_bare else aspect)
        lines.append(verdict + (f" (evidence: {words})" if words else ""))
        lines += ["  " + line(one, '"') for one in opinions]
    lines += [line(one, '"') for one in prediction.opinions if one.aspect is None]
    if prediction.error:
        lines.append(f"  error: {_CONTROL.sub(' ', prediction.error)}")
    elif len(lines) == 1:
        lines.append("  no aspects found")
    return "\n".join(lines)
