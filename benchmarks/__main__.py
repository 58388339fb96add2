"""Measure absa_tf beside its peers on SemEval-2014 Restaurants. Run it on an idle machine."""

import argparse
import json
import os
import random
from collections.abc import Callable, Iterable
from itertools import chain
from pathlib import Path

from absa_tf.cli import start_tensorflow
from absa_tf.data import data_files, read_examples
from benchmarks.timing import Row

DATA = "semeval14-restaurants"
REVIEWS, REVIEW_COUNT = "dmaste-unseen:test", 200
SENTENCES = "documents/yelp_sentences.csv.gz"
PARTS = (
    *("bulk", "peak", "latency", "start", "memory", "serving"),
    *("epochs", "pairs", "scaling", "size", "reports"),
)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--small", type=Path, default="reviews-small", help="or a run like it")
    parser.add_argument("--fast", type=Path, default="reviews-fast", help="or a run like it")
    parser.add_argument("--base", type=Path, default="reviews-base", help="or a run like it")
    parser.add_argument("--vectors", default="glove.840B.300d", metavar="FILE_OR_NAME")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--reviews", type=int, nargs="+", default=[5_000, 50_000], metavar="COUNT")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    args = parser.parse_args()

    start_tensorflow()
    from benchmarks import footprint, inference, reports, serving_load, training

    small, rounds, examples = args.small, args.rounds, read_examples(data_files(f"{DATA}:test"))
    reviews = random.Random(0).sample(read_examples(data_files(REVIEWS)), REVIEW_COUNT)
    texts = {"sentences": [one.text for one in examples], "reviews": [one.text for one in reviews]}
    parts: dict[str, Callable[[], Iterable[Row]]] = {
        "bulk": lambda: inference.bulk(small, args.fast, texts, rounds),
        "peak": lambda: inference.share_of_peak(small, texts["sentences"], rounds),
        "latency": lambda: inference.latency(small, args.fast, examples, rounds),
        "start": lambda: footprint.start_up(small, rounds),
        "memory": lambda: footprint.memory(small, Path(os.environ["ABSA_TF_DATA"], SENTENCES)),
        "serving": lambda: [Row("16 gRPC clients", json.dumps(serving_load.measure(small)))],
        "epochs": lambda: training.epochs(DATA, args.vectors, rounds),
        "pairs": lambda: inference.pairs([small, args.base], examples, rounds),
        "scaling": lambda: inference.scaling(small, examples, rounds),
        "size": lambda: chain(*map(footprint.export_size, (small, args.base))),
        "reports": lambda: reports.report_times(small, args.reviews),
    }
    print("| Work | Ours | Beside | Ratio (range) |\n|---|---|---|---|")
    for part in args.only:
        for row in parts[part]():
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
