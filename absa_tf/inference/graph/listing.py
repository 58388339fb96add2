"""From the spans found in each passage to the lists of spans for each text."""

from typing import NamedTuple

import tensorflow as tf

from absa_tf.inference.graph.requests import Texts
from absa_tf.tasks.task import ASPECT, SpansByKind, TensorDict
from absa_tf.text import Windows, Words, flat


class Listing(NamedTuple):
    """All the spans of one kind, text after text."""

    columns: TensorDict
    splits: tf.Tensor
    """`(texts + 1,)`: each text's first span, and last the total."""


def own_spans(found: SpansByKind, kind: str, windows: Windows) -> TensorDict:
    """The spans of `kind` in text order, with word indices that run through the whole batch.

    Passages overlap, so a span that two of them found is kept only once.
    """
    columns, cores = dict(found[kind]), windows.cores()
    passage = columns.pop("passage")
    core = flat.take(cores, passage)
    origin = flat.take(windows.begin, core)
    for name in sorted(columns.keys() & {"first", "stop", *found}):
        columns[name] = tf.where(columns[name] < 0, -1, columns[name] + origin)
    first, stop = columns["first"], columns["stop"]
    # Keep a span that starts in its passage's core, unless a span of the passage before covers it.
    is_own = tf.equal(flat.take(windows.core, first), core)
    reach = tf.math.unsorted_segment_max(tf.where(is_own, stop, 0), passage + 1, tf.size(cores) + 1)
    kept = flat.where(is_own & (first >= flat.take(reach, passage)))
    kept = flat.take(kept, tf.math.top_k(-flat.take(first, kept), tf.size(kept)).indices)
    return {name: flat.take(values, kept) for name, values in columns.items()}


def listed(found: SpansByKind, texts: Texts) -> dict[str, Listing]:
    """Each kind's spans, with their words and offsets, and links as indices into a text's list."""
    words, listings = texts.words, {}
    starts, ends = words.offsets()
    joined = tf.strings.reduce_join(texts.text, axis=0)
    for kind, columns in found.items():
        columns = dict(columns)
        for linked in sorted(columns.keys() & found):
            columns = _with_index(columns, linked, found[linked], words)
        first, last = columns.pop("first"), columns.pop("stop") - 1
        byte_start = flat.take(words.byte_start, first)
        text = tf.strings.substr(joined, byte_start, flat.take(words.byte_end, last) - byte_start)
        columns |= {
            "term" if kind == ASPECT else "text": text,
            "start": flat.take(starts, first),
            "end": flat.take(ends, last),
        }
        listings[kind] = Listing(columns, flat.count_below(first, words.row_words))
    return listings


def padded(listings: dict[str, Listing]) -> TensorDict:
    """`KIND_count` `(texts,)` and `KIND_COLUMN` `(texts, most)`. Aspects' names have no prefix."""
    outputs = {}
    for kind, (columns, splits) in listings.items():
        prefix = "" if kind == ASPECT else f"{kind}_"
        index = flat.padded(tf.range(splits[-1]), splits[:-1], splits[1:], -1)
        outputs[f"{prefix}count"] = tf.cast(splits[1:] - splits[:-1], tf.int64)
        outputs |= {prefix + name: filled(values, index) for name, values in columns.items()}
    return outputs


def own_soft_targets(columns: TensorDict, windows: Windows, words: Words) -> TensorDict:
    """Soft targets as `row`, `spans` and `scores`, each from the passage whose core holds it."""
    core = flat.take(windows.cores(), columns["passage"])
    origin = flat.take(windows.begin, core)
    starts, ends = words.offsets()

    def offsets(first: tf.Tensor, stop: tf.Tensor) -> tf.Tensor:
        last = tf.maximum(stop - 1, 0)
        both = tf.stack([flat.take(starts, origin + first), flat.take(ends, origin + last)], 1)
        return tf.where((stop > 0)[:, None], both, 0)

    other = (columns.get(name, 0 * core) for name in ("other_first", "other_stop"))
    spans = tf.concat([offsets(columns["first"], columns["stop"]), offsets(*other)], 1)
    kept = flat.where(tf.equal(flat.take(windows.core, origin + columns["first"]), core))
    table = {"row": flat.take(words.row, core), "spans": spans, "scores": columns["scores"]}
    return {name: flat.take(values, kept) for name, values in table.items()}


def _with_index(columns: TensorDict, name: str, others: TensorDict, words: Words) -> TensorDict:
    """`columns` with the link `name` changed from a word to an index into its text's `others`."""
    word = columns[name]
    # A link into a margin may find no span, since the neighbouring passage decides what is there.
    reached = flat.count_up_to(others["first"], word)
    is_found = (word >= 0) & (word < flat.take(tf.pad(others["stop"], [[1, 0]]), reached))
    earlier = flat.count_below(others["first"], words.row_words)
    earlier = flat.take(earlier, flat.take(words.row, columns["first"]))
    index = tf.where(is_found, reached - 1 - earlier, -1)
    # A span has a row for each link. Drop a later row that repeats a link or has lost its own.
    follows = tf.equal(columns["first"], flat.previous(columns["first"], -1))
    repeats = follows & (tf.equal(index, flat.previous(index, -1)) | (index < 0))
    kept = flat.where(~repeats)
    return {key: flat.take(values, kept) for key, values in (columns | {name: index}).items()}


def filled(values: tf.Tensor, index: tf.Tensor) -> tf.Tensor:
    """`values[index]` as an output. A negative index gives an empty string, -1, False or 0.0."""
    if values.dtype.is_integer:
        values = tf.cast(values, tf.int64)
    blank = {tf.string: "", tf.int64: -1, tf.bool: False}.get(values.dtype, 0)
    filling = [[1, 0]] + [[0, 0]] * (values.shape.rank - 1)
    return flat.take(tf.pad(values, filling, constant_values=blank), tf.maximum(index, -1) + 1)
