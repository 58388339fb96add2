"""Word ids for the BiLSTM models."""

import json
import unicodedata
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import tensorflow as tf

from absa_tf.text import flat
from absa_tf.text.normal_forms import fold
from absa_tf.text.words import Words, split_words

UNKNOWN_ID = 0
_TEXTS_AT_ONCE = 2_000


class Vocabulary:
    """Folded words, numbered from 1; every other word is `UNKNOWN_ID`."""

    def __init__(self, words: Sequence[str]) -> None:
        self.words = list(words)
        # Words are stored composed, as word vectors have them, and looked up decomposed.
        ids = {
            unicodedata.normalize("NFD", word): index
            for index, word in enumerate(self.words, 1)
            if unicodedata.is_normalized("NFC", word)
        }
        keys, values = tf.constant(list(ids), tf.string), tf.constant(list(ids.values()), tf.int32)
        self.table = flat.lookup_table(keys, values, UNKNOWN_ID)

    def __len__(self) -> int:
        return len(self.words) + 1

    def ids(self, words: Words) -> tf.Tensor:
        return self.table.lookup(_keys(words))

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(self.words, ensure_ascii=False), encoding="utf-8")

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(json.loads(path.read_bytes()))


def vocabulary_words(texts: Sequence[str]) -> list[str]:
    """The distinct words of `texts` as a `Vocabulary` looks them up, commonest first."""
    counts: Counter[bytes] = Counter()
    for at in range(0, len(texts), _TEXTS_AT_ONCE):
        counts.update(_keys(split_words(tf.constant(texts[at : at + _TEXTS_AT_ONCE]))).numpy())
    return [unicodedata.normalize("NFC", word.decode()) for word, _ in counts.most_common()]


def _keys(words: Words) -> tf.Tensor:
    # "didn't" splits into didn ' t, and word vectors know that negation as "n't".
    folded = fold(words.text)
    after_apostrophe = tf.equal(flat.previous(folded, ""), "'")
    is_same_text = tf.equal(flat.previous(words.row, -1), words.row)
    return tf.where(tf.equal(folded, "t") & after_apostrophe & is_same_text, "n't", folded)
