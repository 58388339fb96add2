"""Text as people type it: contractions, links, handles, emoji, entities and line breaks.

A word keeps its place in the user's text, but the encoder may be shown another spelling of it.
No rule gives a spelling a polarity: the model learns that in training.
"""

import functools
import unicodedata

import tensorflow as tf

from absa_tf.data.words.pattern import (
    APOSTROPHES,
    EMOJI,
    EMOJI_RANGES,
    FILLER,
    HANDLE,
    INFORMAL_WORD,
    LINK,
    TAG,
)
from absa_tf.text import flat
from absa_tf.text.entities import decode_entities
from absa_tf.text.words import TEXTS, WORDS, Words, split_words, traced_once, without_markup

LINE_MARK = "¶"
_CAMEL_CASE = (r"(\p{Ll})(\p{Lu})", r"\1 \2")
# Shortens "goooood" to "good". RE2 has no back-references, so each letter needs its own group, and
# a rewrite can use only nine. These are the nine letters that people stretch most.
_STRETCHED = "(?i)" + "|".join(f"({letter}{letter}){letter}+" for letter in "aeioulswy")
_PLAIN_FORMS = (
    (f"[ {FILLER}]", ""),
    ("[“”„]|``|''", '"'),
    (f"[{APOSTROPHES}]", "'"),
)
_SPELLINGS = (
    (f"(?m)^(?:{LINK})$", "http"),
    (f"(?m)^(?:{HANDLE})$", "@ user"),
    (_STRETCHED, r"\1\2\3\4\5\6\7\8\9"),
    # WordPiece needs "don't" as "don ' t". `respaced` joins it again for the other tokenizers.
    ("([A-Za-z])'", r"\1 '"),
    ("'([A-Za-z])", r"' \1"),
)


def visible_text(texts: tf.Tensor) -> tf.Tensor:
    """`texts` without tags and with entities decoded, each still as many bytes long."""
    return decode_entities(without_markup(texts, TAG))


@traced_once(TEXTS)
def split_informal(texts: tf.Tensor) -> Words:
    """A link, a handle, an emoji and a contraction are one word each, as is "caf&eacute;"."""
    words = split_words(texts, INFORMAL_WORD, visible_text(texts))
    return words._replace(text=_rewritten(words.text, _PLAIN_FORMS))


@traced_once(TEXTS, WORDS)
def spelled(texts: tf.Tensor, words: Words) -> Words:
    """`words` as the encoder is shown them. A spelling may hold spaces."""
    text = _rewritten(words.text, _SPELLINGS)
    follows = tf.equal(words.row, flat.previous(words.row, -1))
    touches = follows & tf.equal(words.byte_start, flat.previous(words.byte_end, -1))

    is_hashtag = touches & tf.equal(flat.previous(text, ""), "#")
    text = flat.replace_where(text, is_hashtag, lambda tags: _rewritten(tags, [_CAMEL_CASE]))
    text = flat.replace_where(text, tf.strings.regex_full_match(text, f"{EMOJI}.*"), _emoji_names)
    # A hyphen joins two words. With a space on either side it is a dash or a bullet.
    text = tf.where(tf.equal(text, "-") & ~(touches & flat.following(touches, False)), "–", text)

    data = flat.utf8_bytes(visible_text(texts))
    breaks = flat.where(tf.equal(data, ord("\n")) | tf.equal(data, ord("\r")))
    line = flat.count_below(breaks, words.byte_start)
    begins_line = follows & (line > flat.previous(line, 0))
    return words._replace(text=tf.where(begins_line, f"{LINE_MARK} " + text, text))


def heading_as_words(headings: tf.Tensor) -> tf.Tensor:
    """Split into words a heading such as "what_went_well" or "negativeReview"."""
    is_one_word = tf.strings.regex_full_match(headings, r"\S*")  # A sentence may say "iPhone".
    headings = tf.where(is_one_word, tf.strings.regex_replace(headings, *_CAMEL_CASE), headings)
    return tf.strings.regex_replace(headings, "_", " ")


def _rewritten(words: tf.Tensor, rules: tuple | list) -> tf.Tensor:
    """Apply regex `rules` to each word. Joined as lines, they need only one search a rule."""
    lines = tf.strings.reduce_join(words, axis=0, separator="\n")
    for pattern, rewrite in rules:
        lines = tf.strings.regex_replace(lines, pattern, rewrite)
    return tf.raw_ops.StringSplitV2(input=lines[None], sep="\n").values[: tf.size(words)]


def _emoji_names(emoji: tf.Tensor) -> tf.Tensor:
    """Encoders know few emoji, but they know the words of Unicode's names for them."""
    first = tf.strings.substr(emoji, 0, 1, unit="UTF8_CHAR")
    code = tf.raw_ops.UnicodeDecode(input=first, input_encoding="UTF-8").char_values
    codes, names = _emoji_table()
    return flat.take(tf.constant(names), flat.count_below(tf.constant(codes), code))


@functools.cache
def _emoji_table() -> tuple[list[int], list[str]]:
    codes = [code for low, high in EMOJI_RANGES for code in range(low, high + 1)]
    names = (unicodedata.name(chr(code), "emoji").lower().replace("-", " ") for code in codes)
    return codes, [f"[ {name} ]" for name in names]
