"""From the spans found in each passage to the `analyze` signature's lists for each text."""

import tensorflow as tf

from absa_tf.inference.requests import Texts
from absa_tf.tasks.task import ASPECT, Columns, Found
from absa_tf.text import Windows, flat


def own_spans(columns: Columns, windows: Windows) -> Columns:
    """In order, with words counted through the batch, and without what two passages both found."""
    columns, cores = dict(columns), windows.cores()
    passage = columns.pop("passage")
    core = flat.take(cores, passage)
    for name in ("first", "stop"):
        columns[name] += flat.take(windows.begin, core)
    first, stop = columns["first"], columns["stop"]
    # A span counts where its first word is in the core, unless one from before reaches over it.
    is_own = tf.equal(flat.take(windows.core, first), core)
    reach = tf.math.unsorted_segment_max(tf.where(is_own, stop, 0), passage + 1, tf.size(cores) + 1)
    kept = flat.where(is_own & (first >= flat.take(reach, passage)))
    kept = flat.take(kept, tf.math.top_k(-flat.take(first, kept), tf.size(kept)).indices)
    return {name: flat.take(values, kept) for name, values in columns.items()}


def listed(found: Found, texts: Texts) -> Columns:
    """`KIND_count` `(texts,)` and `KIND_COLUMN` `(texts, most)`. Aspects' names have no prefix."""
    words, outputs = texts.words, {}
    starts, ends = words.offsets()
    joined = tf.strings.reduce_join(texts.text, axis=0)
    for kind, columns in found.items():
        columns = dict(columns)
        first, last = columns.pop("first"), columns.pop("stop") - 1
        byte_start = flat.take(words.byte_start, first)
        text = tf.strings.substr(joined, byte_start, flat.take(words.byte_end, last) - byte_start)
        prefix, text_name = ("", "term") if kind == ASPECT else (f"{kind}_", "text")
        columns |= {
            text_name: text,
            "start": flat.take(starts, first),
            "end": flat.take(ends, last),
        }
        splits = flat.count_below(first, words.row_words)
        index = flat.padded(tf.range(tf.size(first)), splits[:-1], splits[1:], -1)
        outputs[f"{prefix}count"] = tf.cast(splits[1:] - splits[:-1], tf.int64)
        outputs |= {prefix + name: filled(values, index) for name, values in columns.items()}
    return outputs


def filled(values: tf.Tensor, index: tf.Tensor) -> tf.Tensor:
    """`values[index]` as an output. A negative index gives an empty string, -1 or 0.0."""
    if values.dtype.is_integer:
        values = tf.cast(values, tf.int64)
    blank = "" if values.dtype == tf.string else -1 if values.dtype.is_integer else 0
    filling = [[1, 0]] + [[0, 0]] * (values.shape.rank - 1)
    return flat.take(tf.pad(values, filling, constant_values=blank), tf.maximum(index, -1) + 1)
