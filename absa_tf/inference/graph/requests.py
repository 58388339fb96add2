"""Turning a request's rows into ranges of words, or into the reason why a row has none."""

from typing import NamedTuple

import tensorflow as tf

from absa_tf.inference.answers import OK
from absa_tf.inference.padding import MAX_PADDED_CHARACTERS, PADDING_FACTOR
from absa_tf.records import MAX_ASPECT_WORDS, MAX_QUESTION_CHARACTERS, MAX_TEXT_CHARACTERS
from absa_tf.text import Featurizer, Words, flat
from absa_tf.text.terms import find_terms


class Texts(NamedTuple):
    """Texts that are safe to process: a refused one has become empty."""

    text: tf.Tensor
    words: Words
    status: tf.Tensor
    question: tf.Tensor | None = None


class Targets(NamedTuple):
    """For each row: its status, its span in code points, and the words that the span touches."""

    status: tf.Tensor
    start: tf.Tensor
    end: tf.Tensor
    first: tf.Tensor
    stop: tf.Tensor


def accept_texts(text: tf.Tensor, featurizer: Featurizer, name: str = "text") -> Texts:
    is_valid = _is_utf8(text)
    is_short = tf.strings.length(text, unit="UTF8_CHAR") <= MAX_TEXT_CHARACTERS
    text = tf.where(is_valid & is_short, text, "")
    words = featurizer.split(text)
    status = _refuse(
        tf.fill(tf.shape(text), OK),
        (~is_valid, f"{name} is not valid UTF-8"),
        (~is_short, f"{name} is longer than {MAX_TEXT_CHARACTERS:,} characters"),
        (tf.equal(words.row_words[1:], words.row_words[:-1]), f"{name} is empty"),
    )
    return Texts(text, words, status)


def accept_answers(text: tf.Tensor, question: tf.Tensor, featurizer: Featurizer) -> Texts:
    """Texts, each with the question that it answers or an empty one."""
    is_short = tf.strings.length(question, unit="UTF8_CHAR") <= MAX_QUESTION_CHARACTERS
    is_usable = _is_utf8(question) & is_short
    texts = accept_texts(tf.where(is_usable, text, ""), featurizer)
    refusal = f"question must be valid UTF-8 of at most {MAX_QUESTION_CHARACTERS} characters"
    status = tf.where(is_usable, texts.status, refusal)
    return texts._replace(status=status, question=tf.where(is_usable, question, ""))


def is_too_wide(text: tf.Tensor) -> tf.Tensor:
    """The texts that `padding.fits_padded` refuses. One that is too long anyway counts as empty."""
    length = tf.cast(tf.strings.length(text, unit="UTF8_CHAR"), tf.int64)
    length *= tf.cast(length <= MAX_TEXT_CHARACTERS, tf.int64)
    room = tf.maximum(PADDING_FACTOR * tf.reduce_sum(length), MAX_PADDED_CHARACTERS)
    return tf.size(text, tf.int64) * length > room


def locate_terms(
    texts: Texts, row: tf.Tensor, aspect: tf.Tensor, featurizer: Featurizer
) -> Targets:
    terms = accept_texts(aspect, featurizer, "aspect")
    status = _refuse(
        flat.take(texts.status, row),
        (tf.not_equal(terms.status, OK), terms.status),
        _too_long(terms.words.row_words[1:] - terms.words.row_words[:-1]),
    )
    words = featurizer.split(tf.where(tf.equal(status, OK), terms.text, ""))
    first, stop = find_terms(texts.words, row, words)
    status = _refuse(status, (first >= stop, "aspect is not in the text as whole words"))
    starts, ends = texts.words.offsets()
    start = flat.take(tf.pad(starts, [[0, 1]]), first)
    return Targets(status, start, flat.take(tf.pad(ends, [[1, 0]]), stop), first, stop)


def locate_spans(texts: Texts, row: tf.Tensor, start: tf.Tensor, end: tf.Tensor) -> Targets:
    characters = texts.words.row_characters
    length = tf.cast(flat.take(characters[1:] - characters[:-1], row), tf.int64)
    is_inside = (start >= 0) & (start < end) & (end <= length)
    start, end = (tf.cast(at * tf.cast(is_inside, tf.int64), tf.int32) for at in (start, end))
    first, stop = texts.words.covering(row, start, end)
    status = _refuse(
        flat.take(texts.status, row),
        (~is_inside, "span needs 0 <= start < end <= the text's length in code points"),
        (first >= stop, "span holds no word"),
        _too_long(stop - first),
    )
    return Targets(status, start, end, first, stop)


def _is_utf8(text: tf.Tensor) -> tf.Tensor:
    return tf.equal(tf.strings.unicode_transcode(text, "UTF-8", "UTF-8"), text)


def _too_long(word_count: tf.Tensor) -> tuple[tf.Tensor, str]:
    return word_count > MAX_ASPECT_WORDS, f"aspect is longer than {MAX_ASPECT_WORDS} words"


def _refuse(status: tf.Tensor, *checks: tuple[tf.Tensor, str | tf.Tensor]) -> tf.Tensor:
    """Give each row that is still fine the first reason that applies to it."""
    for fails, reason in checks:
        status = tf.where(fails & tf.equal(status, OK), reason, status)
    return status
