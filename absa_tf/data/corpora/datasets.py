"""The named data sets, downloaded once from pinned addresses."""

import csv
import functools
import os
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from absa_tf.data.files import cache_folder
from absa_tf.errors import InputError

Part = Path | tuple[Path, ...]
DATASET_NAMES = (
    "sample",
    "semeval14-restaurants",
    "semeval14-laptops",
    "twitter",
    "mams",
    "dmaste",
    "dmaste-unseen",
    "aste-14res",
    "aste-14lap",
    "tsa-md",
)
_HOST = "https://raw.githubusercontent.com"


@dataclass(frozen=True)
class DatasetFiles:
    """The parts of a data set, as its authors split it. A part of several files is a tuple."""

    train: Part = ()
    dev: Part | None = None
    test: Part | None = None


class _Download(NamedTuple):
    name: str
    part: str
    path: str
    remote_folder: str
    sha256: str


def dataset_files(name: str) -> DatasetFiles:
    """The files of a named data set. Those not yet in `ABSA_TF_DATA` are downloaded into it."""
    parts = {part: tuple(_files(name, part)) for part in dataset_parts(name)}
    return DatasetFiles(**{part: of if len(of) > 1 else of[0] for part, of in parts.items()})


def dataset_parts(name: str) -> list[str]:
    if name == "sample":
        return ["train"]
    if parts := dict.fromkeys(file.part for file in _downloads() if file.name == name):
        return list(parts)
    raise InputError(
        f"unknown data set {name!r}; choose from {', '.join(DATASET_NAMES)}, "
        "or give your own files with --train"
    )


def data_files(source: Path | str, part: str | None = None) -> list[Path]:
    """The files that a path, a data name or `NAME:PART` stands for. An existing file wins.

    A bare name stands for its `part`, or without one for all of its parts.
    """
    name, _, asked = str(source).partition(":")
    if name not in DATASET_NAMES or Path(source).is_file():
        return [Path(source)]
    parts, part = dataset_parts(name), asked or part
    if part and part not in parts:
        choices = " or ".join(f"{name}:{one}" for one in parts)
        raise InputError(f"{name} has no {part} part; give {choices}, or another data set")
    return [file for one in ([part] if part else parts) for file in _files(name, one)]


def _files(name: str, part: str) -> list[Path]:
    if name == "sample":
        return [Path(__file__).parents[1] / "sample.jsonl"]
    return [_fetch(file) for file in _downloads() if (file.name, file.part) == (name, part)]


@functools.cache
def _downloads() -> list[_Download]:
    lines = Path(__file__).with_name("datasets.csv").read_text(encoding="utf-8").splitlines()
    return [_Download(**row) for row in csv.DictReader(lines)]


def _fetch(file: _Download) -> Path:
    target = Path(os.environ.get("ABSA_TF_DATA") or cache_folder() / "data", file.path)
    if target.is_file():
        return target
    import pooch  # Slow to import, and needed only once.

    url = f"{_HOST}/{file.remote_folder}/{target.name}"
    try:
        pooch.retrieve(url, f"sha256:{file.sha256}", target.name, target.parent)
    except ValueError:
        raise InputError(
            f"{url} does not have the expected sha256, so it was discarded; "
            f"try again, or put a copy that you trust at {target}"
        ) from None
    except OSError as error:
        raise InputError(
            f"could not download {url} ({error}); check the network and that ABSA_TF_DATA "
            f"is writable, or put the file at {target}"
        ) from None
    return target
