"""Start-up time, peak memory and export size."""

import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from unittest import mock

from benchmarks.bulk_memory import peak_memory, peak_of
from benchmarks.timing import Row, in_turns, ratio


def start_up(run: Path, rounds: int) -> Iterator[Row]:
    """The round of warming up fills the cache."""
    predict = ["-m", "absa_tf.predict", run, "--text", "Great pizza, slow service."]
    commands = {"ours": predict, "bare": ["-c", "import tensorflow"]}
    seconds = in_turns({name: partial(run_python, *one) for name, one in commands.items()}, rounds)
    own, bare = (f"{statistics.median(each):.1f} s" for each in seconds.values())
    yield Row("first answer", own, f"import tensorflow: {bare}", ratio(*seconds.values()))


def memory(run: Path, sentences: Path) -> Iterator[Row]:
    """In a new cache, so that the first of the three runs is a first use."""
    with tempfile.TemporaryDirectory() as cache, mock.patch.dict(os.environ, ABSA_TF_CACHE=cache):
        first, few, many = peak_memory(run, (1, 5_000, 50_000), reviews=sentences).values()
    bare = f"import tensorflow: {peak_of(['-c', 'import tensorflow']):,.0f} MiB"
    yield Row("memory, first use", f"{first:,.0f} MiB", bare)
    yield Row("memory, 50,000 rows", f"{many:,.0f} MiB", f"5,000: {few:,.0f}", f"{many / few:.2f}×")


def export_size(run: Path) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        run_python("-m", "absa_tf.export", run, "--to", Path(folder, "model"))
        size = sum(path.stat().st_size for path in Path(folder).rglob("*") if path.is_file())
    yield Row(f"export of {run.name}", f"{size / 1e6:.0f} MB")


def run_python(*words: str | Path) -> None:
    subprocess.run([sys.executable, *words], check=True, capture_output=True)
