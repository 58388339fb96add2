import json
import signal
import subprocess
import sys
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from absa_tf.bulk import stream
from absa_tf.bulk.job import Job
from absa_tf.bulk.journal import open_journal
from absa_tf.bulk.stream import WorkItem, answer_in_windows
from absa_tf.data.rows.formulas import guard_formula, unguard_formula
from absa_tf.errors import InputError
from absa_tf.runs.run_folder import digest
from tests.bulk.keyword_model import KeywordModel

KILLED_IN_THIRD_WINDOW = """
import os, pathlib, signal, sys
from absa_tf.bulk.job import Job
from absa_tf.bulk.stream import WorkItem
from tests.bulk.keyword_model import KeywordModel

def die(model):
    if len(model.calls) == 3:
        os.kill(os.getpid(), signal.SIGKILL)

items = (WorkItem({"text": f"wine {number}"}) for number in range(3000))
Job(KeywordModel(before_call=die)).to_file(items, pathlib.Path(sys.argv[1]))
"""


def items(count):
    return [WorkItem({"text": f"wine {number}"}) for number in range(count)]


def texts(path):
    return [json.loads(line)["text"] for line in path.read_text().splitlines()]


@pytest.fixture
def small_windows(monkeypatch):
    monkeypatch.setattr(stream, "WINDOW_ROWS", 2)
    monkeypatch.setattr(stream, "PARALLEL_WINDOW_ROWS", 2)


@pytest.fixture
def interrupted(tmp_path, small_windows):
    """An output whose job stopped after four of six rows."""

    def stop(model):
        if len(model.calls) == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Job(KeywordModel(before_call=stop)).to_file(items(6), tmp_path / "out.jsonl")
    return tmp_path / "out.jsonl"


def test_a_killed_job_resumes_to_the_same_bytes(tmp_path, pytestconfig):
    out, whole = tmp_path / "out.csv", tmp_path / "whole.csv"
    command = [sys.executable, "-c", KILLED_IN_THIRD_WINDOW, out]
    assert subprocess.run(command, cwd=pytestconfig.rootpath).returncode == -signal.SIGKILL
    assert not out.exists()

    model = KeywordModel()
    counts = Job(model).to_file(items(3000), out)
    assert (counts.rows, counts.aspects, sum(map(len, model.calls))) == (3000, 3000, 3000 - 2048)
    Job(KeywordModel()).to_file(items(3000), whole)
    assert out.read_bytes() == whole.read_bytes()
    assert sorted(tmp_path.iterdir()) == [out, whole]


@pytest.mark.parametrize("missing_bytes", [1, 30])
def test_a_torn_line_is_answered_again(interrupted, missing_bytes):
    (journal,) = interrupted.parent.glob("*.partial")
    journal.write_bytes(journal.read_bytes()[:-missing_bytes])
    model = KeywordModel()
    Job(model).to_file(items(6), interrupted)
    assert model.calls[0][0] == "wine 3"
    assert texts(interrupted) == [f"wine {number}" for number in range(6)]


@pytest.mark.parametrize("edited", [items(2), [*items(1), WorkItem({"text": "new"}), *items(3)]])
def test_an_edited_input_keeps_no_stale_row(interrupted, edited):
    Job(KeywordModel()).to_file(edited, interrupted)
    assert texts(interrupted) == [item.cells["text"] for item in edited]


@pytest.mark.parametrize(
    ("settings", "restart", "first"),
    [({}, False, 4), ({}, True, 0), ({"identity": "b"}, False, 0), ({"explain": True}, False, 0)],
)
def test_only_the_same_job_resumes(interrupted, settings, restart, first):
    model = KeywordModel()
    Job(model, **settings).to_file(items(6), interrupted, restart=restart)
    assert model.calls[0][0] == f"wine {first}"
    assert len(texts(interrupted)) == 6


