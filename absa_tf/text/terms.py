"""Finding an aspect term in its text."""

import tensorflow as tf

from absa_tf.text import flat
from absa_tf.text.normal_forms import fold
from absa_tf.text.words import Words


def find_terms(words: Words, row: tf.Tensor, terms: Words) -> tuple[tf.Tensor, tf.Tensor]:
    """For term `i`, the range of words of its first match in text `row[i]`; empty if none."""
    both = tf.concat([words.text, terms.text], 0)
    # Where a handle is one word, its bare name still finds it.
    ids = tf.unique(fold(tf.strings.regex_replace(both, r"^@(\w)", r"\1"))).idx
    word_count = tf.size(words.text)
    term_first = terms.row_words[:-1] + word_count
    length = terms.row_words[1:] - terms.row_words[:-1]

    begin, end = flat.take(words.row_words, row), flat.take(words.row_words, row + 1)
    places = tf.where(length > 0, tf.maximum(end - begin - length + 1, 0), 0)
    splits = flat.row_splits(places)
    term = flat.row_ids(splits)
    place = tf.range(splits[-1]) + flat.take(begin - splits[:-1], term)

    def narrow(step: tf.Tensor, term: tf.Tensor, place: tf.Tensor) -> tuple[tf.Tensor, ...]:
        at = tf.minimum(step, flat.take(length, term) - 1)
        wanted = flat.take(ids, flat.take(term_first, term) + at)
        kept = flat.where(tf.equal(flat.take(ids, place + at), wanted))
        return step + 1, flat.take(term, kept), flat.take(place, kept)

    _, term, place = tf.while_loop(
        lambda step, term, place: tf.reduce_any(step < flat.take(length, term)),
        narrow,
        (0, term, place),
        shape_invariants=(tf.TensorShape([]), tf.TensorShape([None]), tf.TensorShape([None])),
    )
    first = tf.math.unsorted_segment_min(place, term, tf.size(row))
    is_found = first < word_count
    first = tf.where(is_found, first, 0)
    return first, first + tf.where(is_found, length, 0)
