"""RoBERTa's tokenizer: byte-pair merges over a whole batch at once, with no cache."""

from typing import Any

import tensorflow as tf

from absa_tf.text import flat
from absa_tf.text.pieces import Pieces, PieceTokenizer
from absa_tf.text.words import Words

_SPACE = r"\s\x0b\x85\p{Z}"
_CHUNK = rf"'(?:s|t|re|ve|m|ll|d)| ?\pL+| ?\pN+| ?[^{_SPACE}\pL\pN]+|[{_SPACE}]"
_MAX_CHUNK_BYTES = 256  # Bounds the number of rounds, each of which merges one pair a chunk.


class BytePairs(PieceTokenizer):
    """Reads each text as if a space came first, and leaves out pieces that are only spaces.

    `spec` has `vocabulary` (piece to id) and `merges` (pairs of pieces, best first).
    """

    kind = "byte_pairs"

    def __init__(self, spec: dict[str, Any]) -> None:
        super().__init__(spec)
        ids = spec["vocabulary"]
        self.start_id, self.end_id = ids["<s>"], ids["</s>"]
        self.id_limit = max(ids.values()) + 1
        self.byte_ids = [ids[character] for character in _byte_characters()]
        pairs = [ids[left] * self.id_limit + ids[right] for left, right in spec["merges"]]
        self.no_merge = len(pairs)
        keys = tf.constant(pairs, tf.int64)
        self.ranks = flat.lookup_table(keys, tf.range(len(pairs)), self.no_merge)
        self.merged_ids = tf.constant([ids[left + right] for left, right in spec["merges"]] + [0])
        self.resources = [self.ranks]

    def pieces(self, texts: tf.Tensor, words: Words) -> Pieces:
        spaced = " " + texts
        chunks = flat.find_all(spaced, _CHUNK)
        data = flat.utf8_bytes(spaced)
        chunk = flat.count_up_to(chunks.end, tf.range(tf.size(data)))
        is_blank = tf.strings.regex_full_match(chunks.text, f"[{_SPACE}]")
        start = flat.where(~flat.take(is_blank, chunk))
        chunk = flat.take(chunk, start)
        is_first = tf.equal((start - flat.take(chunks.start, chunk)) % _MAX_CHUNK_BYTES, 0)
        group = tf.cumsum(tf.cast(is_first, tf.int32))
        ids = flat.take(tf.constant(self.byte_ids), flat.take(data, start))

        vector = tf.TensorShape([None])
        _, ids, _, heads = tf.while_loop(
            lambda changed, *_: changed,
            self._merge_best_pairs,
            (tf.size(ids) > 0, ids, group, tf.range(tf.size(ids))),
            shape_invariants=(tf.TensorShape([]), vector, vector, vector),
        )
        row = flat.take(chunks.row, flat.take(chunk, heads))
        end = flat.take(start, flat.following(heads, tf.size(start)) - 1) + 1
        # Back to the bytes of `texts`, where the added space has no width.
        row_start = flat.take(tf.cumsum(tf.strings.length(texts), exclusive=True), row)
        begin = tf.maximum(flat.take(start, heads) - row - 1, row_start)
        return Pieces(ids, row, begin, end - row - 1)

    def _merge_best_pairs(
        self, _: tf.Tensor, ids: tf.Tensor, group: tf.Tensor, heads: tf.Tensor
    ) -> tuple[tf.Tensor, ...]:
        pairs = tf.cast(ids, tf.int64) * self.id_limit + tf.cast(flat.following(ids, 0), tf.int64)
        is_inner = tf.equal(group, flat.following(group, -1))
        rank = tf.where(is_inner, self.ranks.lookup(pairs), self.no_merge)
        # The position breaks ties, so the leftmost of equal pairs goes first.
        position = tf.range(tf.size(ids)) - flat.count_below(group, group)
        order = rank * _MAX_CHUNK_BYTES + position
        is_best = tf.equal(order, flat.take(tf.math.segment_min(order, group), group))
        merges = is_best & (rank < self.no_merge)
        ids = tf.where(merges, flat.take(self.merged_ids, rank), ids)
        kept = flat.where(~flat.previous(merges, False))
        return tf.reduce_any(merges), *(flat.take(each, kept) for each in (ids, group, heads))


def _byte_characters() -> list[str]:
    """How the vocabulary spells each byte: visible ones as they are, the rest from U+0100 on."""
    spare = iter(range(256, 512))
    is_visible = [chr(byte).isprintable() and byte != ord(" ") for byte in range(256)]
    return [chr(byte if is_visible[byte] else next(spare)) for byte in range(256)]
