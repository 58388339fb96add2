"""HTML entities as the characters that they stand for, without moving any offset."""

import html
from html.entities import name2codepoint

import tensorflow as tf

from absa_tf.data.words.pattern import ENTITY, FILLER
from absa_tf.text import flat

_NAMED = name2codepoint | {"apos": ord("'")}
_WINDOWS_1252 = [ord(html.unescape(f"&#{code};")) for code in range(128, 160)]
_MOST_DIGITS = 7


def decode_entities(texts: tf.Tensor) -> tf.Tensor:
    """`texts` with each entity as its character, and then `FILLER` up to the entity's length."""
    # A `FILLER` in the user's own text would be mistaken for padding.
    texts = tf.strings.regex_replace(texts, FILLER, " ")
    return flat.replace_matches(texts, ENTITY, _padded_characters)


def _padded_characters(entities: tf.Tensor) -> tf.Tensor:
    name = tf.strings.regex_replace(entities, r"^&(?:amp;)*([#\w]+) ?;$", r"\1")
    # A lookup without a table: known names come first, so `unique` gives each its `_NAMED` index.
    place = tf.unique(tf.concat([list(_NAMED), name], 0)).idx[len(_NAMED) :]
    named = flat.take(tf.constant([*_NAMED.values(), 0]), tf.minimum(place, len(_NAMED)))
    code = tf.where(place < len(_NAMED), named, _number(name))
    # Browsers read these control codes as Windows-1252, and exports rely on that for quotes.
    is_windows = (code >= 128) & (code < 160)
    code = tf.where(is_windows, flat.take(tf.constant(_WINDOWS_1252), code % 32), code)
    character = tf.raw_ops.UnicodeEncode(
        input_values=code, input_splits=tf.range(tf.size(code) + 1), output_encoding="UTF-8"
    )
    filler = tf.strings.regex_replace(entities, r"\C", FILLER)
    return tf.strings.substr(character + filler, 0 * code, tf.strings.length(entities))


def _number(names: tf.Tensor) -> tf.Tensor:
    """The value of "#233" or "#xE9". Any other name gives a number that is not used."""
    digits = "0" * _MOST_DIGITS + tf.strings.lower(tf.strings.regex_replace(names, "^#[xX]?", ""))
    digits = tf.strings.substr(digits, -_MOST_DIGITS, _MOST_DIGITS)
    codes = tf.reshape(flat.utf8_bytes(digits), [-1, _MOST_DIGITS])
    values = tf.where(codes >= ord("a"), codes - ord("a") + 10, codes - ord("0"))
    base = tf.where(tf.strings.regex_full_match(names, "#[xX].*"), 16, 10)
    return tf.reduce_sum(values * base[:, None] ** tf.range(_MOST_DIGITS)[::-1], 1)
