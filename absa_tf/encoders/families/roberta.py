"""RoBERTa: byte-level BPE, and BERT's weights with positions that start after the padding's."""

from absa_tf.encoders import Sizes, Weights
from absa_tf.encoders.checkpoint import Checkpoint
from absa_tf.encoders.families import bert
from absa_tf.encoders.tokenizer_description import TokenizerDescription
from absa_tf.text.byte_pairs import BytePairs

_TOKENIZER: dict[str, list] = {
    "normalizer": [None],
    "piece_normalizer": ["PrefixSpace", None],
    "pre_tokenizer": ["ByteLevel", "Split"],
    "pattern": [r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+"],
    "byte_level": [True],
    "use_regex": [True],
    "continuing_subword_prefix": ["", None],
    "end_of_word_suffix": ["", None],
    "ignore_merges": [False],
}


def read_weights(checkpoint: Checkpoint) -> tuple[Sizes, Weights]:
    return bert.read_weights(checkpoint, checkpoint.config.get("pad_token_id", 1) + 1)


def read_tokenizer(description: TokenizerDescription) -> BytePairs | None:
    checkpoint = description.checkpoint
    if description.kind == "BPE":
        vocabulary, merges = description.model["vocab"], description.model["merges"]
    elif not description.kind and (vocabulary := checkpoint.json("vocab.json")):
        lines = checkpoint.file("merges.txt").read_text(encoding="utf-8").split("\n")
        merges = [line for line in lines if line and not line.startswith("#version")]
    else:
        return None
    if not {"Ġ", "Ā"} <= vocabulary.keys():  # How byte-level BPE spells a space and a zero.
        description.refuse("character-level BPE")
    description.require(_TOKENIZER)
    pairs = [merge.split(" ") if isinstance(merge, str) else merge for merge in merges]
    return BytePairs({"vocabulary": vocabulary, "merges": pairs})
