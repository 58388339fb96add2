"""Making a `PieceTokenizer` from a Hugging Face model folder, or from a saved run."""

import base64
import json
from pathlib import Path
from typing import Any

from absa_tf.errors import InputError
from absa_tf.text.byte_pairs import BytePairs
from absa_tf.text.pieces import PieceTokenizer
from absa_tf.text.sentencepiece import SentencePiece
from absa_tf.text.wordpiece import WordPiece

TOKENIZER_FILES = (
    "tokenizer.json",
    "tokenizer_config.json",
    "vocab.txt",
    "vocab.json",
    "merges.txt",
    "sentencepiece.bpe.model",
)


def load_tokenizer(path: Path) -> PieceTokenizer:
    """Read what `PieceTokenizer.save` wrote."""
    saved = json.loads(path.read_bytes())
    kinds: dict[str, Any] = {each.kind: each for each in (WordPiece, BytePairs, SentencePiece)}
    return kinds[saved["kind"]](saved["spec"])


def pretrained_tokenizer(folder: Path) -> PieceTokenizer:
    if (path := folder / "sentencepiece.bpe.model").exists():
        return SentencePiece({"model": base64.b64encode(path.read_bytes()).decode()})
    model = _json(folder / "tokenizer.json").get("model", {})
    vocabulary = model.get("vocab") or _json(folder / "vocab.json")

    if merges := model.get("merges") or _lines(folder / "merges.txt")[1:]:
        pairs = [merge.split(" ") if isinstance(merge, str) else merge for merge in merges]
        if "<s>" in vocabulary:
            return BytePairs({"vocabulary": vocabulary, "merges": pairs})
    elif isinstance(vocabulary, dict):
        pieces = sorted(vocabulary, key=vocabulary.__getitem__) or _lines(folder / "vocab.txt")
        settings = _json(folder / "tokenizer_config.json")
        lowercase = settings.get("do_lower_case", True)
        strip_accents = settings.get("strip_accents")
        if "[CLS]" in pieces:
            strips = lowercase if strip_accents is None else strip_accents
            return WordPiece(
                {"vocabulary": pieces, "lowercase": lowercase, "strip_accents": strips}
            )
    raise InputError(
        f"{folder} has no tokenizer that absa_tf reads: it needs BERT's vocab.txt, RoBERTa's "
        "vocab.json and merges.txt (or tokenizer.json for either), or XLM-R's "
        "sentencepiece.bpe.model"
    )


def _json(path: Path) -> dict[str, Any]:
    return json.loads(path.read_bytes()) if path.exists() else {}


def _lines(path: Path) -> list[str]:
    # Not splitlines: it also cuts at characters that are pieces in multilingual vocabularies.
    return path.read_text(encoding="utf-8").rstrip("\n").split("\n") if path.exists() else []
