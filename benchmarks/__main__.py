"""Measure absa_tf beside its peers on SemEval-2014 Restaurants. Run it on an idle machine."""

import argparse
import json
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path

from absa_tf.cli import start_tensorflow
from absa_tf.data import dataset_files, read_examples
from benchmarks.timing import Row

DATA = "semeval14-restaurants"
PARTS = ("bulk", "latency", "scaling", "epochs", "serving", "memory", "footprint")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--small", type=Path, required=True, help="an encoder-small run")
    parser.add_argument("--base", type=Path, required=True, help="an encoder-base run")
    parser.add_argument("--vectors", default="glove.840B.300d", metavar="FILE_OR_NAME")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument(
        "--only",
        nargs="+",
        choices=(*PARTS, "bfloat16"),
        default=PARTS,
        help="by default all but bfloat16, which needs a CPU that has the type",
    )
    args = parser.parse_args()

    start_tensorflow()
    from benchmarks import bulk_memory, footprint, inference, serving_load, training

    test = dataset_files(DATA).test
    assert test is not None
    examples = read_examples(test)

    def serving() -> Iterator[Row]:
        yield Row("16 gRPC clients", json.dumps(serving_load.measure(args.small)))

    def memory() -> Iterator[Row]:
        few, many = bulk_memory.peak_memory(args.small).values()
        yield Row("50,000 rows", f"{many:,.0f} MiB", f"5,000: {few:,.0f} MiB", f"{many / few:.2f}×")

    parts: dict[str, Callable[[], Iterator[Row]]] = {
        "bulk": lambda: inference.bulk(args.small, args.base, examples, args.rounds),
        "bfloat16": lambda: chain(
            inference.bfloat16("encoder-small", args.small, examples, args.rounds),
            inference.bfloat16("encoder-base", args.base, examples, args.rounds),
        ),
        "latency": lambda: inference.latency(args.small, examples, args.rounds),
        "scaling": lambda: inference.scaling(args.small, examples, args.rounds),
        "epochs": lambda: training.epochs(DATA, args.vectors, args.rounds),
        "serving": serving,
        "memory": memory,
        "footprint": lambda: chain(
            footprint.footprint("encoder-small", args.small),
            footprint.footprint("encoder-base", args.base),
        ),
    }
    print("| Work | Ours | Beside | Ratio (range) |\n|---|---|---|---|")
    for part in args.only:
        for row in parts[part]():
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
