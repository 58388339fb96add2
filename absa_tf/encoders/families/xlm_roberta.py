"""XLM-R: SentencePiece, and RoBERTa's weights."""

import base64

from absa_tf.encoders.families import roberta
from absa_tf.encoders.tokenizer_description import TokenizerDescription
from absa_tf.text.sentencepiece import SentencePiece

_FIRST_PIECES = ["<s>", "<pad>", "</s>", "<unk>"]
_TOKENIZER: dict[str, list] = {
    # SentencePiece itself strips a text and joins its spaces.
    "normalizer": ["Precompiled", "Strip", "Replace", None],
    "pattern": [" {2,}", "▁"],
    "piece_normalizer": ["Metaspace", None],
    "pre_tokenizer": ["WhitespaceSplit", "Metaspace", "Split"],
    "replacement": ["▁"],
    "add_prefix_space": [True, None],
    "prepend_scheme": ["always", "first"],
    "prepend": ["always", "first"],
    "byte_fallback": [False],
}

read_weights = roberta.read_weights


def read_tokenizer(description: TokenizerDescription) -> SentencePiece | None:
    if description.kind not in ("Unigram", None):
        return None
    path = description.checkpoint.find("sentencepiece.bpe.model")
    if not path and not description.kind:
        return None
    description.require(_TOKENIZER)
    first = [piece for piece, _ in description.model.get("vocab", [])[:4]]
    if first and first != _FIRST_PIECES:
        description.refuse(f"a vocabulary that starts with {' '.join(first)}")
    model = path.read_bytes() if path else _rebuilt_model(description)
    return SentencePiece({"model": base64.b64encode(model).decode()})


def _rebuilt_model(description: TokenizerDescription) -> bytes:
    """The SentencePiece model that `tokenizer.json` was made from."""
    from sentencepiece import sentencepiece_model_pb2  # Few checkpoints need it.

    model = sentencepiece_model_pb2.ModelProto()  # type: ignore[attr-defined]
    kinds = type(model).SentencePiece
    special = {"<unk>": kinds.UNKNOWN} | dict.fromkeys(["<s>", "</s>", "<mask>"], kinds.CONTROL)
    for piece, score in [("<unk>", 0), ("<s>", 0), ("</s>", 0), *description.model["vocab"][4:]]:
        model.pieces.add(piece=piece, score=score, type=special.get(piece, kinds.NORMAL))
    rules = description.get("precompiled_charsmap") or ""
    model.normalizer_spec.precompiled_charsmap = base64.b64decode(rules)
    return model.SerializeToString()
