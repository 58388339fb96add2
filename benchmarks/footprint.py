"""Start-up time, peak memory and export size."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.bulk_memory import peak_memory
from benchmarks.timing import Row


def footprint(name: str, run: Path) -> Iterator[Row]:
    start = time.perf_counter()
    (peak,) = peak_memory(run, [1]).values()
    seconds = time.perf_counter() - start
    with tempfile.TemporaryDirectory() as folder:
        export = [sys.executable, "-m", "absa_tf.export", run, "--to", Path(folder, "model")]
        subprocess.run(export, check=True, capture_output=True)
        size = sum(path.stat().st_size for path in Path(folder).rglob("*") if path.is_file())
    yield Row(name, f"first answer in {seconds:.1f} s, {peak:,.0f} MiB; export {size / 1e6:.0f} MB")
