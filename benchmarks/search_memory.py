"""Memory after each trial of a search over tiny models: `python -m benchmarks.search_memory`."""

import argparse
import logging
import tempfile
from pathlib import Path

import psutil

from absa_tf import tune

_TINY = """
extends: base-asc
data: {train_fraction: 0.05, dev_fraction: 0.02}
model.bilstm: {units: 8, embedding_dim: 12, position_dim: 4}
train: {epochs: 1}
"""


class _AfterEachTrial(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if record.msg == "Trial %d: %s":
            resident = psutil.Process().memory_info().rss / 2**20
            print(f"{record.getMessage().partition(':')[0]}: {resident:,.0f} MiB", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to tune.")
    _, options = parser.parse_known_args()
    logging.getLogger("absa_tf.tuning.trials").addHandler(_AfterEachTrial())
    with tempfile.TemporaryDirectory() as folder:
        config, out = Path(folder, "tiny.yaml"), Path(folder, "search")
        config.write_text(_TINY)
        return tune.main([f"--config={config}", f"--out={out}", "--algorithm=random", *options])


if __name__ == "__main__":
    raise SystemExit(main())
