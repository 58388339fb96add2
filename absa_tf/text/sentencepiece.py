"""XLM-R's tokenizer."""

import base64
from typing import Any

import tensorflow as tf
import tensorflow_text as tf_text

from absa_tf.text import flat
from absa_tf.text.pieces import Pieces, PieceTokenizer
from absa_tf.text.words import Words

_UNKNOWN_ID = 3


class SentencePiece(PieceTokenizer):
    """`spec` has `model`, the SentencePiece model in base64."""

    kind = "sentencepiece"
    start_id, end_id = 0, 2

    def __init__(self, spec: dict[str, Any]) -> None:
        super().__init__(spec)
        self.tokenizer = tf_text.SentencepieceTokenizer(base64.b64decode(spec["model"]))
        self.resources = [self.tokenizer]

    def pieces(self, texts: tf.Tensor, words: Words) -> Pieces:
        ids, start, end = self.tokenizer.tokenize_with_offsets(texts)
        found = flat.from_rows(texts, ids.values, start.values, end.values, ids.row_splits)
        # XLM-R puts <s> <pad> </s> <unk> first, where SentencePiece has <unk> <s> </s>.
        shifted = tf.where(tf.equal(ids.values, 0), _UNKNOWN_ID, ids.values + 1)
        return Pieces(shifted, found.row, found.start, found.end)
