import hashlib
import json
from pathlib import Path

import huggingface_hub
import numpy as np
import onnxruntime
import pytest
import tensorflow as tf
from safetensors.numpy import load_file
from scipy.special import erf, softmax

from absa_tf import InputError
from absa_tf.encoders.checkpoint import Checkpoint
from absa_tf.encoders.packed_transformer import PackedTransformer
from absa_tf.encoders.pretrained import load_pretrained
from absa_tf.encoders.weights import assign_weights
from absa_tf.runs.run_folder import run_config
from absa_tf.runs.saving import load_run
from absa_tf.text import Featurizer
from tests.encoders import library

TEXTS = [
    "The CAFÉ's crème brûlée wasn't cheap 😀 !",
    "电池很好，屏幕太暗。",
    "Naïve wi-fi, $3.50...",
]


def read(name, texts=TEXTS):
    """Each text's ids and hidden states, from one padded batch."""
    encoder = load_pretrained(str(name))
    transformer = PackedTransformer(encoder.sizes, dropout=0.1, train_embeddings=False)
    assign_weights(transformer, encoder.weights)
    features = Featurizer(tokenizer=encoder.tokenizer).whole_texts(tf.constant(texts))
    ids, counts = features["piece_ids"], features["piece_count"]
    rows = zip(ids.numpy(), transformer(ids, counts).numpy(), counts.numpy(), strict=True)
    return [(ids[:count], states[:count]) for ids, states, count in rows]


def numpy_states(folder, ids):
    """The encoder in plain NumPy, straight from the Hugging Face checkpoint."""
    config = json.loads((folder / "config.json").read_bytes())
    saved = load_file(folder / "model.safetensors")
    weights = {name.removeprefix("roberta."): value for name, value in saved.items()}

    def dense(name, rows):
        return rows @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def norm(name, rows):
        spread = np.sqrt(rows.var(-1, keepdims=True) + config["layer_norm_eps"])
        scaled = (rows - rows.mean(-1, keepdims=True)) / spread
        return scaled * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    positions = np.arange(len(ids)) + (0 if config["model_type"] == "bert" else 2)
    tables = {"word": ids, "position": positions, "token_type": 0}
    rows = norm(
        "embeddings",
        sum(weights[f"embeddings.{k}_embeddings.weight"][v] for k, v in tables.items()),
    )
    for index in range(config["num_hidden_layers"]):
        layer = f"encoder.layer.{index}"
        parts = [
            dense(f"{layer}.attention.self.{part}", rows) for part in ("query", "key", "value")
        ]
        heads = zip(
            *(np.hsplit(part, config["num_attention_heads"]) for part in parts), strict=True
        )
        attended = np.hstack([softmax(q @ k.T / np.sqrt(q.shape[1]), -1) @ v for q, k, v in heads])
        rows = norm(
            f"{layer}.attention.output", rows + dense(f"{layer}.attention.output.dense", attended)
        )
        inner = dense(f"{layer}.intermediate.dense", rows)
        rows = norm(
            f"{layer}.output",
            rows + dense(f"{layer}.output.dense", inner * (1 + erf(inner / 2**0.5)) / 2),
        )
    return rows


@pytest.mark.parametrize("family", ["bert", "roberta", "xlmr"])
def test_hidden_states_equal_a_plain_reading_of_the_checkpoint(tiny_encoder, family):
    for ids, states in read(tiny_encoder(family)):
        np.testing.assert_allclose(states, numpy_states(tiny_encoder(family), ids), atol=1e-5)


def test_the_real_encoder_agrees_with_tokenizers_and_onnx_runtime():
    name = "sentence-transformers/all-MiniLM-L6-v2"
    try:
        described = Checkpoint(name).file("tokenizer.json")
        onnx = huggingface_hub.hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx")
    except (InputError, OSError) as error:
        pytest.skip(f"the encoder cannot be downloaded: {error}")
    encode = library.encoder(json.loads(described.read_bytes()))
    session = onnxruntime.InferenceSession(onnx)
    for text, (ids, states) in zip(TEXTS, read(name), strict=True):
        assert ids.tolist() == encode(text)
        row = ids[None].astype(np.int64)
        inputs = {"input_ids": row, "attention_mask": row * 0 + 1, "token_type_ids": row * 0}
        np.testing.assert_allclose(states, session.run(None, inputs)[0][0], atol=1e-4)


def test_a_run_records_the_files_that_its_encoder_came_from(tiny_run):
    # Another test process may have trained the run, on its own copy of the encoder.
    folder = Path(run_config(tiny_run("encoder-bert")).model.transformer.name)
    hashes = {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in folder.iterdir()}
    recorded = json.loads((tiny_run("encoder-bert") / "run.json").read_bytes())["encoder"]
    assert recorded == {"name": str(folder), "revision": None, "hashes": hashes}
    assert load_run(tiny_run("encoder-bert"))[0].sizes["source"] == recorded
