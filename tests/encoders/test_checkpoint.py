"""Downloads, by the hub's own client, from a mirror that serves files and no listing."""

import hashlib
import http.server
import logging
import shutil
import threading

import pytest
from huggingface_hub import constants, file_download, utils

from absa_tf import InputError
from absa_tf.encoders.pretrained import load_pretrained

NAME, COMMIT = "someone/tiny", "a" * 40


class Files(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        path = self.server.folder / self.path.rpartition("/")[2]
        is_served = self.path.startswith(f"/{NAME}/resolve/") and path.is_file()
        content = path.read_bytes() if is_served else b""
        self.send_response(self.server.statuses.get(path.name, 200 if is_served else 404))
        if is_served:
            self.send_header("X-Repo-Commit", COMMIT)
            self.send_header("ETag", hashlib.sha256(content).hexdigest())
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content if self.command == "GET" else b"")

    do_HEAD = do_GET


def set_offline(monkeypatch, is_offline):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", is_offline)
    getattr(utils, "reset_sessions", list)()  # Before 1.0, a session keeps the setting.


@pytest.fixture
def mirror(tiny_encoder, tmp_path, monkeypatch):
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Files) as server:
        server.folder = shutil.copytree(tiny_encoder("bert"), tmp_path / "served")
        server.asked, server.statuses = [], {}
        address = f"http://127.0.0.1:{server.server_port}"
        template = address + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "ENDPOINT", address)
        for module in (constants, file_download):  # Before 1.0, the hub keeps a copy.
            monkeypatch.setattr(module, "HUGGINGFACE_CO_URL_TEMPLATE", template, raising=False)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
        set_offline(monkeypatch, False)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_named_files_are_fetched_and_their_source_loads_again_without_a_request(mirror, caplog):
    with caplog.at_level(logging.INFO, "absa_tf"):
        source = load_pretrained(NAME).source
        files = mirror.folder.iterdir()
        hashes = {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in files}
        assert source == {"name": NAME, "revision": COMMIT, "hashes": hashes}
        mirror.asked.clear()
        assert load_pretrained(**source).source == source
    assert mirror.asked == []
    assert caplog.text.count(f"Downloading the encoder {NAME}") == 1


def test_offline_says_how_to_bring_the_files_and_then_reads_the_cache(mirror, monkeypatch):
    set_offline(monkeypatch, True)
    with pytest.raises(InputError, match=f"hf download {NAME}.*name=FOLDER.*base-asc"):
        load_pretrained(NAME)
    set_offline(monkeypatch, False)
    source = load_pretrained(NAME).source
    set_offline(monkeypatch, True)
    assert load_pretrained(NAME).source == source


def test_a_file_that_failed_to_come_is_not_taken_for_an_absent_one(mirror):
    mirror.statuses["tokenizer_config.json"] = 400
    with pytest.raises(InputError, match="tokenizer_config.json could not be downloaded"):
        load_pretrained(NAME)


def test_a_repository_with_no_safetensors_is_told_from_a_failed_download(mirror):
    (mirror.folder / "model.safetensors").unlink()
    with pytest.raises(InputError, match="has no model.safetensors"):
        load_pretrained(NAME)


@pytest.mark.parametrize("file", ["config.json", "vocab.txt", "model.safetensors"])
def test_a_file_with_another_hash_is_refused(mirror, file):
    hashes = load_pretrained(str(mirror.folder)).source["hashes"]
    with (mirror.folder / file).open("ab") as content:
        content.write(b"\n")
    for name in (NAME, str(mirror.folder)):
        with pytest.raises(InputError, match=f"{file} is not the file.*{hashes[file]}"):
            load_pretrained(name, hashes=hashes)


def test_a_cache_that_was_filled_by_commit_is_read_offline(mirror, tmp_path, monkeypatch):
    source = load_pretrained(NAME, revision=COMMIT).source
    assert not list(tmp_path.rglob("refs/main"))
    set_offline(monkeypatch, True)
    assert load_pretrained(NAME).source == source


@pytest.mark.parametrize("hub", ["file/hub", "~/.cache/huggingface/hub"])
def test_without_a_writable_hub_cache_ours_is_used(mirror, tmp_path, monkeypatch, hub):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "file").touch()
    monkeypatch.setattr(constants, "HF_HUB_CACHE", hub)
    monkeypatch.setenv("ABSA_TF_CACHE", "file/ours")
    with pytest.raises(InputError, match="set HF_HOME or ABSA_TF_CACHE"):
        load_pretrained(NAME)
    monkeypatch.setenv("ABSA_TF_CACHE", "ours")
    assert load_pretrained(NAME).source["revision"] == COMMIT
    assert {path.name for path in tmp_path.iterdir()} == {"file", "served", "ours"}
