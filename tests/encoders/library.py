"""The `tokenizers` library as a reference, in its interfaces from before and after 1.0."""

import base64
import json

import tokenizers
from sentencepiece.sentencepiece_model_pb2 import ModelProto


def described(folder):
    """The `tokenizer.json` that `transformers` makes of a tiny encoder's older files."""
    if (path := folder / "vocab.txt").exists():
        ids = {piece: index for index, piece in enumerate(path.read_text("utf-8").split())}
        model = {"type": "WordPiece", "vocab": ids, "unk_token": "[UNK]"}
        model |= {"continuing_subword_prefix": "##", "max_input_chars_per_word": 100}
        normalizer = {"type": "BertNormalizer", "strip_accents": None, "lowercase": True}
        normalizer |= {"clean_text": True, "handle_chinese_chars": True}
        splitter = {"type": "BertPreTokenizer"}
    elif (path := folder / "vocab.json").exists():
        merges = (folder / "merges.txt").read_text("utf-8").splitlines()
        model = {"type": "BPE", "vocab": json.loads(path.read_bytes()), "merges": merges}
        normalizer = None
        splitter = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True}
    else:
        proto = ModelProto.FromString((folder / "sentencepiece.bpe.model").read_bytes())
        pieces = [(piece, 0.0) for piece in ("<s>", "<pad>", "</s>", "<unk>")]
        pieces += [(one.piece, one.score) for one in proto.pieces[3:]] + [("<mask>", 0.0)]
        model = {"type": "Unigram", "vocab": pieces, "unk_id": 3}
        rules = base64.b64encode(proto.normalizer_spec.precompiled_charsmap).decode()
        steps = [{"type": "Precompiled", "precompiled_charsmap": rules}]
        steps += [{"type": "Replace", "pattern": {"Regex": " {2,}"}, "content": " "}]
        normalizer = {"type": "Sequence", "normalizers": steps}
        splitter = {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "always"}
    parts = {"model": model, "normalizer": normalizer, "pre_tokenizer": splitter}
    return {"version": "1.0", "added_tokens": [], **parts}


def resaved(description):
    """In the library's newest format."""
    return json.loads(tokenizers.Tokenizer.from_str(json.dumps(description)).to_str())


def encoder(description):
    """A function from a text to its ids."""
    tokenizer = tokenizers.Tokenizer.from_str(json.dumps(description | {"padding": None}))
    if hasattr(tokenizer, "compile"):
        tokenizer = tokenizer.compile()
    return lambda text: list(tokenizer.encode(text).ids)
