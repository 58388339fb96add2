"""The named data sets, downloaded once from pinned addresses."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from absa_tf.data.files import cache_folder
from absa_tf.errors import InputError


@dataclass(frozen=True)
class DatasetFiles:
    """The parts of a data set, as its authors split it."""

    train: Path
    dev: Path | None = None
    test: Path | None = None


class _Download(NamedTuple):
    path: str
    remote_folder: str
    sha256: str


_HOST = "https://raw.githubusercontent.com"
_SEMEVAL = (
    "howardhsu/ABSA_preprocessing/2e62b4664e8c8dfa67191906cdf83642b6009c84/dataset/SemEval/14"
)
_TWITTER = (
    "songyouwei/ABSA-PyTorch/9a7c6c1c993ad772d5f439d32af4899b6698ea67/datasets/acl-14-short-data"
)
_MAMS = "siat-nlp/MAMS-for-ABSA/cddcdb0f423b3fdb2c76b70744737abed3a00d17/data/MAMS-ATSA/raw"
_DOWNLOADS = {
    "semeval14-restaurants": {
        "train": _Download(
            "semeval14/Restaurants_Train_v2.xml",
            f"{_SEMEVAL}/rest",
            "223601da1bded6caa4ef9cf91a7007578141ca6d8ed50d5a5c217565f89d2fc5",
        ),
        "test": _Download(
            "semeval14/Restaurants_Test_Gold.xml",
            f"{_SEMEVAL}/rest",
            "f21509cfa37e16534cd5b2da043be487355b64ef48fe8d6aaacaeca6b49cc0fb",
        ),
    },
    "semeval14-laptops": {
        "train": _Download(
            "semeval14/Laptop_Train_v2.xml",
            f"{_SEMEVAL}/laptop",
            "efec2ed73b4efb83b47c697114d800149c558118884afa80362a6e975ba7248c",
        ),
        "test": _Download(
            "semeval14/Laptops_Test_Gold.xml",
            f"{_SEMEVAL}/laptop",
            "aa3a30c9dd7e0eacf9b69e898eb4118a36c1b4f391a30a08dfc41a38d8b8745b",
        ),
    },
    "twitter": {
        "train": _Download(
            "twitter/train.raw",
            _TWITTER,
            "d33db1cf553ec0b65c4b503e736f10cb1a810d451ae466f5244724a61c935a8e",
        ),
        "test": _Download(
            "twitter/test.raw",
            _TWITTER,
            "bd93efaf67adc9c06c1f220a4f1e1a1122b5716573e9d62088cab64b1aa465b5",
        ),
    },
    "mams": {
        "train": _Download(
            "mams/train.xml",
            _MAMS,
            "26ba39142b28169ebc80408294f4e27493bd1e127c6aa2e85ab4bc750bf8017a",
        ),
        "dev": _Download(
            "mams/val.xml",
            _MAMS,
            "5b7d225e2f9482a3814f15aed04ff8323105171a47d22d9899d871c4e0ba86ca",
        ),
        "test": _Download(
            "mams/test.xml",
            _MAMS,
            "f1a5f53b785335e9c57a1f82b1415026f821040b9e9662a2e467d47a54f20aa9",
        ),
    },
}

DATASET_NAMES = ("sample", *_DOWNLOADS)


def dataset_files(name: str) -> DatasetFiles:
    """The files of a named data set. Those not yet in `ABSA_TF_DATA` are downloaded into it."""
    if name == "sample":
        return DatasetFiles(Path(__file__).with_name("sample.jsonl"))
    if name not in _DOWNLOADS:
        raise InputError(
            f"unknown data set {name!r}; choose from {', '.join(DATASET_NAMES)}, "
            "or give your own files with --train"
        )
    return DatasetFiles(**{part: _fetch(file) for part, file in _DOWNLOADS[name].items()})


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
