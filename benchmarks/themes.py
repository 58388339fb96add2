"""The time that themes, reasons and drivers add to `analyze`."""

import csv
import gzip
import os
import random
import statistics
import tempfile
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from benchmarks.footprint import run_python
from benchmarks.timing import Row, in_turns, ratio


def added_time(run: Path, counts: Sequence[int], rounds: int) -> Iterator[Row]:
    """Whole commands, on different reviews, since repeats would hide the cost of embedding."""
    reviews = _rated_reviews()
    for count in counts:
        with tempfile.TemporaryDirectory() as folder:
            rated, plain = Path(folder, "rated.csv"), Path(folder, "plain.csv")
            _write(rated, [("rating", "text"), *reviews[:count]])
            _write(plain, [("text",), *((text,) for _, text in reviews[:count])])
            page = Path(folder, "report.html")
            analyze = partial(run_python, "-m", "absa_tf.analyze", "--model", run, "--out", page)
            jobs = {
                "with": partial(analyze, rated),
                "without": partial(analyze, plain, "--no-themes"),
            }
            seconds = in_turns(jobs, rounds)
        yield Row(
            f"analyze with themes and drivers, {len(reviews[:count]):,} reviews",
            f"{statistics.median(seconds['with']):.1f} s",
            f"without: {statistics.median(seconds['without']):.1f} s",
            ratio(seconds["with"], seconds["without"]),
        )


def _rated_reviews() -> list[tuple[str, str]]:
    """DMASTE's 70,000 unlabelled reviews, in a fixed random order."""
    reviews = []
    for path in sorted(Path(os.environ["ABSA_TF_DATA"], "documents/dmaste").glob("*.txt.gz")):
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            reviews += [line.rstrip("\n").partition(" #### ")[::2] for line in lines]
    return random.Random(0).sample(reviews, len(reviews))


def _write(path: Path, rows: Sequence[Sequence[str]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
