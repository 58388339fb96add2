"""Sub-word pieces, and which of them make up each word."""

import abc
import json
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

import tensorflow as tf

from absa_tf.text import flat
from absa_tf.text.words import Words

MAX_PIECES_PER_WORD = 16
"""Only gibberish has more. The cap bounds a passage, and with it the cost of attention."""


class Pieces(NamedTuple):
    """A batch's pieces in order, with the row and the bytes of the joined batch they stand for."""

    ids: tf.Tensor
    row: tf.Tensor
    start: tf.Tensor
    end: tf.Tensor


class WordPieces(NamedTuple):
    """Piece ids, and for each word the range of them that it overlaps."""

    ids: tf.Tensor
    first: tf.Tensor
    stop: tf.Tensor


class PieceTokenizer(abc.ABC):
    """A pretrained encoder's tokenizer, as stateless ops. `spec` is all that it is made from."""

    kind: ClassVar[str]
    start_id: int
    end_id: int
    resources: list[Any]
    """The tables that an export must track."""

    def __init__(self, spec: dict[str, Any]) -> None:
        self.spec = spec

    @abc.abstractmethod
    def pieces(self, texts: tf.Tensor, words: Words) -> Pieces: ...

    def word_pieces(self, texts: tf.Tensor, words: Words) -> WordPieces:
        pieces = self.pieces(texts, words)
        # A piece belongs to the first word that ends after its start, if that is in its text.
        owner = flat.count_up_to(words.byte_end, pieces.start)
        kept = flat.where(owner < flat.take(words.row_words, pieces.row + 1))
        owner = flat.take(owner, kept)
        rank = tf.range(tf.size(owner)) - flat.count_below(owner, owner)
        within_cap = flat.where(rank < MAX_PIECES_PER_WORD)
        kept, owner = flat.take(kept, within_cap), flat.take(owner, within_cap)

        word = tf.range(tf.size(words.text))
        # One piece can span words, as ")." does, so a word may start in its neighbour's last piece.
        reaching_in = flat.count_up_to(flat.take(pieces.end, kept), words.byte_start)
        first = tf.minimum(flat.count_below(owner, word), reaching_in)
        return WordPieces(flat.take(pieces.ids, kept), first, flat.count_up_to(owner, word))

    def save(self, path: Path) -> None:
        content = json.dumps({"kind": self.kind, "spec": self.spec}, ensure_ascii=False)
        path.write_text(content, encoding="utf-8")
