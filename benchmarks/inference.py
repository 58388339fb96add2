"""Raw text to aspects, beside the peers and beside ten times the input."""

import statistics
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path

import absa_tf
from absa_tf.records import MAX_TEXT_CHARACTERS, Analyzer, Example
from benchmarks import peers
from benchmarks.timing import Row, in_turns, rate, ratio

_PAIR_BATCHES = 5  # BERT takes seconds a batch, so it gets batches from across the file.
_SINGLES = 100
_PRECISIONS = ("float32", "int8")


def bulk(run: Path, work: Mapping[str, list[str]], rounds: int) -> Iterator[Row]:
    """`work` has texts by what they are, such as sentences."""
    models = {kind: warmed(run, kind == "int8") for kind in _PRECISIONS}
    for unit, texts in work.items():
        jobs = {kind: partial(model.predict, texts) for kind, model in models.items()}
        rivals = {f"ONNX {kind}": peers.onnx_minilm(texts, int8=kind == "int8") for kind in models}
        seconds = in_turns(jobs | rivals, rounds)
        for ours, theirs in (("float32", "float32"), ("int8", "float32"), ("int8", "int8")):
            own, other = seconds[ours], seconds[f"ONNX {theirs}"]
            beside = f"ONNX Runtime, {theirs}: {rate(len(texts), other, unit)}"
            yield Row(f"{unit}, {ours}", rate(len(texts), own, unit), beside, ratio(other, own))


def warmed(run: Path | str, int8: bool = False, bfloat16: bool = False) -> Analyzer:
    """As every use after the first finds it: converted, and with its graph in the cache."""
    absa_tf.load(run, int8=int8, bfloat16=bfloat16).predict(["Good."])
    return absa_tf.load(run, int8=int8, bfloat16=bfloat16)


def pairs(runs: list[Path], examples: list[Example], rounds: int) -> Iterator[Row]:
    texts = [example.text for example in examples]
    every = [(one.text, each.term) for one in examples for each in one.aspects if each.is_scored]
    starts = range(0, len(every), len(every) // _PAIR_BATCHES)[:_PAIR_BATCHES]
    some = [pair for start in starts for pair in every[start : start + peers.BATCH_SIZE]]
    jobs = {run.name: partial(warmed(run).predict, texts) for run in runs}
    seconds = in_turns(jobs | {"bert": peers.torch_bert_pairs(some)}, rounds)
    for name in jobs:
        yield Row(
            name,
            rate(len(every), seconds[name], "aspects"),
            "BERT-base pairs: " + rate(len(some), seconds["bert"], "aspects"),
            ratio(seconds["bert"], seconds[name], len(every) / len(some)),
        )


def latency(run: Path, examples: list[Example], rounds: int) -> Iterator[Row]:
    texts = [example.text for example in examples[:_SINGLES]]

    def one_by_one(model: Analyzer) -> None:
        for text in texts:
            model.predict([text])

    jobs = {kind: partial(one_by_one, warmed(run, kind == "int8")) for kind in _PRECISIONS}
    seconds = in_turns(jobs | {"onnx": peers.onnx_minilm(texts, batch_size=1)}, rounds)
    shown = {
        name: f"{1000 * statistics.median(each) / len(texts):.1f} ms"
        for name, each in seconds.items()
    }
    for kind in jobs:
        beside = f"ONNX Runtime, float32: {shown['onnx']}"
        yield Row(
            f"one sentence, {kind}", shown[kind], beside, ratio(seconds[kind], seconds["onnx"])
        )


def scaling(small: Path, examples: list[Example], rounds: int) -> Iterator[Row]:
    model, texts = warmed(small), [example.text for example in examples[::4]]
    review = " ".join(texts)[: MAX_TEXT_CHARACTERS // 10 - 1].rpartition(" ")[0] + " "
    for work, once, tenfold in (("rows", texts, texts * 10), ("length", [review], [review * 10])):
        jobs = {"10": partial(model.predict, tenfold), "1": partial(model.predict, once)}
        seconds = in_turns(jobs, rounds)
        large, base = (f"{statistics.median(each):.2f} s" for each in seconds.values())
        yield Row(f"ten times the {work}", large, f"once: {base}", ratio(*seconds.values()))
