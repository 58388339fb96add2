"""Outputs are no more readable than what they replace, and what is unfinished is private."""

import os
import stat
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from absa_tf import InputError
from absa_tf.data.files import cache_folder, staged, write_json
from absa_tf.inference.cache import cached
from absa_tf.runs.stored import TRAINING
from absa_tf.runs.writing import check_output, staged_folder

RUN = {"format_version": 1, "kind": "aspects", "files": []}


@pytest.fixture(autouse=True)
def usual_umask(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    before = os.umask(0o022)
    yield
    os.umask(before)


def mode(path):
    return stat.S_IMODE(Path(path).stat().st_mode)


def write(path, text="new"):
    with staged(Path(path)) as draft:
        assert mode(draft.parent) == 0o700
        draft.write_text(text)


@pytest.mark.parametrize("old", [0o600, 0o640, 0o444, 0o666])
def test_a_replaced_file_keeps_its_mode_and_not_its_time(old):
    write("out.csv", "old")
    assert mode("out.csv") == 0o644
    Path("out.csv").chmod(old)
    os.utime("out.csv", (1, 1))
    write("out.csv")
    assert (mode("out.csv"), Path("out.csv").read_text()) == (old, "new")
    assert Path("out.csv").stat().st_mtime > 1


@pytest.mark.skipif(os.getuid() != 0, reason="only root can give a file away")
def test_it_keeps_its_owners_or_else_closes_to_the_group(monkeypatch):
    write("out.csv")
    os.chown("out.csv", 1234, 5678)
    Path("out.csv").chmod(0o640)
    write("out.csv")
    status = Path("out.csv").stat()
    assert (status.st_uid, status.st_gid, mode("out.csv")) == (1234, 5678, 0o640)
    monkeypatch.setattr(os, "chown", lambda *_: None)
    write("out.csv")
    assert mode("out.csv") == 0o600


def test_a_link_is_written_through():
    Path("latest.csv").symlink_to("vault/march.csv")
    write("latest.csv", "old")
    Path("vault/march.csv").chmod(0o600)
    write("latest.csv")
    assert Path("latest.csv").is_symlink()
    assert (Path("vault/march.csv").read_text(), mode("vault/march.csv")) == ("new", 0o600)


@pytest.mark.parametrize(("target", "cause"), [("out.csv", "itself"), ("file/a", "cannot write")])
def test_a_link_that_leads_nowhere_is_refused_before_any_work(target, cause):
    Path("file").touch()
    Path("out.csv").symlink_to(target)
    with pytest.raises(InputError, match=cause):
        check_output(Path("out.csv"), None)


def test_a_replaced_run_keeps_its_modes_and_an_unfinished_one_is_private():
    for names in (["labels.json"], ["labels.json", "pieces.json"]):
        with staged_folder(Path("run"), "run.json", overwrite=True) as draft:
            for name in ("run.json", *names):
                write_json(draft / name, RUN)
        if len(names) == 1:
            Path("run/run.json").chmod(0o600)
            Path("run/labels.json").chmod(0o640)
    modes = {path.name: mode(path) for path in Path("run").iterdir()}
    assert modes == {"run.json": 0o600, "labels.json": 0o640, "pieces.json": 0o600}
    with staged_folder(Path("next.partial"), TRAINING, overwrite=True):
        pass
    assert (mode("run"), mode("next.partial")) == (0o755, 0o700)


def test_a_killed_commands_draft_is_removed_and_a_running_ones_is_not(tmp_path):
    program = f"""
import os, pathlib
from absa_tf.data.files import staged
with staged(pathlib.Path({str(tmp_path / "out.csv")!r})) as draft:
    draft.write_text("a review")
    os._exit(0)
"""
    subprocess.run([sys.executable, "-c", program], cwd=Path(__file__).parents[1], check=True)
    assert len(list(tmp_path.iterdir())) == 1
    with staged(Path("out.csv")) as running:
        running.write_text("last")
        write("out.csv")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"out.csv": "last"}


def test_the_cache_is_private(monkeypatch):
    monkeypatch.setenv("ABSA_TF_CACHE", "cache")
    cached("soft-targets", "key", write=lambda folder: None, read=str)
    assert [mode(path) for path in sorted(Path("cache").rglob("*"))] == [0o700, 0o700]


@pytest.mark.parametrize("home", [None, "file/home"])
def test_without_a_usable_home_the_cache_is_a_private_temporary_one(home, tmp_path, monkeypatch):
    Path("file").touch()
    monkeypatch.setattr(os, "environ", {"HOME": str(tmp_path / home)} if home else {})
    monkeypatch.setattr("pwd.getpwuid", {}.__getitem__)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    assert (cache_folder().parent, mode(cache_folder())) == (tmp_path, 0o700)
    cache_folder().chmod(0o777)
    with pytest.raises(InputError, match="set ABSA_TF_CACHE"):
        cache_folder()
