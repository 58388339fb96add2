"""Cutting long text into the passages that a model reads: sentences, or windows of long ones."""

from typing import NamedTuple

import tensorflow as tf

from absa_tf.text import flat
from absa_tf.text.words import Words

_CORE_WORDS = 64
_MARGIN_WORDS = 16
MAX_PASSAGE_WORDS = _CORE_WORDS + 2 * _MARGIN_WORDS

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

    A sentence is one passage. A longer one than `MAX_PASSAGE_WORDS` is cut into cores, each read
    with a margin of its neighbours, so that every word is judged once and with context.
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


def reading_windows(texts: tf.Tensor, words: Words, split_sentences: bool) -> Windows:
    sentence = words.row
    if split_sentences:
        sentence = flat.count_up_to(flat.find_all(texts, _SENTENCE).start, words.byte_start)
    begin, end = flat.count_below(sentence, sentence), flat.count_up_to(sentence, sentence)
    is_long = end - begin > MAX_PASSAGE_WORDS
    position = tf.range(tf.size(sentence)) - begin
    core = begin + tf.where(is_long, position // _CORE_WORDS * _CORE_WORDS, 0)
    return Windows(
        begin=tf.maximum(begin, core - _MARGIN_WORDS),
        end=tf.where(is_long, tf.minimum(end, core + _CORE_WORDS + _MARGIN_WORDS), end),
        core=core,
    )
