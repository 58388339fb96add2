"""Ids and states beside `tokenizers` and PyTorch: `python -m benchmarks.encoder_agreement`."""

import sys

from absa_tf.cli import start_tensorflow
from absa_tf.config import PRESETS, load_config
from absa_tf.data import dataset_files, read_examples

TEXTS = [
    "The CAFÉ's crème brûlée wasn't cheap 😀 !",
    "电池很好，屏幕太暗。",
    "¡Qué atención tan lenta! Naïve wi-fi, $3.50...",
]


def compare(name: str) -> str:
    import numpy as np
    import tensorflow as tf
    import torch
    import transformers

    from absa_tf.encoders.checkpoint import Checkpoint
    from absa_tf.encoders.packed_transformer import PackedTransformer
    from absa_tf.encoders.pretrained import load_pretrained
    from absa_tf.encoders.weights import assign_weights
    from absa_tf.text import Featurizer

    encoder, folder = load_pretrained(name), Checkpoint(name).file("tokenizer.json").parent
    texts = TEXTS + [example.text for example in read_examples(dataset_files("sample").train)]
    features = Featurizer(tokenizer=encoder.tokenizer).whole_texts(tf.constant(texts))
    ids, counts = features["piece_ids"].numpy(), features["piece_count"].numpy()
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    space = " " * (encoder.tokenizer.kind == "byte_pairs")
    differing = [
        text
        for text, row, count in zip(texts, ids, counts, strict=True)
        if row[:count].tolist() != tokenizer.encode(space + text)
    ]

    ours = PackedTransformer(encoder.sizes, dropout=0.0, train_embeddings=False)
    assign_weights(ours, encoder.weights)
    theirs = transformers.AutoModel.from_pretrained(folder).eval()
    states = ours(ids[: len(TEXTS)], counts[: len(TEXTS)]).numpy()
    with torch.inference_mode():
        gap = max(
            np.abs(row[:count] - theirs(torch.tensor(row_ids[None, :count]))[0][0].numpy()).max()
            for row, row_ids, count in zip(states, ids, counts, strict=False)
        )
    return f"{name}: states within {gap:.1e}; ids differ on {differing} of {len(texts)} texts"


if __name__ == "__main__":
    start_tensorflow()
    presets = [load_config(preset).model for preset in PRESETS if preset.startswith("encoder-")]
    for encoder_name in sys.argv[1:] or [model.transformer.name for model in presets]:
        print(compare(encoder_name), flush=True)
