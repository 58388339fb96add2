"""Raw text to aspects, beside the peers and beside ten times the input."""

import statistics
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import absa_tf
from absa_tf.records import MAX_TEXT_CHARACTERS, Example
from absa_tf.scoring import evaluate
from benchmarks import peers
from benchmarks.timing import Row, in_turns, rate, ratio

_PAIR_BATCHES = 5  # BERT takes seconds a batch, so it gets batches from across the file.
_SINGLES = 100


def bulk(small: Path, base: Path, examples: list[Example], rounds: int) -> Iterator[Row]:
    texts = [example.text for example in examples]
    pairs = [
        (one.text, aspect.term) for one in examples for aspect in one.aspects if aspect.is_scored
    ]
    starts = range(0, len(pairs), len(pairs) // _PAIR_BATCHES)[:_PAIR_BATCHES]
    some = [pair for start in starts for pair in pairs[start : start + peers.BATCH_SIZE]]
    models = {"encoder-small": absa_tf.load(small), "encoder-base": absa_tf.load(base)}
    jobs = {name: partial(model.predict, texts) for name, model in models.items()}
    rivals = {"onnx": peers.onnx_minilm(texts), "bert": peers.torch_bert_pairs(some)}
    seconds = in_turns(jobs | rivals, rounds)

    ours = seconds["encoder-small"]
    yield Row(
        "encoder-small, bulk",
        rate(len(texts), ours, "sentences"),
        "ONNX Runtime: " + rate(len(texts), seconds["onnx"], "sentences"),
        ratio(seconds["onnx"], ours),
    )
    for name in models:
        yield Row(
            f"{name}, bulk",
            rate(len(pairs), seconds[name], "aspects"),
            "BERT-base pairs: " + rate(len(some), seconds["bert"], "aspects"),
            ratio(seconds["bert"], seconds[name], len(pairs) / len(some)),
        )


def bfloat16(name: str, run: Path, examples: list[Example], rounds: int) -> Iterator[Row]:
    texts = [example.text for example in examples]
    models = {"bfloat16": absa_tf.load(run, bfloat16=True), "float32": absa_tf.load(run)}
    seconds = in_turns({kind: partial(models[kind].predict, texts) for kind in models}, rounds)
    lower, full = (
        f"{kind}: {rate(len(texts), seconds[kind], 'sentences')}, "
        f"accuracy {evaluate(model, examples, extraction=False).metrics['accuracy']:.2%}"
        for kind, model in models.items()
    )
    yield Row(name, lower, full, ratio(seconds["float32"], seconds["bfloat16"]))


def latency(small: Path, examples: list[Example], rounds: int) -> Iterator[Row]:
    model, texts = absa_tf.load(small), [example.text for example in examples[:_SINGLES]]
    jobs = {
        "ours": lambda: [model.predict([text]) for text in texts],
        "onnx": peers.onnx_minilm(texts, batch_size=1),
    }
    seconds = in_turns(jobs, rounds)
    ours, onnx = (
        f"{1000 * statistics.median(each) / len(texts):.1f} ms" for each in seconds.values()
    )
    yield Row(
        "one sentence", ours, f"ONNX Runtime: {onnx}", ratio(seconds["ours"], seconds["onnx"])
    )


def scaling(small: Path, examples: list[Example], rounds: int) -> Iterator[Row]:
    model, texts = absa_tf.load(small), [example.text for example in examples[::4]]
    review = " ".join(texts)[: MAX_TEXT_CHARACTERS // 10 - 1].rpartition(" ")[0] + " "
    for work, once, tenfold in (("rows", texts, texts * 10), ("length", [review], [review * 10])):
        jobs = {"10": partial(model.predict, tenfold), "1": partial(model.predict, once)}
        seconds = in_turns(jobs, rounds)
        large, base = (f"{statistics.median(each):.2f} s" for each in seconds.values())
        yield Row(f"ten times the {work}", large, f"once: {base}", ratio(*seconds.values()))
