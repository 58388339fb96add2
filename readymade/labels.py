"""Reading the project's own files of labels. `GUIDE.md` says what they mean."""

import json
from collections.abc import Iterable
from pathlib import Path

from absa_tf.data.labelled.merging import agreed, merge_examples
from absa_tf.records import Aspect, Example, Opinion
from readymade.documents import documents

DATA = Path(__file__).with_name("data")


def read_labels(path: Path) -> list[Example]:
    """The first line has the topics and, for real texts, their public file and any question."""
    head, *rows = map(json.loads, path.read_text(encoding="utf-8").split("\n")[:-1])
    texts = documents(head["source"], head.get("column")) if "source" in head else []
    topics = {key: "|".join(wordings) for key, wordings in head["topics"].items()}
    return [
        labelled(
            row.get("text") or texts[row["row"] - 1],
            [[*one[:5], topics.get(one[5]), *one[6:]] for one in row["opinions"]],
            row.get("question", head.get("question", "")),
            row.get("mentions", ()),
            marks_requests=head.get("requests", False),
        )
        for row in rows
    ]


def labelled(
    text: str,
    pairs: list[list],
    question: str = "",
    mentions: Iterable[list[int]] = (),
    marks_requests: bool = True,
) -> Example:
    """Each pair has an opinion's offsets, its aspect's or None, a kind, a topic and any reason."""
    judged: dict[tuple[int, int], list[str]] = {
        (start, end): ["neutral"] for start, end in mentions
    }
    for _, _, start, end, kind, *_ in pairs:
        if start is not None:
            judged.setdefault((start, end), []).append(_polarity(kind))
    spans = sorted(judged)
    aspects = [Aspect(text[slice(*span)], *span, agreed(judged[span])) for span in spans]
    opinions = [
        Opinion(
            first,
            last,
            None if start is None else spans.index((start, end)),
            _polarity(kind),
            topic,
            # Where requests were not marked, any complaint may be one.
            kind == "request" if marks_requests or kind != "negative" else None,
            *reason,
        )
        for first, last, start, end, kind, topic, *reason in pairs
    ]
    example = Example(text, tuple(aspects), tuple(opinions), True, False, question)
    return merge_examples([example])[0]


def _polarity(kind: str) -> str:
    return "negative" if kind == "request" else kind
