"""Labels as annotation tools export them: Doccano, Prodigy, SetFit and their like."""

import ast
import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from absa_tf.data.formats.judgements import judgement_labels
from absa_tf.data.rows.building import ParsedRow, cell_text
from absa_tf.data.rows.columns import ColumnRoles, column_key

_JUDGEMENT_KEYS = {"quadruplet", "quadruplets", "quadruples", "triplet", "triplets", "aspectva"}
_SPAN_KEYS = {"label", "labels", "entities", "spans", "annotations", "targets", "aspectterms"}
_LIST_KEYS = {"aspects", *_SPAN_KEYS, *_JUDGEMENT_KEYS}
_PRODIGY_KEYS = {"_task_hash", "_input_hash", "spans", "label", "accept", "aspects"}
_FLAGS = ("marks_opinions", "marks_unjudged")
_SPAN_FIELDS = {
    "term": ("term", "aspect", "text"),
    "start": ("start", "start_offset", "from", "begin"),
    "end": ("end", "end_offset", "to"),
    "polarity": ("polarity", "sentiment", "label", "choices", "labels"),
    "topic": ("topic",),
}
_NO_TERM = "noaspectterm"


def as_list(cell: object) -> list[Any] | None:
    """A list, also where a table holds it as JSON or as Python prints it."""
    if isinstance(cell, str) and cell.lstrip().startswith("["):
        for parse in (json.loads, ast.literal_eval):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                cell = parse(cell.strip())
                break
    return cell if isinstance(cell, list) else None


def span_column(values: Mapping[str, Any], columns: ColumnRoles) -> str | None:
    """The column in which a tool has listed this row's aspects."""
    return _listed_labels(values, columns)[0]


def judged(parsed: ParsedRow) -> ParsedRow:
    """With the verdict on a whole row: Prodigy's answer and choice, or an old Doccano class."""
    values = parsed.values
    answer = values.get("answer")
    if answer == "ignore" or (answer == "reject" and values.keys() & _PRODIGY_KEYS):
        return parsed._replace(left_out="rows that were rejected or ignored")
    if "label" in values:
        return parsed
    if answer == "accept" and isinstance(values.get("accept"), list):
        return parsed._replace(values=values | {"label": values["accept"]})
    notes = objects(values.get("annotations"))
    if notes and all("label" in one and not _spans(one) for one in notes):
        classes = dict.fromkeys(str(one["label"]) for one in notes)
        return parsed._replace(values=values | {"label": list(classes)})
    return parsed


def restated(parsed: ParsedRow, columns: ColumnRoles) -> ParsedRow:
    """With a tool's lists as the `aspects`, and any `opinions`, of its `labels`."""
    column, labels = _listed_labels(parsed.values, columns)
    if column is None:
        return parsed
    # Sets of sentiment targets, such as TSA-MD, mark only what is judged.
    flags = {"marks_unjudged": False} if column == "targets" else {}
    stated = {name: parsed.values[name] for name in _FLAGS if name in parsed.values}
    return parsed._replace(labels=flags | parsed.values | labels | stated)


def _listed_labels(values: Mapping[str, Any], columns: ColumnRoles) -> tuple[str | None, dict]:
    keyed = {column_key(name): name for name in values}
    if not columns.aspect and {"span", "ordinal"} <= keyed.keys():
        names = {"term": keyed["span"], "ordinal": keyed["ordinal"], "polarity": columns.polarity}
        span = {field: cell_text(values, name) for field, name in names.items()}
        return (keyed["span"], {"aspects": [span]}) if span["term"] else (None, {})
    is_ours = isinstance(values.get("aspects"), list) and not columns.aspect
    lists = [columns.aspect] if columns.aspect else [keyed[k] for k in keyed if k in _LIST_KEYS]
    found = []
    for name in ["aspects"] if is_ours else lists:
        items = as_list(values.get(name))
        if items is None:
            continue
        judgements = judgement_labels(items, column_key(name) in _JUDGEMENT_KEYS)
        if judgements and not isinstance(values.get("opinions"), list):
            found.append((name, judgements))
        elif not is_ours and all(spans := [_spans(item) for item in _accepted(items)]):
            named = [one for some in spans for one in some if one["term"] != _NO_TERM]
            found.append((name, {"aspects": named}))
    return max(found, key=lambda each: any(each[1].values()), default=(None, {}))


def _accepted(items: list[Any]) -> list[Any]:
    """Prodigy can also reject a single span."""
    return [one for one in items if not (isinstance(one, dict) and one.get("answer") == "reject")]


def _spans(item: object) -> list[dict[str, Any]]:
    """One for each of the item's labels; none if it marks no words."""
    match item:
        case [int() | None as start, int() | None as end, str(label)]:
            item = {"start": start, "end": end, "label": label}
        case {"location": dict(location)}:
            item = item | location  # type: ignore[operator]
    if not isinstance(item, dict):
        return []
    span = {
        field: next((item[name] for name in names if name in item), None)
        for field, names in _SPAN_FIELDS.items()
    }
    if not item.keys() & {"term", "aspect", *_SPAN_FIELDS["start"]}:
        return []
    labels = span["polarity"] if isinstance(span["polarity"], list) else [span["polarity"]]
    return [span | {"polarity": label} for label in labels or [None]]


def objects(items: object) -> list[dict[str, Any]]:
    return [one for one in items if isinstance(one, dict)] if isinstance(items, list) else []
