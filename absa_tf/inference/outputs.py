"""From a row of a signature's outputs to records."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, TypeAlias, TypeVar

import numpy as np

from absa_tf.records import AspectPrediction, OpinionPrediction, Prediction

OutputRow: TypeAlias = dict[str, Any]
Finding = TypeVar("Finding", AspectPrediction, OpinionPrediction)


def output_rows(outputs: dict[str, np.ndarray]) -> Iterator[OutputRow]:
    columns = [array.tolist() if array.ndim == 1 else array for array in outputs.values()]
    return (dict(zip(outputs, values, strict=True)) for values in zip(*columns, strict=True))


def given_aspect(text: str, row: OutputRow, labels: Sequence[str]) -> AspectPrediction:
    start, end = row["start"], row["end"]
    return AspectPrediction(
        text[start:end], start, end, **_judgement(row, labels), presence=row.get("presence")
    )


def analysis(text: str, row: OutputRow, labels: Sequence[str]) -> Prediction:
    """From a row of `analyze`. Spans of a kind that has no record go to `extra`."""
    kinds = [name.removesuffix("_count") for name in row if name.endswith("_count")]
    spans = {kind: _spans(row, f"{kind}_") for kind in kinds}
    own = {name: one for name, one in row.items() if name.partition("_")[0] not in kinds}
    aspects = [given_aspect(text, one, labels) for one in _spans(own, "")]
    opinions = [
        _filled(
            OpinionPrediction,
            one
            | _judgement(one, labels)
            | {"text": text[one["start"] : one["end"]]}
            | {"aspect": None if one["aspect"] < 0 else one["aspect"]},
        )
        for one in spans.pop("opinion", ())
    ]
    return Prediction(text, aspects, None, opinions, extra=spans)


def from_record(text: str, record: OutputRow) -> Prediction:
    """From the JSON that the signature `records` gives."""
    aspects = [_filled(AspectPrediction, one) for one in record["aspects"]]
    opinions = [_filled(OpinionPrediction, one) for one in record.get("opinions", ())]
    extra = {name: one for name, one in record.items() if name not in Prediction.__match_args__}
    return Prediction(text, aspects, record["error"], opinions, extra=extra)


def _filled(record: type[Finding], columns: OutputRow) -> Finding:
    """Columns that the record has no field for, such as a newer export's, are left out."""
    return record(**{name: columns[name] for name in record.__match_args__ if name in columns})


def opinions_about(
    aspects: Sequence[AspectPrediction], found: Prediction
) -> list[OpinionPrediction]:
    """The found opinions that are about `aspects`, which were asked for, or about no aspect."""
    opinions = []
    for opinion in found.opinions:
        if opinion.aspect is None:
            opinions.append(opinion)
            continue
        own = found.aspects[opinion.aspect]
        same = [at for at, one in enumerate(aspects) if one.start < own.end and own.start < one.end]
        opinions += [replace(opinion, aspect=at) for at in same]
    return list({(one.start, one.aspect): one for one in opinions}.values())


def _judgement(row: OutputRow, labels: Sequence[str]) -> OutputRow:
    return {
        "polarity": _text(row["polarity"]),
        "confidence": row["confidence"],
        "scores": dict(zip(labels, map(float, row["scores"]), strict=True)),
        "topic": _text(row.get("topic")) or None,
    }


def _spans(row: OutputRow, prefix: str) -> list[OutputRow]:
    count = row[f"{prefix}count"]
    columns = {
        name.removeprefix(prefix): values[:count].tolist()
        for name, values in sorted(row.items() if count else ())
        if name.startswith(prefix) and isinstance(values, np.ndarray)
    }
    rows = zip(*columns.values(), strict=True)
    return [dict(zip(columns, map(_text, values), strict=True)) for values in rows]


def _text(value: Any) -> Any:
    return value.decode() if isinstance(value, bytes) else value
