import functools
import hashlib
import threading
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest

from absa_tf.data import (
    DATASET_NAMES,
    DatasetFiles,
    data_files,
    dataset_files,
    read_examples,
)
from absa_tf.data.corpora import datasets
from absa_tf.errors import InputError

CONTENT = b"$T$ is good\ntea\n1\n"


@pytest.fixture
def remote(tmp_path, monkeypatch):
    """The file behind the data set "tiny", on a loopback server."""
    file = tmp_path / "served" / "pinned" / "train.raw"
    file.parent.mkdir(parents=True)
    file.write_bytes(CONTENT)
    handler = functools.partial(SimpleHTTPRequestHandler, directory=tmp_path / "served")
    download = datasets._Download(
        "tiny", "train", "tiny/train.raw", "pinned", hashlib.sha256(CONTENT).hexdigest()
    )
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        monkeypatch.setattr(datasets, "_HOST", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setattr(datasets, "_downloads", lambda: [download])
        monkeypatch.setenv("ABSA_TF_DATA", str(tmp_path / "data"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield file
        server.shutdown()


def test_a_file_is_downloaded_once_and_then_used_as_it_is(remote, tmp_path):
    files = dataset_files("tiny")
    assert files == DatasetFiles(tmp_path / "data/tiny/train.raw")
    assert files.train.read_bytes() == CONTENT
    files.train.write_bytes(b"edited")
    assert dataset_files("tiny").train.read_bytes() == b"edited"


def test_a_wrong_checksum_leaves_nothing(remote, tmp_path):
    remote.write_bytes(b"changed")
    with pytest.raises(InputError, match="sha256"):
        dataset_files("tiny")
    assert not list((tmp_path / "data/tiny").iterdir())


def test_a_failed_download_says_where_to_put_the_file(remote):
    remote.unlink()
    with pytest.raises(InputError, match="404.*put the file at .*train.raw"):
        dataset_files("tiny")


def test_names():
    assert dataset_files("sample").train.is_file()
    with pytest.raises(InputError, match=", ".join(DATASET_NAMES)):
        dataset_files("restaurants")


def test_checksums_match_the_real_files(real_data):
    assert {"sample", *(file.name for file in datasets._downloads())} == set(DATASET_NAMES)
    for file in datasets._downloads():
        assert hashlib.sha256((real_data / file.path).read_bytes()).hexdigest() == file.sha256


def test_a_name_stands_for_its_parts_unless_a_file_has_it(real_data, tmp_path, monkeypatch):
    assert [path.name for path in data_files("dmaste:dev", "test")] == ["dev.txt"] * 4
    assert [path.name for path in data_files("aste-14res", "test")] == ["test_triplets.txt"]
    assert len(data_files("dmaste-unseen")) == 8
    with pytest.raises(InputError, match="no train part; give dmaste-unseen:dev or"):
        data_files("dmaste-unseen", "train")
    monkeypatch.chdir(tmp_path)
    Path("mams").touch()
    assert data_files("mams") == [Path("mams")]


@pytest.mark.parametrize(
    ("name", "texts", "triplets"), [("aste-14res", 492, 994), ("aste-14lap", 328, 543)]
)
def test_triplet_sets_have_their_published_counts(real_data, name, texts, triplets):
    examples = read_examples(data_files(name, "test"))
    assert (len(examples), sum(len(one.opinions) for one in examples)) == (texts, triplets)


@pytest.mark.parametrize(("name", "marks_opinions"), [("dmaste:dev", True), ("tsa-md:dev", False)])
def test_sets_that_mark_only_judged_aspects_say_so(real_data, name, marks_opinions):
    examples = read_examples(data_files(name))
    assert {(one.marks_opinions, one.marks_unjudged) for one in examples} == {
        (marks_opinions, False)
    }
    assert any(one.aspect is None for e in examples for one in e.opinions) == marks_opinions
