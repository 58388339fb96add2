"""The JSON of `Prediction.to_dict()` for each text, written by TensorFlow ops."""

import dataclasses
import json
from collections.abc import Iterable, Sequence

import tensorflow as tf

from absa_tf.inference.answers import OK
from absa_tf.inference.graph.listing import Listing
from absa_tf.records import AspectPrediction, OpinionPrediction
from absa_tf.tasks.opinions import OPINION
from absa_tf.tasks.task import ASPECT, TensorDict
from absa_tf.text import flat

_RECORDS = {ASPECT: AspectPrediction, OPINION: OpinionPrediction}
_NEEDS_ESCAPE = r'["\\\x00-\x1f]'
_ESCAPES = [json.dumps(chr(code))[1:-1] for code in range(ord("\\") + 1)]
_DIGITS = 17  # Python then reads the very number that `analyze` gives.


def json_records(
    text: tf.Tensor, status: tf.Tensor, listings: dict[str, Listing], labels: Sequence[str]
) -> tf.Tensor:
    """`(texts,)` strings. Bytes of `text` that are not UTF-8 become U+FFFD."""
    is_ok = tf.equal(status, OK)
    parts = ['{"text":', _string(tf.strings.unicode_transcode(text, "UTF-8", "UTF-8"))]
    for kind in sorted(listings, key=lambda kind: (kind not in _RECORDS, kind)):
        columns, splits = listings[kind]
        spans = _object(_fields(kind, columns, labels).items())
        row = flat.row_ids(splits)
        joined = tf.strings.unsorted_segment_join(spans, row, tf.size(text), ",")
        key = f"{kind}s" if kind in _RECORDS else kind
        member = tf.strings.join([f",{json.dumps(key)}:[", joined, "]"])
        parts.append(member if kind in _RECORDS else tf.where(is_ok, member, ""))
    return tf.strings.join([*parts, ',"error":', tf.where(is_ok, "null", _string(status)), "}"])


def _fields(kind: str, columns: TensorDict, labels: Sequence[str]) -> TensorDict:
    """Each column as JSON: those that the kind's record has a field for, or else all."""
    if kind not in _RECORDS:
        return {name: _value(columns[name]) for name in sorted(columns)}
    fields = {}
    for name in (field.name for field in dataclasses.fields(_RECORDS[kind])):
        if name not in columns or (kind, name) == (OPINION, "scores"):
            continue
        values = columns[name]
        if name == "scores":
            scores = tf.unstack(_number(values), len(labels), axis=1)
            fields[name] = _object(zip(labels, scores, strict=True))
        elif name == ASPECT:
            fields[name] = tf.where(values < 0, "null", _value(values))
        elif name == "topic":
            fields[name] = tf.where(tf.equal(values, ""), "null", _value(values))
        else:
            fields[name] = _value(values)
    return fields


def _object(members: Iterable[tuple[str, tf.Tensor]]) -> tf.Tensor:
    parts: list = []
    for name, value in members:
        parts += [f"{',' if parts else '{'}{json.dumps(name, ensure_ascii=False)}:", value]
    return tf.strings.join([*parts, "}"])


def _value(values: tf.Tensor) -> tf.Tensor:
    """`(spans,)` strings. Further axes become lists."""
    if values.dtype == tf.string:
        written = tf.reshape(_string(tf.reshape(values, [-1])), tf.shape(values))
    else:
        written = _number(values) if values.dtype.is_floating else tf.strings.as_string(values)
    for _ in range(values.shape.rank - 1):
        written = tf.strings.join(["[", tf.strings.reduce_join(written, -1, separator=","), "]"])
    return written


def _number(values: tf.Tensor) -> tf.Tensor:
    written = tf.strings.as_string(tf.cast(values, tf.float64), _DIGITS, shortest=True)
    written = tf.strings.regex_replace(written, r"^-?\d+$", r"\0.0")
    return tf.where(tf.math.is_finite(values), written, "null")


def _string(texts: tf.Tensor) -> tf.Tensor:
    def escaped(characters: tf.Tensor) -> tf.Tensor:
        return flat.take(tf.constant(_ESCAPES), flat.utf8_bytes(characters))

    return tf.strings.join(['"', flat.replace_matches(texts, _NEEDS_ESCAPE, escaped), '"'])