@pytest.mark.parametrize(
    "change", [{"queries": [(0, 6)]}, {"problem": "bad"}, {"question": "Why?"}]
)
def test_a_row_that_was_asked_otherwise_is_answered_again(interrupted, change):
    model = KeywordModel()
    model.predict = lambda texts, aspects, **options: KeywordModel.predict(model, texts, aspects)
    edited = items(6)
    edited[1] = edited[1]._replace(**change)
    Job(model).to_file(edited, interrupted)
    asked = [text for call in model.calls for text in call]
    assert "wine 0" not in asked and "wine 2" in asked


def test_a_repaired_row_loses_its_error(tmp_path):
    out, job = tmp_path / "out.jsonl", Job(KeywordModel())
    with (
        pytest.raises(KeyboardInterrupt),
        job.answering([WorkItem({"text": "wine"}, (), "bad")], out),
    ):
        raise KeyboardInterrupt
    assert job.to_file([WorkItem({"text": "wine"})], out).errors == 0


@pytest.mark.parametrize("is_replaced", [False, True])
def test_a_server_must_repeat_its_answers_to_be_resumed(interrupted, monkeypatch, is_replaced):
    model = KeywordModel()
    if is_replaced:
        monkeypatch.setattr("tests.bulk.keyword_model._spans", lambda text, queries: [])
    counts = Job(model, is_served=True).to_file(iter(items(6)), interrupted)
    assert (counts.rows, counts.aspects) == (6, 0 if is_replaced else 6)
    assert sum(map(len, model.calls)) == 4 + (6 if is_replaced else 2)


def test_other_code_does_not_resume(interrupted, monkeypatch):
    monkeypatch.setattr("absa_tf.bulk.journal._code_digest", lambda: "upgraded")
    model = KeywordModel()
    Job(model).to_file(items(6), interrupted)
    assert model.calls[0][0] == "wine 0"


def test_partial_files_are_private_and_none_outlives_the_job(interrupted):
    (journal,) = interrupted.parent.glob("*.partial")
    assert journal.stat().st_mode & 0o777 == 0o600
    mine = interrupted.with_name("out.jsonl.mine.partial")
    mine.touch()
    Job(KeywordModel(), identity="another").to_file(items(6), interrupted)
    assert sorted(interrupted.parent.iterdir()) == [interrupted, mine]
    assert list(json.loads(interrupted.read_text().splitlines()[0])) == ["text", "aspects", "error"]


def test_a_retrained_run_is_another_job(tmp_path):
    (tmp_path / "model.keras").write_text("old")
    before = digest(tmp_path)
    (tmp_path / "model.keras").write_text("newer")
    assert digest(tmp_path) != before


def test_two_jobs_cannot_write_one_output(interrupted):
    (journal,) = interrupted.parent.glob("*.partial")
    with open_journal(journal), pytest.raises(InputError, match="another predict"):
        Job(KeywordModel()).to_file(items(6), interrupted)
    assert len(texts(journal)) == 4


def test_requests_overlap_and_come_back_in_order(small_windows):
    together = threading.Barrier(3, timeout=30)
    model = KeywordModel(before_call=lambda model: together.wait())
    windows = answer_in_windows(model, items(18), in_flight=3)
    answered = [record["text"] for window in windows for record in window]
    assert answered == [f"wine {number}" for number in range(18)]


@pytest.mark.parametrize("in_flight", [1, 3])
def test_reading_stays_a_bounded_distance_ahead(small_windows, in_flight):
    unread = iter(items(100))
    next(answer_in_windows(KeywordModel(), unread, in_flight=in_flight))
    assert len(list(unread)) >= 100 - 4 * in_flight


def test_long_texts_make_short_windows():
    windows = answer_in_windows(KeywordModel(), [WorkItem({"text": "x" * 60_000})] * 5)
    assert [len(window) for window in windows] == [2, 2, 1]


@given(st.text("'=+-@ \t\ra1(", max_size=5))
def test_a_guarded_cell_is_no_formula_and_can_be_restored(cell):
    guarded = guard_formula(cell)
    assert unguard_formula(guarded) == cell
    assert not guarded.lstrip().startswith(tuple("=+-@")) or guarded[1:].isdigit()
