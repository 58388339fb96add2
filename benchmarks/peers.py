"""What a user would run instead. Each gets ready-made batches, so only its encoder is timed."""

from collections.abc import Callable, Sequence

import huggingface_hub
import joblib
import onnxruntime

BATCH_SIZE = 32


def onnx_minilm(texts: Sequence[str], batch_size: int = BATCH_SIZE) -> Callable[[], object]:
    """all-MiniLM-L6-v2 in ONNX Runtime, float32, on batches sorted by length."""
    import transformers

    tokenizer = transformers.AutoTokenizer.from_pretrained("sentence-transformers/all-MiniLM-L6-v2")
    ordered = sorted(texts, key=lambda text: len(tokenizer(text)["input_ids"]))
    batches = [
        dict(tokenizer(ordered[at : at + batch_size], padding=True, return_tensors="np"))
        for at in range(0, len(ordered), batch_size)
    ]
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = joblib.cpu_count()
    model = huggingface_hub.hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx")
    session = onnxruntime.InferenceSession(model, options)
    return lambda: [session.run(None, batch) for batch in batches]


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
