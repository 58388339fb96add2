"""Load on `serve`: many gRPC clients, one sentence a request, and a new version midway.

python benchmarks/serving_load.py RUN [--clients 16] [--requests 10000] [--data NAME]
"""

import argparse
import contextlib
import itertools
import json
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import grpc
import numpy as np
import psutil

import absa_tf
from absa_tf.cli import command, start_tensorflow
from absa_tf.data import dataset_files, read_examples
from absa_tf.inference.answers import Arrays
from absa_tf.records import Example

DATA = "semeval14-restaurants"
MEMORY_READINGS = 20
SWAP_SECONDS = 120


class Reply(NamedTuple):
    sent: float
    received: float
    response: Any  # None if the request failed.


def measure(
    run: Path, *, clients: int = 16, requests: int = 10_000, data: str = DATA
) -> dict[str, Any]:
    """The figures of one load test. The clients share this machine's cores with the server.

    Figures "before the swap" leave out the time in which the server also loads a model.
    Clients go on past `requests` if version 2 has not yet answered a tenth of that number.
    `mixed_up` counts answers that are not the export's own for that sentence alone.
    """
    start_tensorflow()
    from absa_tf.inference.saved_model import SavedModel
    from absa_tf.serving.exporting import export_run
    from absa_tf.serving.tensors import read_tensors

    predictor = absa_tf.load(run)
    files = dataset_files(data)
    examples = [one for one in read_examples(files.test or files.train) if one.text.strip()]
    examples = [one for one in examples if one.aspects or predictor.extracts][:requests]
    signature = "analyze" if predictor.extracts else "classify_span"
    inputs = [_inputs(signature, example) for example in examples]
    bulk_rate = _bulk_rate(predictor, examples)

    with tempfile.TemporaryDirectory() as scratch:
        first = export_run(run, Path(scratch, "demo"))
        # Not the Predictor's: its int8 copy rounds otherwise if it was made with other threads.
        with contextlib.closing(SavedModel(first, int8=None)) as exported:
            expected = [exported.run(signature, one) for one in inputs]
        second = shutil.copytree(first, Path(scratch, "second"))
        with _server(first.parent) as (address, process):
            messages = [_request(signature, one) for one in inputs]
            swap = (second, first.with_name("2"))
            replies, memory = _load(address, process, messages, swap, clients, requests)

    answered = {at: reply.response for at, reply in enumerate(replies) if reply.response}
    early = replies[: requests // 2]
    return {
        "clients": clients,
        "requests": len(replies),
        "failed": len(replies) - len(answered),
        "mixed_up": sum(
            not _same(read_tensors(response.outputs), expected[at % len(expected)])
            for at, response in answered.items()
        ),
        "answers_by_version": dict(Counter(r.model_spec.version.value for r in answered.values())),
        **_speed(replies),
        "before_the_swap": _speed(early),
        "bulk_sentences_a_second": round(bulk_rate, 1),
        "share_of_bulk_rate": round(_speed(early)["requests_a_second"] / bulk_rate, 3),
        "server_memory_mib": memory,
    }


def _inputs(signature: str, example: Example) -> Arrays:
    inputs = {"text": np.array([example.text.encode()], dtype=object)}
    if signature == "classify_span":
        inputs["start"] = np.array([example.aspects[0].start], np.int64)
        inputs["end"] = np.array([example.aspects[0].end], np.int64)
    return inputs


def _request(signature: str, inputs: Arrays) -> Any:
    from tensorflow_serving.apis.predict_pb2 import PredictRequest

    from absa_tf.serving.tensors import write_tensors

    request = PredictRequest(model_spec={"name": "demo", "signature_name": signature})
    write_tensors(inputs, request.inputs)
    return request


def _bulk_rate(predictor: Any, examples: list[Example]) -> float:
    texts = [example.text for example in examples]
    spans = [[(one.start, one.end) for one in example.aspects[:1]] for example in examples]
    seconds = []
    for _ in range(3):
        start = time.perf_counter()
        predictor.predict(texts, None if predictor.extracts else spans)
        seconds.append(time.perf_counter() - start)
    return len(texts) / min(seconds)


@contextlib.contextmanager
def _server(folder: Path) -> Iterator[tuple[str, psutil.Process]]:
    options = ["--engine=embedded", "--port=0", "--rest-port=0"]
    words = [sys.executable, "-m", "absa_tf.serve", str(folder), *options]
    with psutil.Popen(words, stdout=subprocess.PIPE, text=True) as process:
        if not (announcement := process.stdout.readline()):
            raise RuntimeError("the server did not start")
        try:
            yield announcement.split()[1], process
        finally:
            process.terminate()


def _load(
    address: str,
    server: psutil.Process,
    messages: list[Any],
    swap: tuple[Path, Path],
    clients: int,
    requests: int,
) -> tuple[list[Reply], list[int]]:
    """Every reply in order of sending, and the server's resident memory at even steps."""
    from tensorflow_serving.apis.prediction_service_pb2_grpc import PredictionServiceStub

    replies: dict[int, Reply] = {}
    memory: list[int] = []
    numbers = itertools.count()
    swapped_at: list[float] = []
    from_new_version: list[int] = []

    def is_done() -> bool:
        if len(replies) < requests:
            return False
        waited = time.perf_counter() - swapped_at[0]
        return len(from_new_version) > requests // 10 or waited > SWAP_SECONDS

    def client() -> None:
        # A connection each, and no retries, so that every failure shows.
        with grpc.insecure_channel(address, [("grpc.use_local_subchannel_pool", 1)]) as channel:
            stub = PredictionServiceStub(channel)
            while not is_done():
                at = next(numbers)
                if at == requests // 2:
                    swapped_at.append(time.perf_counter())
                    swap[0].rename(swap[1])
                sent, response = time.perf_counter(), None
                with contextlib.suppress(grpc.RpcError):
                    response = stub.Predict(messages[at % len(messages)], timeout=60)
                replies[at] = Reply(sent, time.perf_counter(), response)
                if response and response.model_spec.version.value == 2:
                    from_new_version.append(at)
                if (at + 1) % max(1, requests // MEMORY_READINGS) == 0:
                    memory.append(server.memory_info().rss // 2**20)

    with ThreadPoolExecutor(clients) as pool:
        for started in [pool.submit(client) for _ in range(clients)]:
            started.result()
    return [replies[at] for at in sorted(replies)], memory


def _same(got: Arrays, expected: Arrays) -> bool:
    for name, want in expected.items():
        have = got[name]
        count = "opinion_count" if name.startswith("opinion_") else "count"
        if count in expected and want.ndim > 1:  # The width depends on other callers' texts.
            have, want = have[:, : got[count][0]], want[:, : expected[count][0]]
        if have.shape != want.shape:
            return False
        if not np.all(np.abs(have - want) <= 1e-4 if want.dtype.kind == "f" else have == want):
            return False
    return True


def _speed(replies: list[Reply]) -> dict[str, float]:
    seconds = max(reply.received for reply in replies) - min(reply.sent for reply in replies)
    p50, p99 = np.percentile([1000 * (reply.received - reply.sent) for reply in replies], [50, 99])
    return {
        "requests_a_second": round(len(replies) / seconds, 1),
        "p50_ms": round(float(p50), 1),
        "p99_ms": round(float(p99), 1),
    }


@command
def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path)
    parser.add_argument("--clients", type=int, default=16)
    parser.add_argument("--requests", type=int, default=10_000)
    parser.add_argument("--data", default=DATA, help="the data set whose sentences are sent")
    figures = measure(**vars(parser.parse_args(argv)))
    print(json.dumps(figures, indent=2))
    if len(figures["answers_by_version"]) < 2:
        print("version 2 never answered", file=sys.stderr)
        return 1
    return 1 if figures["failed"] or figures["mixed_up"] else 0


if __name__ == "__main__":
    sys.exit(main())
