"""The one word splitter."""

from collections.abc import Callable
from typing import Any, NamedTuple

import tensorflow as tf

from absa_tf.data.words.pattern import BLANK, BLOCK_TAG, MARKUP, WORD
from absa_tf.text import flat


class Words(NamedTuple):
    """The words of a batch of texts, in order. Offsets run on through the joined batch."""

    text: tf.Tensor
    row: tf.Tensor
    byte_start: tf.Tensor
    byte_end: tf.Tensor
    start: tf.Tensor
    """In code points, like `end`."""
    end: tf.Tensor
    row_words: tf.Tensor
    """`(texts + 1,)`: each text's first word, and last the total."""
    row_characters: tf.Tensor
    """`(texts + 1,)`: each text's first code point, and last the total."""

    def covering(
        self, row: tf.Tensor, start: tf.Tensor, end: tf.Tensor
    ) -> tuple[tf.Tensor, tf.Tensor]:
        """The range of words that each span of a text touches; empty if it touches none."""
        base = flat.take(self.row_characters, row)
        return flat.count_up_to(self.end, base + start), flat.count_below(self.start, base + end)

    def offsets(self) -> tuple[tf.Tensor, tf.Tensor]:
        """Each word's start and end in its own text."""
        base = flat.take(self.row_characters, self.row)
        return self.start - base, self.end - base


TEXTS = tf.TensorSpec([None], tf.string)
WORDS = Words(TEXTS, *[tf.TensorSpec([None], tf.int32)] * (len(Words._fields) - 1))


def traced_once(*specs: Any) -> Callable:
    """A decorator for the larger text functions. A model's graph calls each of them many times."""
    return tf.function(input_signature=specs, autograph=False)


def split_words(texts: tf.Tensor, pattern: str = WORD, visible: tf.Tensor | None = None) -> Words:
    """Split valid UTF-8 `texts`, `(texts,)`. Markup holds no words.

    `visible` is searched in their place, if given; each of its texts must have as many bytes.
    """
    visible = without_markup(texts) if visible is None else visible
    words = flat.find_all(visible, pattern, skip=BLANK)
    begins_character = tf.not_equal(flat.utf8_bytes(texts) // 64, 2)  # Not 10xxxxxx.
    characters_before = flat.row_splits(tf.cast(begins_character, tf.int32))
    return Words(
        text=words.text,
        row=words.row,
        byte_start=words.start,
        byte_end=words.end,
        start=flat.take(characters_before, words.start),
        end=flat.take(characters_before, words.end),
        row_words=flat.count_below(words.row, tf.range(tf.size(texts) + 1)),
        row_characters=flat.take(characters_before, flat.row_splits(tf.strings.length(texts))),
    )


def without_markup(texts: tf.Tensor, pattern: str = MARKUP) -> tf.Tensor:
    """`texts` with a space for each byte of a tag or entity; a block's tag is a blank line."""

    def blanked(tags: tf.Tensor) -> tf.Tensor:
        blank = tf.strings.regex_replace(tags, r"\C", " ")
        lines = tf.strings.regex_replace(blank, "^  ", "\n\n")
        return tf.where(tf.strings.regex_full_match(tags, BLOCK_TAG), lines, blank)

    return flat.replace_matches(texts, pattern, blanked)
