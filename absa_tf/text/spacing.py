"""Reading a text by its words alone, so that "do n't", "don 't" and "don’t" are one input."""

import tensorflow as tf

from absa_tf.data.words.pattern import UNSPACED, WORD
from absa_tf.text import flat
from absa_tf.text.words import TEXTS, WORDS, Words, split_words, traced_once

_DOUBLED_QUOTES = "``|''"  # How the Penn Treebank's tokenizer writes double quotes.
_BEFORE_NOT = (
    "(?i:ai|are|ca|could|did|do|does|had|has|have|is|might|must|need|should|was|were|wo|would)"
)
_WIDE = rf"{UNSPACED}\x{{3001}}-\x{{303f}}\x{{30fc}}\x{{ff01}}-\x{{ff65}}"
# Applied in order to words with a space between every two. They add or remove only spaces.
_USUAL_SPACING = (
    (r"([\pL\pN]) ' ((?i:s|t|re|ve|m|ll|d))( |$)", r"\1'\2\3"),
    (r"((?:^| )(?i:[cdjlnoy]|qu)) ' (\pL)", r"\1'\2"),  # O'Brian, l'eau
    (r'(\pN) (")|(") ([^"]*) (")', r"\1\2\3\4\5"),  # Inches, or a quotation.
    (r"(^| )' (\S+(?: \S+){0,3}?) '( |$)", r"\1'\2'\3"),
    (r"s '( |$)", r"s'\1"),
    (rf" ([-/_.,!?;:%)\]}}…{_WIDE}])", r"\1"),
    (rf"([-/_(\[{{$£€#¿¡{_WIDE}]\pM*) ", r"\1"),
    (r"(\d[.:]) (\d)|(\.) (com|org)\b|\b(\pL\.) (\pL\.)", r"\1\2\3\4\5\6"),
    (r"(\d,) (\d{3}\b)", r"\1\2"),
    (r"[:;]-?\)", r" \0"),
)


@traced_once(TEXTS)
def split_respaced(texts: tf.Tensor) -> Words:
    """`split_words` with straight quotes, and with the "do n" of "do n't" as the word "don"."""
    words = split_words(texts, f"{_DOUBLED_QUOTES}|{WORD}")
    text = tf.strings.regex_replace(words.text, f"[“”„]|{_DOUBLED_QUOTES}", '"')
    text = tf.strings.regex_replace(text, "[‘’`´]", "'")
    # This ignores what follows the "n", so a passage that ends there splits as its text does.
    is_tail = (
        tf.strings.regex_full_match(text, "[nN]")
        & flat.previous(tf.strings.regex_full_match(text, _BEFORE_NOT), False)
        & tf.equal(words.row, flat.previous(words.row, -1))
    )
    first, last = flat.where(~is_tail), flat.where(~flat.following(is_tail, False))
    return words._replace(
        text=flat.take(text, first) + tf.where(last > first, flat.take(text, last), ""),
        row=flat.take(words.row, first),
        byte_start=flat.take(words.byte_start, first),
        byte_end=flat.take(words.byte_end, last),
        start=flat.take(words.start, first),
        end=flat.take(words.end, last),
        row_words=flat.count_below(first, words.row_words),
    )


@traced_once(WORDS)
def respaced(words: Words) -> tuple[tf.Tensor, Words]:
    """Texts of `words` as people usually space them, and the words with their bytes in those."""
    rows = tf.size(words.row_words) - 1
    texts = tf.strings.unsorted_segment_join(words.text, words.row, rows, " ")
    for pattern, rewrite in _USUAL_SPACING:
        texts = tf.strings.regex_replace(texts, pattern, rewrite)
    visible = flat.where(tf.not_equal(flat.utf8_bytes(texts), ord(" ")))
    # A word's spelling may hold spaces, so words are placed by their other bytes.
    is_visible = tf.cast(tf.not_equal(flat.utf8_bytes(words.text), ord(" ")), tf.int32)
    splits = flat.take(flat.row_splits(is_visible), flat.row_splits(tf.strings.length(words.text)))
    return texts, words._replace(
        byte_start=flat.take(visible, splits[:-1]), byte_end=flat.take(visible, splits[1:] - 1) + 1
    )
