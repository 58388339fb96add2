"""Operations on flat, concatenated rows.

They stand in for `tf.RaggedTensor`, whose validation ops would dominate the time of one sentence.
"""

from collections.abc import Callable
from typing import NamedTuple

import tensorflow as tf
from tensorflow_text.python.ops.regex_split_ops import gen_regex_split_ops


class Matches(NamedTuple):
    """Substrings of a batch; offsets count bytes from the start of the joined batch."""

    text: tf.Tensor
    row: tf.Tensor
    start: tf.Tensor
    end: tf.Tensor


def take(values: tf.Tensor, indices: tf.Tensor) -> tf.Tensor:
    return tf.raw_ops.GatherV2(params=values, indices=indices, axis=0)


def where(condition: tf.Tensor) -> tf.Tensor:
    """The indices at which a vector is true."""
    return tf.cast(tf.reshape(tf.where(condition), [-1]), tf.int32)


def row_splits(lengths: tf.Tensor) -> tf.Tensor:
    """Where each row starts, and last the total."""
    return tf.cumsum(tf.pad(lengths, [[1, 0]]))


def count_below(ordered: tf.Tensor, values: tf.Tensor) -> tf.Tensor:
    return tf.raw_ops.LowerBound(sorted_inputs=ordered[None], values=values[None])[0]


def count_up_to(ordered: tf.Tensor, values: tf.Tensor) -> tf.Tensor:
    return tf.raw_ops.UpperBound(sorted_inputs=ordered[None], values=values[None])[0]


def row_ids(splits: tf.Tensor) -> tf.Tensor:
    """The row of each flat value."""
    return count_up_to(splits[1:], tf.range(splits[-1]))


def previous(values: tf.Tensor, first: int | bool | str) -> tf.Tensor:
    """A vector moved one place right."""
    return tf.concat([[first], values], 0)[:-1]


def following(values: tf.Tensor, last: int | bool | tf.Tensor) -> tf.Tensor:
    """A vector moved one place left."""
    return tf.concat([values, [last]], 0)[1:]


def padded(
    values: tf.Tensor, begin: tf.Tensor, end: tf.Tensor, fill: int | float | str
) -> tf.Tensor:
    """`values[begin[i]:end[i]]` as the rows of one tensor, filled up to the longest."""
    index = begin[:, None] + tf.range(tf.maximum(tf.reduce_max(end - begin), 0))
    filler = tf.fill([1, *values.shape[1:]], tf.constant(fill, values.dtype))
    index = tf.where(index < end[:, None], index, tf.shape(values)[0])
    return take(tf.concat([values, filler], 0), index)


def utf8_bytes(texts: tf.Tensor) -> tf.Tensor:
    """The bytes of the joined batch, as int32."""
    joined = tf.strings.reduce_join(texts, axis=0)
    return tf.cast(tf.reshape(tf.io.decode_raw(joined, tf.uint8), [-1]), tf.int32)


def find_all(texts: tf.Tensor, pattern: str, skip: str | None = None) -> Matches:
    """Cut each text into the matches of `pattern` and what lies between them.

    Runs of the characters of the class `skip` are left out.
    """
    # The public wrapper around this op builds three validated RaggedTensors.
    text, start, end, splits = gen_regex_split_ops.regex_split_with_offsets(
        tf.strings.regex_replace(texts, r"\x00", "\x01"),  # The op would stop at a NUL.
        f"({pattern}|[{skip}]+)" if skip else f"({pattern})",
        f"(?s)[^{skip}].*" if skip else "(?s).*",
    )
    return from_rows(texts, text, start, end, splits)


def replace_where(values: tf.Tensor, condition: tf.Tensor, change: Callable) -> tf.Tensor:
    """`values`, with `change` applied to only those for which `condition` holds."""
    places = where(condition)
    changed = change(take(values, places))
    return tf.dynamic_stitch([tf.range(tf.size(values)), places], [values, changed])


def replace_matches(texts: tf.Tensor, pattern: str, change: Callable) -> tf.Tensor:
    """`texts`, with `change` applied to the vector of all the matches of `pattern`."""
    parts = find_all(texts, pattern)
    joined = tf.strings.reduce_join(texts, axis=0)
    text = tf.strings.substr(joined, parts.start, parts.end - parts.start)  # With any NUL.
    text = replace_where(text, tf.strings.regex_full_match(parts.text, pattern), change)
    return tf.strings.unsorted_segment_join(text, parts.row, tf.size(texts))


def from_rows(
    texts: tf.Tensor, text: tf.Tensor, start: tf.Tensor, end: tf.Tensor, splits: tf.Tensor
) -> Matches:
    """`Matches` from substrings whose offsets count from the start of their own row."""
    row = row_ids(tf.cast(splits, tf.int32))
    base = take(tf.cumsum(tf.strings.length(texts), exclusive=True), row)
    return Matches(text, row, tf.cast(start, tf.int32) + base, tf.cast(end, tf.int32) + base)


def lookup_table(keys: tf.Tensor, values: tf.Tensor, default: int) -> tf.lookup.StaticHashTable:
    return tf.lookup.StaticHashTable(tf.lookup.KeyValueTensorInitializer(keys, values), default)
