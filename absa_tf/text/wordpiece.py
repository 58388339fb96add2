"""BERT's tokenizer."""

from typing import Any

import tensorflow as tf
from tensorflow_text.python.ops.wordpiece_tokenizer import gen_wordpiece_tokenizer

from absa_tf.data.words.pattern import JOINERS
from absa_tf.text import flat
from absa_tf.text.normal_forms import decompose
from absa_tf.text.pieces import Pieces, PieceTokenizer
from absa_tf.text.words import Words

_UNKNOWN = "[UNK]"


class WordPiece(PieceTokenizer):
    """Splits each of our words, so "good😀" keeps "good" where BERT would give one `[UNK]`.

    `spec` has `vocabulary` (pieces in id order), `lowercase` and `strip_accents`.
    """

    kind = "wordpiece"

    def __init__(self, spec: dict[str, Any]) -> None:
        super().__init__(spec)
        ids = {piece: index for index, piece in enumerate(spec["vocabulary"])}
        self.start_id, self.end_id = ids["[CLS]"], ids["[SEP]"]
        values = tf.constant(list(ids.values()), tf.int64)
        self.table = flat.lookup_table(tf.constant(list(ids)), values, -1)
        self.resources = [self.table]

    def pieces(self, texts: tf.Tensor, words: Words) -> Pieces:
        parts = tf.raw_ops.StringSplitV2(input=words.text, sep=" ")  # A spelling may hold spaces.
        text, dropped = parts.values, JOINERS
        if self.spec["strip_accents"]:
            text, dropped = decompose(text), rf"{JOINERS}\p{{Mn}}"
        text = tf.strings.regex_replace(text, f"[{dropped}]", "")
        if self.spec["lowercase"]:
            text = tf.strings.lower(text, encoding="utf-8")
        pieces, splits, _, _ = gen_wordpiece_tokenizer.wordpiece_tokenize_with_offsets(
            input_values=text,
            vocab_lookup_table=self.table.resource_handle,
            suffix_indicator="##",
            use_unknown_token=True,
            unknown_token=_UNKNOWN,
            max_bytes_per_word=100,
            output_row_partition_type="row_splits",
        )
        word = flat.take(
            tf.cast(parts.indices[:, 0], tf.int32), flat.row_ids(tf.cast(splits, "int32"))
        )
        places = (flat.take(each, word) for each in (words.row, words.byte_start, words.byte_end))
        return Pieces(tf.cast(self.table.lookup(pieces), tf.int32), *places)
