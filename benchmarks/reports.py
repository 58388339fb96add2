"""The time of a report, and what themes, reasons and drivers add, beside the time to predict."""

import csv
import gzip
import os
import random
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import absa_tf
from absa_tf import predict
from absa_tf.records import Analyzer
from absa_tf.reporting import write_report
from benchmarks.timing import Row

_WARM_UP = 200
_RATING = "given"  # No usual name, so that a report has ratings only when it is told.


def report_times(run: Path, counts: Sequence[int]) -> Iterator[Row]:
    """One pass for each count, on different reviews: repeats would hide the cost of embedding."""
    reviews, model = _rated_reviews(), absa_tf.load(run)
    list(_times(run, model, reviews[:_WARM_UP]))
    for count in counts:
        yield from _times(run, model, reviews[:count])


def _times(run: Path, model: Analyzer, reviews: list[tuple[str, str]]) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        file, answers, page = (Path(folder, name) for name in ("in.csv", "out.jsonl", "out.html"))
        with file.open("w", encoding="utf-8", newline="") as rows:
            csv.writer(rows).writerows([(_RATING, "text"), *reviews])
        predicting = _seconds(partial(predict.main, [str(run), str(file), f"--out={answers}"]))
        report = partial(write_report, answers, page)
        bare = _seconds(partial(report, themes=False))
        plain = _seconds(partial(report, themes=False, rating_column=_RATING))
        added = _seconds(partial(report, model=model, rating_column=_RATING)) - bare
    for work, own, name, whole in (
        ("report", plain, "predict", predicting),
        ("themes and drivers", added, "the rest of analyze", predicting + bare),
    ):
        shown = f"{own:.1f} s", f"{name}: {whole:.1f} s", f"{own / whole:.0%}"
        yield Row(f"{work}, {len(reviews):,} reviews", *shown)


def _seconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def _rated_reviews() -> list[tuple[str, str]]:
    """DMASTE's 70,000 unlabelled reviews, in a fixed random order."""
    reviews = []
    for path in sorted(Path(os.environ["ABSA_TF_DATA"], "documents/dmaste").glob("*.txt.gz")):
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            reviews += [line.rstrip("\n").partition(" #### ")[::2] for line in lines]
    return random.Random(0).sample(reviews, len(reviews))
