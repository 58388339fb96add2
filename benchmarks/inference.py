"""Raw text to aspects, beside the peers and beside ten times the input."""

import statistics
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from unittest import mock

import absa_tf
from absa_tf.inference.int8 import BATCHES_AT_ONCE, Int8Encoder
from absa_tf.records import MAX_TEXT_CHARACTERS, Analyzer, Example
from absa_tf.runs.saving import load_run
from benchmarks import peers
from benchmarks.timing import Row, in_turns, rate, ratio

_PAIR_BATCHES = 5  # BERT takes seconds a batch, so it gets batches from across the file.
_SINGLES = 100
_PRODUCT_SIZE = 1_536


def bulk(small: Path, fast: Path, work: Mapping[str, list[str]], rounds: int) -> Iterator[Row]:
    """`work` has texts by what they are, such as sentences."""
    models = _models(small, fast)
    for unit, texts in work.items():
        jobs = {name: partial(model.predict, texts) for name, model in models.items()}
        seconds = in_turns(jobs | {"onnx": peers.onnx_minilm(texts, int8=True)}, rounds)
        theirs = seconds.pop("onnx")
        beside = f"ONNX Runtime, int8: {rate(len(texts), theirs, unit)}"
        for name, own in seconds.items():
            yield Row(f"{unit}, {name}", rate(len(texts), own, unit), beside, ratio(theirs, own))


def _models(small: Path, fast: Path) -> dict[str, Analyzer]:
    return {"default": warmed(small), "float32": warmed(small, False), fast.name: warmed(fast)}


def warmed(run: Path | str, int8: bool | None = None) -> Analyzer:
    model = absa_tf.load(run, int8=int8)
    model.predict(["Good."])
    return model


def share_of_peak(run: Path, texts: list[str], rounds: int) -> Iterator[Row]:
    """The dense layers' arithmetic, over the time of a whole `predict` and of the layers alone."""
    model, calls = warmed(run), []
    plain = Int8Encoder.__call__
    with mock.patch.object(
        Int8Encoder, "__call__", lambda *call: calls.append(call) or plain(*call)
    ):
        model.predict(texts)

    def layers_alone() -> None:
        with ThreadPoolExecutor(BATCHES_AT_ONCE) as pool:  # As the graph runs them.
            list(pool.map(lambda call: plain(*call), calls))

    sizes = load_run(run)[0].sizes
    dim, inner = sizes["hidden_dim"], sizes["intermediate_dim"]
    work = (
        sum(len(rows) for _, rows, _ in calls) * sizes["num_layers"] * dim * (4 * dim + 2 * inner)
    )
    jobs = {"the encoder alone": layers_alone, "all of predict": partial(model.predict, texts)}
    seconds = in_turns(jobs | {"peak": peers.int8_products(_PRODUCT_SIZE, 20)}, rounds)
    peak, most = seconds.pop("peak"), 20 * _PRODUCT_SIZE**3
    beside = f"a plain int8 product: {rate(2 * most / 1e9, peak, 'GOP')}"
    for name, own in seconds.items():
        yield Row(name, rate(2 * work / 1e9, own, "GOP"), beside, ratio(peak, own, work / most))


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


def latency(small: Path, fast: Path, examples: list[Example], rounds: int) -> Iterator[Row]:
    texts = [example.text for example in examples[:_SINGLES]]

    def one_by_one(model: Analyzer) -> None:
        for text in texts:
            model.predict([text])

    jobs = {name: partial(one_by_one, model) for name, model in _models(small, fast).items()}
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
