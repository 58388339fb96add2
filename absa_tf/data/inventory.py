"""What `check` finds in a file, whichever kind it is."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from absa_tf.data.findings import Findings
from absa_tf.data.labelled import load_file, to_documents, to_examples
from absa_tf.data.labels import order_labels
from absa_tf.data.options import ReadOptions
from absa_tf.records import Example


@dataclass(frozen=True)
class Summary:
    """A file's records as plain rows, their counts, and what was wrong or left out."""

    description: str
    records: list[dict[str, Any]]
    counts: dict[str, int]
    findings: Findings


def summarize(path: Path | str, options: ReadOptions) -> Summary:
    file = load_file(path, options)
    rows = file.rows
    aspects = [aspect for row in rows for aspect in row.aspects]
    labelled = any(row.cell(row.columns.label) or row.columns.rating for row in rows)
    if labelled and not aspects and not any(row.columns.aspect for row in rows):
        kind = "documents"
        documents = to_documents(file, options)
        records = [asdict(document) for document in documents]
        counts = {"documents": len(documents)} | _by_label(d.label for d in documents)
    elif any(aspect.polarity for aspect in aspects):
        kind = "labelled aspects"
        examples = to_examples(file, options)
        records = list(_flatten(examples))
        polarities = [record["polarity"] for record in records if "polarity" in record]
        counts = {
            "texts": len(examples),
            "texts with no aspect": sum(not example.aspects for example in examples),
            "aspects": len(polarities),
        } | _by_label(polarities)
    else:
        kind = "unlabelled, for predict only"
        records = list(_flatten(Example(row.text, row.aspects) for row in rows))
        counts = {"rows": len(rows), "aspects": len(aspects)}
    if not rows:
        return Summary("nothing was read", [], {}, file.findings)
    return Summary(f"{file.format}, {kind}", records, counts, file.findings)


def _by_label(labels: Iterable[str]) -> dict[str, int]:
    counts = Counter(labels)
    return {f"  {label}": counts[label] for label in order_labels(counts)}


def _flatten(examples: Iterable[Example]) -> Iterator[dict[str, Any]]:
    for example in examples:
        if not example.aspects:
            yield {"text": example.text}
        for aspect in example.aspects:
            span = {"aspect": aspect.term, "start": aspect.start, "end": aspect.end}
            polarity = {"polarity": aspect.polarity} if aspect.polarity else {}
            yield {"text": example.text, **span, **polarity}
