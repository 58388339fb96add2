"""Cutting long text into the passages that a model reads: sentences, alone or joined."""

from typing import NamedTuple

import tensorflow as tf

from absa_tf.text import flat
from absa_tf.text.words import Words

MAX_PASSAGE_WORDS = 96
MAX_JOINED_WORDS = 128
_CORE_WORDS = 80
_MARGIN_WORDS = 16
_MAX_MOVE_WORDS = 31  # Under half of the shortest core, so that moved cuts cannot cross.

_STOP = "[.!?。！？]"
_CLOSER = r"""["')\]”’」]"""
_GOES_ON = "|".join(
    [
        r"\b(?i:mrs?|ms|dr|sra?|st|vs|oz|lbs?|approx|e\.g|i\.e)\.",
        r"\b(?i:etc|inc|co|ave|mins?|hrs?|[ap]\.m)\. +\p{Ll}",  # These also end sentences.
        r"\b\p{Lu}\.\p{Lu}\.",  # Initials.
        r"\. ?\.(?: ?\.)*",  # An ellipsis joins thoughts more often than it ends one.
        r"[.!?]+[\pL\pN,;]",  # 3.5, example.com
        rf"[.!?]+{_CLOSER}+ *[\p{{Ll}},]",  # the (awful!) soup
        r"\n *(?:\p{Ll}|I\b)",  # A wrapped line.
        r"[^.!?。！？\n]",
    ]
)
_SHORT_ANSWER = r"\?+ +\pL+(?: \pL+)?[.!]"  # The pizza? Awful.
_SENTENCE = rf"(?:{_GOES_ON})+(?:{_SHORT_ANSWER})?{_STOP}*{_CLOSER}*|{_STOP}+|\n+"


class Windows(NamedTuple):
    """For each word, the passage that it is read in, as a range of word indices.

    A text is divided into cores that do not overlap. A passage is one core plus a margin of context
    on each side. A word's prediction comes from the passage whose core holds it.
    """

    begin: tf.Tensor
    end: tf.Tensor
    core: tf.Tensor
    """The first word of the word's core."""

    def around(self, first: tf.Tensor, stop: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        """The passage for each aspect's words; it grows if they cross into the next one."""
        return flat.take(self.begin, first), flat.take(self.end, stop - 1)

    def cores(self) -> tf.Tensor:
        """The first word of each core."""
        return flat.where(tf.equal(self.core, tf.range(tf.size(self.core))))


def sentence_starts(texts: tf.Tensor, words: Words) -> tf.Tensor:
    """Whether each word is the first of a sentence."""
    return _changes(flat.count_up_to(flat.find_all(texts, _SENTENCE).start, words.byte_start))


def line_starts(texts: tf.Tensor, words: Words) -> tf.Tensor:
    """Whether each word is the first of a line that is not merely wrapped."""
    breaks = flat.where(tf.equal(flat.utf8_bytes(texts), ord("\n")))
    line = flat.count_below(breaks, words.byte_start)
    goes_on = tf.strings.regex_full_match(words.text, r"\p{Ll}.*|I")
    return line - flat.previous(line, 0) > tf.cast(goes_on, tf.int32)


def sentence_windows(starts: tf.Tensor) -> Windows:
    """One passage for each sentence, or windows of one that has more than `MAX_PASSAGE_WORDS`."""
    return fitted_windows(starts, tf.ones_like(starts, tf.int32), MAX_PASSAGE_WORDS)


def fitted_windows(starts: tf.Tensor, sizes: tf.Tensor, limit: int) -> Windows:
    """A passage from each start to the next, if its words' `sizes` add up to at most `limit`.

    A longer one is cut into cores of two thirds of `limit`, with a sixth on either side.
    """
    margin = max(limit // 6, 1)
    begin, end = _extents(starts)
    edges = flat.row_splits(sizes)
    origin = flat.take(edges, begin)
    is_long = flat.take(edges, end) - origin > limit
    low = origin + tf.where(is_long, (edges[:-1] - origin) // (4 * margin) * (4 * margin), 0)
    core, core_end = flat.count_below(edges, low), flat.count_below(edges, low + 4 * margin)
    reach = tf.maximum(flat.count_up_to(edges, low + 5 * margin) - 1, core_end)
    return Windows(
        begin=tf.maximum(begin, flat.count_below(edges, low - margin)),
        end=tf.where(is_long, tf.minimum(end, reach), end),
        core=core,
    )


def joined_windows(words: Words, starts: tf.Tensor) -> Windows:
    """One passage for a text of up to `MAX_JOINED_WORDS`. A longer one is cut evenly into cores.

    Each cut moves to the nearest start of a sentence. A core has a margin before it, and one
    after it too if no sentence starts near enough.
    """
    word = tf.range(tf.size(starts))
    begin, end = (flat.take(words.row_words, words.row + step) for step in (0, 1))
    length = end - begin
    parts = tf.where(length > MAX_JOINED_WORDS, (length + _CORE_WORDS // 2) // _CORE_WORDS, 1)
    part = (word - begin) * parts // length
    even = flat.where(_changes(part) | tf.equal(word, begin))

    sentence_begin, sentence_end = (flat.take(each, even) for each in _extents(starts))
    back, ahead = even - sentence_begin, sentence_end - even
    move = tf.where(back <= ahead, -back, ahead)
    cuts = even + tf.where(tf.abs(move) <= _MAX_MOVE_WORDS, move, 0)

    index = flat.count_up_to(cuts, word) - 1
    core, stop = flat.take(cuts, index), flat.take(flat.following(cuts, tf.size(word)), index)
    is_closed = flat.take(flat.following(starts, True), stop - 1)
    return Windows(
        begin=tf.maximum(begin, core - _MARGIN_WORDS),
        end=tf.where(is_closed, stop, stop + _MARGIN_WORDS),
        core=core,
    )


def text_starts(words: Words) -> tf.Tensor:
    """Whether each word is the first of a text."""
    return _changes(words.row)


def _changes(values: tf.Tensor) -> tf.Tensor:
    return tf.not_equal(values, flat.previous(values, -1))


def _extents(starts: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """For each word, the range of words from the start at or before it to the next start."""
    group = tf.cumsum(tf.cast(starts, tf.int32))
    return flat.count_below(group, group), flat.count_up_to(group, group)
