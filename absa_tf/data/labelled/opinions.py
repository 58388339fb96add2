"""A row's opinions. They are read only as labels, so a wrong one cannot stop a prediction."""

from collections.abc import Mapping
from typing import Any

from absa_tf.data.formats.annotations import as_list, objects
from absa_tf.data.rows.building import InputRow, cell_text
from absa_tf.data.rows.formulas import unguard_formula
from absa_tf.data.rows.spans import locate, whole_number
from absa_tf.errors import InputError
from absa_tf.records import Opinion

_FIELDS = ("text", "start", "end", "polarity", "topic")
_TRUTHS = dict.fromkeys(("true", "yes", "1", "1.0"), True)
_TRUTHS |= dict.fromkeys(("false", "no", "0", "0.0"), False)


def listed_opinions(row: InputRow) -> list[Any]:
    """The row's opinions as `predict` lists them, whether it has such a list or columns."""
    if isinstance(listed := row.labels.get("opinions"), list):
        return listed
    columns = row.columns
    said = columns.opinion_polarity if row.cell(columns.opinion_polarity) else columns.polarity
    names = (columns.opinion, columns.opinion_start, columns.opinion_end, said)
    fields = dict(zip(_FIELDS, map(row.cell, (*names, columns.topic)), strict=True))
    has_words = fields["text"] or fields["start"] or fields["end"]
    # Without an aspect column, a label and a topic are the whole text's.
    is_bare = (columns.aspect or columns.opinion) and fields["topic"] and fields["polarity"]
    if has_words or (is_bare and not row.aspects):
        request = row.cell(columns.request)
        return [fields | {"aspect": 0 if row.aspects else None, "request": request}]
    return []


def read_opinions(row: InputRow) -> tuple[Opinion, ...]:
    """Located, with their polarities as typed."""
    if any("labels" in one for one in objects(as_list(row.values.get(row.columns.opinion or "")))):
        raise InputError("Label Studio's CSV and JSON-MIN lose the links; export JSON instead")
    return tuple(_opinion(row, item) for item in listed_opinions(row))


def _opinion(row: InputRow, item: object) -> Opinion:
    if not isinstance(item, Mapping):
        raise InputError(
            'an opinion is an object, such as {"text": "slow", "polarity": "negative"}'
        )
    words, start, end, polarity, topic = (cell_text(item, name) for name in _FIELDS)
    aspect = None
    if typed := cell_text(item, "aspect"):
        aspect = whole_number(typed)
        if aspect is None or not 0 <= aspect < len(row.aspects):
            raise InputError(
                f"an opinion's aspect {typed!r:.40} is no index into the {len(row.aspects)} "
                "aspects; count from 0, or give null if the text names none"
            )
    target = None if aspect is None else row.aspects[aspect]
    polarity = polarity or (target and target.polarity) or ""
    if not polarity:
        raise InputError(f"the opinion {words!r:.80} has no polarity; add one")
    span: tuple[int | None, int | None] = (None, None)
    if words or start or end:
        span = locate(row.text, words, start, end, "opinion", near=target.start if target else 0)
    request, reason = _truth(item, "request"), cell_text(item, "reason") or None
    return Opinion(*span, aspect, polarity, unguard_formula(topic) or None, request, reason)


def stated(row: InputRow, flag: str, default: bool) -> bool:
    """What the row says of one of `Example`'s flags."""
    said = _truth(row.labels, flag)
    return default if said is None else said


def _truth(fields: Mapping[str, Any], name: str) -> bool | None:
    typed = cell_text(fields, name)
    if typed and typed.lower() not in _TRUTHS:
        raise InputError(f"{name} is {typed!r:.40}; give true or false")
    return _TRUTHS.get(typed.lower())
