"""Peak memory of `predict` on a small and a large file: `python benchmarks/bulk_memory.py RUN`."""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from itertools import cycle, islice
from pathlib import Path

from absa_tf.data import dataset_files, open_table

ROW_COUNTS = (5_000, 50_000)

# A child inherits its parent's peak, so a small process stands between a large caller and it.
_LAUNCHER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def peak_memory(
    run: Path,
    row_counts: Sequence[int] = ROW_COUNTS,
    *,
    reviews: Path | None = None,
    extension: str = ".jsonl",
    options: Sequence[str] = (),
) -> dict[int, float]:
    """Peak resident MiB for each number of rows. The rows of `reviews` repeat as needed."""
    with open_table(reviews or dataset_files("sample").train) as table:
        sound = (row for row in table if not row.problem)
        rows = [
            {"text": row.text, "aspects": [vars(aspect) for aspect in row.aspects]}
            for row in islice(sound, max(row_counts))
        ]
    if not reviews:
        rows = [row for row in rows if row["aspects"]]  # So that every model answers every row.
    peaks = {}
    with tempfile.TemporaryDirectory() as folder:
        source, out = Path(folder, "reviews.jsonl"), Path(folder, f"predictions{extension}")
        for count in row_counts:
            with source.open("w") as lines:
                lines.writelines(f"{json.dumps(row)}\n" for row in islice(cycle(rows), count))
            peaks[count] = peak_of(["-m", "absa_tf.predict", run, source, "--out", out, *options])
    return peaks


def peak_of(arguments: Sequence[str | Path]) -> float:
    """Peak resident MiB of Python with these arguments."""
    peak = subprocess.check_output([sys.executable, "-c", _LAUNCHER, sys.executable, *arguments])
    return int(peak) / (2**20 if sys.platform == "darwin" else 2**10)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path)
    parser.add_argument("--rows", type=int, nargs=2, default=ROW_COUNTS, metavar=("FEW", "MANY"))
    parser.add_argument("--reviews", type=Path, help="default: the bundled sample")
    parser.add_argument("--extension", default=".jsonl", help="of the output, such as .xlsx")
    parser.add_argument("--no-int8", action="store_true")
    args = parser.parse_args()
    peaks = peak_memory(
        args.run,
        args.rows,
        reviews=args.reviews,
        extension=args.extension,
        options=["--no-int8"] * args.no_int8,
    )
    for count, peak in peaks.items():
        print(f"{count:>9,} rows: {peak:,.0f} MiB")
    few, many = args.rows
    print(f"growth: {peaks[many] / peaks[few] - 1:+.1%}")


if __name__ == "__main__":
    main()
