"""What `check` finds in a file, whichever kind it is."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from absa_tf.data.labelled.labels import order_labels
from absa_tf.data.labelled.opinions import listed_opinions
from absa_tf.data.labelled.problems import FileProblems
from absa_tf.data.labelled.reading import load_file, to_documents, to_examples
from absa_tf.data.rows.options import ReadOptions
from absa_tf.records import Example


@dataclass(frozen=True)
class Inventory:
    """A file's records as plain rows, their counts, and what was wrong or left out."""

    description: str
    records: list[dict[str, Any]]
    counts: dict[str, int]
    problems: FileProblems


def take_inventory(path: Path | str, options: ReadOptions) -> Inventory:
    file = load_file(path, options)
    rows = file.rows
    aspects = [aspect for row in rows for aspect in row.aspects]
    has_opinions = any(map(listed_opinions, rows))
    labelled = any(row.cell(row.columns.label) or row.columns.rating for row in rows)
    if labelled and not (aspects or has_opinions or any(row.columns.aspect for row in rows)):
        kind = "documents"
        documents = to_documents(file, options)
        records = [asdict(document) for document in documents]
        counts = {"documents": len(documents)} | _by_label(d.label for d in documents)
    elif any(aspect.polarity for aspect in aspects) or (
        has_opinions and (labelled or any("opinions" in row.labels for row in rows))
    ):
        kind = "labelled aspects"
        examples = to_examples(file, options)
        records = list(_flatten(examples))
        polarities = [str(one.polarity) for example in examples for one in example.aspects]
        counts = (
            {
                "texts": len(examples),
                "texts with no aspect": sum(not example.aspects for example in examples),
                "aspects": len(polarities),
            }
            | _by_label(polarities)
            | _opinion_counts(examples)
        )
    else:
        kind = "unlabelled, for predict only"
        file.note_columns("aspect", "start", "end", "question")
        records = list(_flatten(Example(row.text, row.aspects) for row in rows))
        counts = {"rows": len({row.number for row in rows})}
        counts |= {"texts": len(rows)} if any(row.columns.texts for row in rows) else {}
        counts["aspects"] = len(aspects)
    if not rows:
        return Inventory("nothing was read", [], {}, file.problems)
    return Inventory(f"{file.format}, {kind}", records, counts, file.problems)


def _by_label(labels: Iterable[str]) -> dict[str, int]:
    counts = Counter(labels)
    return {f"  {label}": counts[label] for label in order_labels(counts)}


def _opinion_counts(examples: Sequence[Example]) -> dict[str, int]:
    opinions = [one for example in examples for one in example.opinions]
    topics = [one.topic for example in examples for one in example.aspects if one.topic]
    topics += [one.topic for one in opinions if one.topic]
    counts = {
        "opinions": len(opinions),
        "opinions with no aspect": sum(one.aspect is None for one in opinions),
        "opinions with no marked words": sum(one.start is None for one in opinions),
        "requests": sum(bool(one.request) for one in opinions),
        "topic labels": len(topics),
        "topics": len(set(topics)),
    }
    return {name: count for name, count in counts.items() if count}


def _flatten(examples: Iterable[Example]) -> Iterator[dict[str, Any]]:
    for example in examples:
        if example.opinions or example.marks_opinions or not example.marks_unjudged:
            yield _nested(example)
            continue
        asked = _given({"text": example.text, "question": example.question or None})
        if not example.aspects:
            yield asked
        for aspect in example.aspects:
            span = {"aspect": aspect.term, "start": aspect.start, "end": aspect.end}
            labels = _given({"polarity": aspect.polarity, "topic": aspect.topic})
            yield {**asked, **span, **labels}


def _nested(example: Example) -> dict[str, Any]:
    """In the shape of `predict`'s output."""
    opinions = [
        {"text": None if one.start is None else example.text[one.start : one.end]}
        | {name: getattr(one, name) for name in ("start", "end", "aspect", "polarity", "topic")}
        | _given({"request": one.request, "reason": one.reason})
        for one in example.opinions
    ]
    aspects = [_given(vars(aspect)) for aspect in example.aspects]
    return {
        **_given({"text": example.text, "question": example.question or None}),
        "aspects": aspects,
        "opinions": opinions,
        "marks_opinions": example.marks_opinions,
        "marks_unjudged": example.marks_unjudged,
    }


def _given(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}
