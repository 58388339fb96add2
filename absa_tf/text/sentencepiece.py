"""XLM-R's tokenizer."""

import base64
import hashlib
from typing import Any

import tensorflow as tf
from tensorflow_text.python.ops.sentencepiece_tokenizer import gen_sentencepiece_tokenizer as ops

from absa_tf.text import flat
from absa_tf.text.pieces import Pieces, PieceTokenizer
from absa_tf.text.words import Words

_UNKNOWN_ID = 3


class _NamedModel(tf.saved_model.experimental.TrackableResource):
    """tensorflow-text's own resource has no name, so `tf.random.set_seed` destroys it."""

    def __init__(self, model: bytes) -> None:
        super().__init__()
        self._model = model
        self.resource_handle  # noqa: B018 - made now, outside any traced function

    def _create_resource(self) -> tf.Tensor:
        name = f"sentencepiece_{hashlib.sha256(self._model).hexdigest()}"
        return ops.sentencepiece_op(model=self._model, shared_name=name)


class SentencePiece(PieceTokenizer):
    """`spec` has `model`, the SentencePiece model in base64."""

    kind = "sentencepiece"
    start_id, end_id = 0, 2

    def __init__(self, spec: dict[str, Any]) -> None:
        super().__init__(spec)
        self.model = _NamedModel(base64.b64decode(spec["model"]))
        self.resources = [self.model]

    def pieces(self, texts: tf.Tensor, words: Words) -> Pieces:
        plain = {
            "add_bos": False,
            "add_eos": False,
            "reverse": False,
            "nbest_size": 0,
            "alpha": 1.0,
        }
        ids, splits, start, end = ops.sentencepiece_tokenize_with_offsets_op(
            self.model.resource_handle, texts, **plain
        )
        found = flat.from_rows(texts, ids, start, end, splits)
        # XLM-R puts <s> <pad> </s> <unk> first, where SentencePiece has <unk> <s> </s>.
        shifted = tf.where(tf.equal(ids, 0), _UNKNOWN_ID, ids + 1)
        return Pieces(shifted, found.row, found.start, found.end)
