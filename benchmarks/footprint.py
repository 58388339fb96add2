"""Start-up time, peak memory and export size."""

import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.bulk_memory import peak_memory
from benchmarks.timing import Row, in_turns, ratio


def start_up(run: Path, rounds: int) -> Iterator[Row]:
    """The round of warming up fills the cache."""
    predict = ["-m", "absa_tf.predict", run, "--text", "Great pizza, slow service."]
    commands = {"float32": predict, "int8": [*predict, "--int8"], "": ["-c", "import tensorflow"]}
    seconds = in_turns({name: partial(run_python, *one) for name, one in commands.items()}, rounds)
    bare = seconds.pop("")
    for kind, own in seconds.items():
        beside = f"import tensorflow: {statistics.median(bare):.1f} s"
        yield Row(
            f"first answer, {kind}", f"{statistics.median(own):.1f} s", beside, ratio(own, bare)
        )


def memory(run: Path, int8: bool) -> Iterator[Row]:
    options = ["--int8"] * int8
    _, few, many = peak_memory(run, (1, 5_000, 50_000), options=options).values()
    work = f"50,000 rows, {'int8' if int8 else 'float32'}"
    yield Row(work, f"{many:,.0f} MiB", f"5,000: {few:,.0f} MiB", f"{many / few:.2f}×")


def export_size(run: Path) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        run_python("-m", "absa_tf.export", run, "--to", Path(folder, "model"))
        size = sum(path.stat().st_size for path in Path(folder).rglob("*") if path.is_file())
    yield Row(f"export of {run.name}", f"{size / 1e6:.0f} MB")


def run_python(*words: str | Path) -> None:
    subprocess.run([sys.executable, *words], check=True, capture_output=True)
