"""The texts of a public file in `ABSA_TF_DATA`. Labels point into them by row number."""

import csv
import functools
import gzip
import os
from pathlib import Path


@functools.cache
def documents(name: str, column: str | None = None) -> list[str]:
    """One column of a gzipped CSV file, or the reviews of a file of `rating #### text` lines."""
    path = Path(os.environ["ABSA_TF_DATA"], name)
    with gzip.open(path, "rt", encoding="utf-8", newline="" if column else None) as lines:
        if column:
            return [row[column] for row in csv.DictReader(lines)]
        return [line.rstrip("\n").split(" #### ", 1)[-1] for line in lines]
