"""Unicode's decomposed normal forms, from tables that travel in the graph.

tensorflow-text's ops for them read data files that TF Serving's image lacks, so they only run
here, once, to fill the tables.
"""

import functools
import unicodedata
from typing import NamedTuple

import numpy as np
import tensorflow as tf
import tensorflow_text as tf_text

from absa_tf.text import flat

# Every character that a normal form changes is in the first three planes, or is a tag or selector.
_CODE_RANGES = ((0, 0xD800), (0xE000, 0x30000), (0xE0000, 0xE1000))
_END = 0x110000  # Closes each sorted table, so that every search lands on an entry.
_CLASSES = 256


class _Decompositions(NamedTuple):
    """`keys[i]` becomes `values[splits[i]:splits[i + 1]]`; `marks` have combining `classes`."""

    keys: tf.Tensor
    splits: tf.Tensor
    values: tf.Tensor
    marks: tf.Tensor
    classes: tf.Tensor


def decompose(words: tf.Tensor) -> tf.Tensor:
    """Unicode's canonical decomposition, NFD."""
    return _normalize(words, _table(folds=False))


def fold(words: tf.Tensor) -> tf.Tensor:
    """The form in which words are compared: NFKC_Casefold, decomposed; straight apostrophes."""
    return _normalize(tf.where(tf.equal(words, "’"), "'", words), _table(folds=True))


def _normalize(words: tf.Tensor, table: _Decompositions) -> tf.Tensor:
    word_splits, codes = _decode(words)
    entry = flat.count_below(table.keys, codes)
    changes = tf.equal(flat.take(table.keys, entry), codes)
    begin = flat.take(table.splits, entry)
    splits = flat.row_splits(tf.where(changes, flat.take(table.splits, entry + 1) - begin, 1))
    # Unchanged characters are read from a copy of the input that follows the table's values.
    begin = tf.where(changes, begin, tf.size(table.values) + tf.range(tf.size(codes)))
    source = tf.range(splits[-1]) + flat.take(begin - splits[:-1], flat.row_ids(splits))
    codes = flat.take(tf.concat([table.values, codes], 0), source)
    word_splits = flat.take(splits, word_splits)
    return _encode(word_splits, _order_marks(word_splits, codes, table))


def _order_marks(word_splits: tf.Tensor, codes: tf.Tensor, table: _Decompositions) -> tf.Tensor:
    """Sort each run of combining marks by class, keeping the order within a class."""
    entry = flat.count_below(table.marks, codes)
    at = flat.where(tf.equal(flat.take(table.marks, entry), codes))
    run = at - tf.range(tf.size(at)) + flat.count_up_to(word_splits, at)
    key = tf.cast(run, tf.int64) * _CLASSES + flat.take(table.classes, flat.take(entry, at))
    order = tf.math.top_k(-key, tf.size(at)).indices
    places = tf.range(tf.size(codes))
    return tf.dynamic_stitch([places, at], [codes, flat.take(codes, flat.take(at, order))])


@functools.cache
def _table(folds: bool) -> _Decompositions:
    with tf.init_scope():
        codes = np.concatenate([np.arange(*each, dtype=np.int32) for each in _CODE_RANGES])
        characters = _encode(tf.range(len(codes) + 1), codes)
        folded = tf_text.case_fold_utf8(characters) if folds else characters
        normal = tf_text.normalize_utf8(folded, "NFD")
        changed = flat.where(tf.not_equal(normal, characters))
        splits, values = _decode(tf.concat([flat.take(normal, changed), [""]], 0))
        classes = np.array([unicodedata.combining(chr(code)) for code in codes.tolist()], np.int64)
        return _Decompositions(
            keys=tf.constant(np.append(codes[changed.numpy()], _END), tf.int32),
            splits=splits,
            values=values,
            marks=tf.constant(np.append(codes[classes > 0], _END), tf.int32),
            classes=tf.constant(classes[classes > 0]),
        )


def _decode(words: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    return tf.raw_ops.UnicodeDecode(input=words, input_encoding="UTF-8", Tsplits=tf.int32)


def _encode(splits: tf.Tensor, codes: tf.Tensor) -> tf.Tensor:
    return tf.raw_ops.UnicodeEncode(
        input_values=codes, input_splits=splits, output_encoding="UTF-8"
    )
