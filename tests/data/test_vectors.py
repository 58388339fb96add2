import gzip
import io
import zipfile

import huggingface_hub
import numpy as np
import pytest

from absa_tf.data import load_vectors
from absa_tf.data.vectors import loading
from absa_tf.errors import InputError

GLOVE = "The 1 1\nParis 2 2\nthe 3 3\n. . . 4 4\nPARIS 5 5\ntea 6 6\nCafé 7 7\n"


def zipped(*names):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in names:
            archive.writestr(name, GLOVE)
    return buffer.getvalue()


FILES = {
    "glove.txt": GLOVE,
    "fasttext.vec": "7 2\n" + GLOVE.replace("\n", " \n"),
    "windows.txt": "\ufeff" + GLOVE.replace("\n", "\r\n"),
    "glove.txt.gz": gzip.compress(GLOVE.encode()),
    "glove.zip": zipped("glove.txt", "__MACOSX/._glove.txt"),
}


@pytest.mark.parametrize("name", FILES)
def test_common_and_wanted_words_prefer_the_lower_case_row(write, name):
    found = load_vectors(str(write(name, FILES[name])), {"café", "absent"}, common=3)
    assert found.words == ["the", "paris", ". . .", "café"]
    assert found.matrix.dtype == np.float32
    assert found.matrix.tolist() == [[3, 3], [2, 2], [4, 4], [7, 7]]


def test_later_runs_read_only_rows_that_are_new(write, monkeypatch):
    path = write("glove.txt", GLOVE)
    load_vectors(path, ["café"], common=1)
    monkeypatch.delattr(loading, "index_rows")
    assert load_vectors(path, ["tea"], common=1).matrix[:, 0].tolist() == [3, 6]
    monkeypatch.delattr(loading, "read_rows")
    found = load_vectors(path, ["café", "tea", "absent"], common=0)
    assert (found.words, found.matrix[:, 0].tolist()) == (["tea", "café"], [6, 7])


def test_a_changed_file_or_a_damaged_cache_is_read_again(write, tmp_path, monkeypatch):
    monkeypatch.setenv("ABSA_TF_CACHE", str(tmp_path / "cache"))
    load_vectors(write("glove.txt", GLOVE), [])
    path = write("glove.txt", "jam 8 9\n")
    assert load_vectors(path, []).words == ["jam"]
    for cached in (tmp_path / "cache").rglob("*.npz"):
        cached.write_bytes(cached.read_bytes()[:50])
    assert load_vectors(path, []).matrix.tolist() == [[8, 9]]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.bin", b"1 2\nthe " + np.float32([0.1, 0.2]).tobytes(), "binary"),
        ("a.txt", "", "not word vectors"),
        ("a.txt", "just some words\n", "not word vectors"),
        ("a.txt", "a 1 2\nb 1\n", "line 2: expected a word and 2 numbers"),
        ("a.txt", "a 1 2\nb 1 2 3\n", "line 2: expected a word and 2 numbers"),
        ("a.txt", "a 1 2\nb 1 nan\n", "'b' is not all finite"),
        ("a.vec", "3 2\na 1 2\n", "cut short"),
        ("a.gz", FILES["glove.txt.gz"][:-9], "damaged"),
        ("a.zip", zipped("50d.txt", "100d.txt"), "50d.txt, 100d.txt"),
    ],
    ids=lambda value: "bytes" if isinstance(value, bytes) else None,  # Archives hold the time.
)
def test_bad_files(write, name, content, message):
    with pytest.raises(InputError, match=message):
        load_vectors(write(name, content), [])


def test_a_name_is_downloaded(write, monkeypatch):
    hub = {("stanfordnlp/glove", "glove.840B.300d.zip"): write("glove.zip", FILES["glove.zip"])}
    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", lambda *address: None)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", lambda *address: hub.pop(address))
    assert load_vectors("glove.840B.300d", ["tea"], common=0).words == ["tea"]
    with pytest.raises(InputError, match="could not download"):
        load_vectors("glove.840B.300d", [])
    with pytest.raises(InputError, match="one of: glove.840B.300d"):
        load_vectors("glove", [])
