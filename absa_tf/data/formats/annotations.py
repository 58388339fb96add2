"""Labels as annotation tools export them: Doccano, Label Studio, Prodigy, SetFit and their like."""

import ast
import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from absa_tf.data.columns import Columns, column_key
from absa_tf.data.rows import Entry, cell_text

_LIST_KEYS = {"label", "labels", "entities", "spans", "targets", "aspects", "aspectterms"}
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


def flattened(entry: Entry) -> Entry:
    """A Label Studio task as the row of its CSV export. Any other entry is unchanged."""
    values = dict(entry.values)
    if not (isinstance(values.get("data"), dict) and isinstance(values.get("annotations"), list)):
        return entry
    done = [one for one in _objects(values["annotations"]) if not one.get("was_cancelled")]
    # A choice made for a region has the region's id and comes after it, so it takes its place.
    results = {
        (number, result.get("id", at)): result.get("value")
        for number, annotation in enumerate(done)
        for at, result in enumerate(_objects(annotation.get("result")))
    }
    given = _objects(list(results.values()))
    spans = [one for one in given if "start" in one]
    classes = [name for one in given for name in as_list(one.get("choices")) or ()]
    labels = {json.dumps(one, sort_keys=True): one for one in spans or classes}
    values |= values.pop("data") | {"label": list(labels.values())}
    return entry._replace(values=values, left_out=None if done else "tasks with no annotation")


def span_column(values: Mapping[str, Any], columns: Columns) -> str | None:
    """The column in which a tool has listed this row's aspects."""
    return _listed_spans(values, columns)[0]


def restated(entry: Entry, columns: Columns) -> Entry:
    """With a tool's spans as the `aspects` of its `labels`."""
    values = entry.values
    column, spans = _listed_spans(values, columns)
    if values.get("answer") in ("reject", "ignore") and (column or "_task_hash" in values):
        return entry._replace(left_out="rows that were rejected or ignored")
    if column is None:
        return entry
    # Sets of sentiment targets, such as TSA-MD, mark only what is judged.
    flags = {"marks_unjudged": False} if column == "targets" else {}
    return entry._replace(labels=flags | values | {"aspects": spans})


def _listed_spans(values: Mapping[str, Any], columns: Columns) -> tuple[str | None, list[dict]]:
    if isinstance(values.get("aspects"), list) and not columns.aspect:
        return None, []
    keyed = {column_key(name): name for name in values}
    if not columns.aspect and {"span", "ordinal"} <= keyed.keys():
        names = {"term": keyed["span"], "ordinal": keyed["ordinal"], "polarity": columns.polarity}
        span = {field: cell_text(values, name) for field, name in names.items()}
        return (keyed["span"], [span]) if span["term"] else (None, [])
    lists = [columns.aspect] if columns.aspect else [keyed[k] for k in keyed if k in _LIST_KEYS]
    found = []
    for name in lists:
        items = as_list(values.get(name))
        if items is not None and all(spans := [_spans(item) for item in items]):
            found.append((name, [one for some in spans for one in some if one["term"] != _NO_TERM]))
    return max(found, key=lambda each: bool(each[1]), default=(None, []))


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


def _objects(items: object) -> list[dict[str, Any]]:
    return [one for one in items if isinstance(one, dict)] if isinstance(items, list) else []
