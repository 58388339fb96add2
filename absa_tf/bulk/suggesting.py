"""Which answered reviews would teach a model most, and the forms in which to correct them."""

import heapq
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from absa_tf.data.repeats import repeated
from absa_tf.data.terms import fold, folded_words
from absa_tf.inference.layout import Record

_REPEAT_SHARE = 0.3  # What a term's doubt still counts for, each time that it is picked again.
_USUAL_WORDS = 25


def most_worth_labelling(records: Sequence[Record], count: int) -> list[Record]:
    """Greedily, by the doubt of their answers and the common words that no pick has shown yet.

    The words stand for what the model missed, about which it has no doubt. Long reviews take
    longer to label, so they must offer more.
    """
    answered = (one for one in records if one["text"] and not one["error"])
    distinct = list({fold(one["text"]): one for one in answered}.values())
    words = [set(folded_words(one["text"])) for one in distinct]
    uses = Counter(word for some in words for word in some)
    shown: set[str] = set()
    picked: Counter[str] = Counter()

    def worth(index: int) -> float:
        doubt = sum(
            (2 - one["confidence"] - one.get("presence", 1)) * _REPEAT_SHARE ** picked[_term(one)]
            for one in distinct[index]["aspects"]
        )
        new = sum(1 - uses[word] ** -0.5 for word in sorted(words[index] - shown))
        return (doubt + new / _USUAL_WORDS) / max(1, len(words[index]) / _USUAL_WORDS)

    # A review's worth only falls, so a stale one is a bound and few are worked out again.
    queue = sorted((-worth(index), index) for index in range(len(distinct)))
    chosen: list[Record] = []
    while queue and len(chosen) < count:
        _, index = heapq.heappop(queue)
        if queue and (fresh := (-worth(index), index)) > queue[0]:
            heapq.heappush(queue, fresh)
            continue
        chosen.append(distinct[index])
        shown |= words[index]
        picked.update(map(_term, distinct[index]["aspects"]))
    return chosen


def sheet(records: Sequence[Record]) -> Iterator[list[Any]]:
    """Only what a person corrects: an aspect a row, with offsets only if its term repeats."""
    has_questions = any(record.get("question") for record in records)
    yield [*["question"] * has_questions, "text", "aspect", "polarity", "start", "end"]
    for record in records:
        text, aspects = record["text"], record["aspects"]
        question, folded = [record.get("question")] * has_questions, fold(text)
        if not aspects:
            yield [*question, text, None, None, None, None]
        for at, one in enumerate(aspects):
            offsets = [None, None] if folded.count(_term(one)) == 1 else [one["start"], one["end"]]
            shown = repeated(text, len(aspects)) if at else text
            yield [*question, shown, one["term"], one["polarity"], *offsets]


def label_studio_task(record: Record) -> Record:
    """For a project with `<Text name="text">` and `<Labels name="label">`."""
    regions = [
        {
            "from_name": "label",
            "to_name": "text",
            "type": "labels",
            "value": {
                "start": one["start"],
                "end": one["end"],
                "text": one["term"],
                "labels": [one["polarity"]],
            },
        }
        for one in record["aspects"]
    ]
    # No other column: `train` would take one such as `polarity` for the label.
    data = {name: record[name] for name in ("text", "question") if record.get(name)}
    return {"data": data, "predictions": [{"result": regions}]}


def _term(aspect: Record) -> str:
    return fold(aspect["term"])
