"""Reading the `PieceTokenizer` of a saved run."""

from pathlib import Path
from typing import Any

from absa_tf.data.files import read_json
from absa_tf.text.byte_pairs import BytePairs
from absa_tf.text.pieces import PieceTokenizer
from absa_tf.text.sentencepiece import SentencePiece
from absa_tf.text.wordpiece import WordPiece


def load_tokenizer(path: Path) -> PieceTokenizer:
    """Read what `PieceTokenizer.save` wrote."""
    saved = read_json(path)
    kinds: dict[str, Any] = {each.kind: each for each in (WordPiece, BytePairs, SentencePiece)}
    return kinds[saved["kind"]](saved["spec"])
