"""What a user would run instead. Each gets ready-made batches, so only its encoder is timed."""

import os
from collections.abc import Callable, Sequence
from typing import Any

import huggingface_hub
import joblib
import numpy as np
import onnx.parser
import tensorflow as tf

from absa_tf.encoders.checkpoint import Checkpoint
from absa_tf.encoders.pretrained import read_tokenizer
from absa_tf.text import Featurizer

BATCH_SIZE = 32
_MINILM, _ONNX = "sentence-transformers/all-MiniLM-L6-v2", "Xenova/all-MiniLM-L6-v2"
_POSITIONS = 512


def onnx_minilm(
    texts: Sequence[str], batch_size: int = BATCH_SIZE, int8: bool = False
) -> Callable[[], object]:
    """all-MiniLM-L6-v2 in ONNX Runtime, on batches sorted by length."""
    featurizer = Featurizer(tokenizer=read_tokenizer(Checkpoint(_MINILM)))
    counts = featurizer.whole_texts(tf.constant(texts))["piece_count"].numpy()
    ordered = [texts[at] for at in np.argsort(counts)]
    batches = []
    for at in range(0, len(ordered), batch_size):
        features = featurizer.whole_texts(tf.constant(ordered[at : at + batch_size]))
        ids = np.int64(features["piece_ids"][:, :_POSITIONS])
        mask = np.int64(tf.sequence_mask(features["piece_count"], ids.shape[1]))
        batches.append({"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids})
    model = huggingface_hub.hf_hub_download(_ONNX, f"onnx/model{'_quantized' * int8}.onnx")
    session = _session(model)
    return lambda: [session.run(None, batch) for batch in batches]


def int8_products(size: int, count: int) -> Callable[[], object]:
    """Products of two square matrices of bytes: the most that the CPU's 8-bit arithmetic gives."""
    model = onnx.parser.parse_model(
        f'<ir_version: 8, opset_import: ["" : 17]> product (uint8[{size}, {size}] rows) '
        f"=> (int32[{size}, {size}] sums) {{ sums = MatMulInteger(rows, kernel) }}"
    )
    kernel = onnx.numpy_helper.from_array(np.ones((size, size), np.int8), "kernel")
    model.graph.initializer.append(kernel)
    session, rows = _session(model.SerializeToString()), np.ones((size, size), np.uint8)
    return lambda: [session.run(None, {"rows": rows})[0].size for _ in range(count)]


def _session(model: str | bytes) -> Any:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # It counts only before the import.
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = joblib.cpu_count()
    return onnxruntime.InferenceSession(model, options)


def torch_bert_pairs(pairs: Sequence[tuple[str, str]]) -> Callable[[], object]:
    """BERT-base in PyTorch on sentence-aspect pairs in file order, padded to the batch."""
    import torch
    import transformers

    torch.set_num_threads(joblib.cpu_count())
    name = "google-bert/bert-base-uncased"
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    model = transformers.AutoModel.from_pretrained(name).eval()
    batches = [
        tokenizer(
            *map(list, zip(*pairs[at : at + BATCH_SIZE], strict=True)),
            padding=True,
            return_tensors="pt",
        )
        for at in range(0, len(pairs), BATCH_SIZE)
    ]
    return torch.inference_mode()(lambda: [model(**batch) for batch in batches])
