"""BERT: WordPiece, and the layout of weights that its descendants keep."""

import numpy as np
import safetensors

from absa_tf.encoders import Sizes, Weights
from absa_tf.encoders.checkpoint import WEIGHTS, Checkpoint
from absa_tf.encoders.tokenizer_description import TokenizerDescription
from absa_tf.errors import InputError
from absa_tf.text.wordpiece import WordPiece

_ARCHITECTURE = {"hidden_act": "gelu", "position_embedding_type": "absolute", "is_decoder": False}
_PIECES = "embeddings.word_embeddings.weight"
_AFFINES = {
    "query_key_value": ["attention.self.query", "attention.self.key", "attention.self.value"],
    "attention_output": ["attention.output.dense"],
    "expand": ["intermediate.dense"],
    "contract": ["output.dense"],
}
_NORMS = {"attention_norm": "attention.output", "output_norm": "output"}
_TOKENIZER: dict[str, list] = {
    "normalizer": ["BertNormalizer", None],
    "piece_normalizer": [None],
    "pre_tokenizer": ["BertPreTokenizer"],
    "continuing_subword_prefix": ["##"],
    "handle_chinese_chars": [True],
    "tokenize_chinese_chars": [True],
    "do_basic_tokenize": [True],
    "word_tokenizer_type": ["basic"],
    "subword_tokenizer_type": ["wordpiece"],
}


def read_weights(checkpoint: Checkpoint, first_position: int = 0) -> tuple[Sizes, Weights]:
    config = checkpoint.config
    for key, value in _ARCHITECTURE.items():
        if config.get(key, value) != value:
            raise InputError(
                f"{checkpoint.name} has {key} = {config[key]}; choose one with {value}"
            )
    saved = _tensors(checkpoint)
    positions = saved["embeddings.position_embeddings.weight"][first_position:]
    # Every piece is in segment 0, so that segment's vector joins the positions'.
    positions = positions + saved["embeddings.token_type_embeddings.weight"][0]
    weights, norms = {"pieces": saved[_PIECES], "positions": positions}, {"norm": "embeddings"}
    for index in range(config["num_hidden_layers"]):
        block, layer = f"blocks.{index}", f"encoder.layer.{index}"
        norms |= {f"{block}.{ours}": f"{layer}.{theirs}" for ours, theirs in _NORMS.items()}
        for affine, parts in _AFFINES.items():
            for ours, theirs in (("kernel", "weight"), ("bias", "bias")):
                joined = np.concatenate([saved.pop(f"{layer}.{part}.{theirs}") for part in parts])
                weights[f"{block}.{affine}.{ours}"] = joined.T
    for ours, theirs in norms.items():
        weights[f"{ours}.gamma"] = saved[f"{theirs}.LayerNorm.weight"]
        weights[f"{ours}.beta"] = saved[f"{theirs}.LayerNorm.bias"]
    sizes = {
        "vocabulary_size": len(weights["pieces"]),
        "num_layers": config["num_hidden_layers"],
        "num_heads": config["num_attention_heads"],
        "hidden_dim": positions.shape[1],
        "intermediate_dim": len(weights["blocks.0.expand.bias"]),
        "positions": len(positions),
        "epsilon": config.get("layer_norm_eps", 1e-12),
    }
    return sizes, weights


def _tensors(checkpoint: Checkpoint) -> Weights:
    """In float32, without the prefix that a model with a head gives, and by today's names."""
    with safetensors.safe_open(checkpoint.file(WEIGHTS), "np") as file:
        names = file.keys()
        prefix = next((name.removesuffix(_PIECES) for name in names if name.endswith(_PIECES)), "")
        return {
            name.removeprefix(prefix).replace(".gamma", ".weight").replace(".beta", ".bias"): (
                file.get_tensor(name).astype(np.float32, copy=False)
            )
            for name in names
        }


def read_tokenizer(description: TokenizerDescription) -> WordPiece | None:
    if description.kind == "WordPiece":
        ids = description.model["vocab"]
        pieces = ["[PAD]"] * (max(ids.values()) + 1)  # A piece listed twice leaves a gap.
        for piece, index in ids.items():
            pieces[index] = piece
    elif not description.kind and (path := description.checkpoint.find("vocab.txt")):
        # Not splitlines: it also cuts at characters that are pieces in multilingual vocabularies.
        pieces = path.read_text(encoding="utf-8").rstrip("\n").split("\n")
    else:
        return None
    description.require(_TOKENIZER)
    if missing := {"[CLS]", "[SEP]", "[UNK]"}.difference(pieces):
        description.refuse(f"a vocabulary without {min(missing)}")
    lowercase = description.get("do_lower_case", description.get("lowercase", not description.kind))
    strip_accents = description.get("strip_accents")
    strips = lowercase if strip_accents is None else strip_accents
    return WordPiece({"vocabulary": pieces, "lowercase": lowercase, "strip_accents": strips})
