import json
import shutil
import subprocess
import sys

import pytest

from absa_tf.__main__ import COMMANDS, main
from tests import tiny


def run(capsys, *words):
    code = main([str(word) for word in words])
    return code, *capsys.readouterr()


@pytest.fixture
def rows(tmp_path):
    return tiny.write_rows(tmp_path / "rows.jsonl", tiny.sample_rows())


def test_help_and_argument_errors_need_no_tensorflow(tmp_path):
    program = f"""
import sys
from absa_tf.__main__ import main

for name in {list(COMMANDS)}:
    try:
        main([name, "--help"])
    except SystemExit as stop:
        assert stop.code == 0
assert main(["train", "--set", "train.epoch=2"]) == main(["train", "--model", "atn-ag"]) == 2
assert main(["train", "--train", "missing.csv"]) == main(["evaluate", "missing", "x.csv"]) == 2
assert not {{"tensorflow", "keras"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True, capture_output=True)


def test_train_continues_a_run_quietly_and_evaluate_repeats_its_test_score(
    tiny_run, rows, tmp_path, capsys
):
    out = tmp_path / "continued"
    words = ["--init", tiny_run("base-asc"), "--train", rows, "--test", rows, "--out", out]
    command = [sys.executable, "-m", "absa_tf.train", *words, "--set", "train.epochs=1"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "test: " in done.stdout and f"Saved {out}" in done.stdout
    assert "test texts are also in the training data" in done.stderr
    assert "WARNING" not in done.stderr and "cuda" not in done.stderr

    code, printed, _ = run(capsys, "evaluate", out, rows, "--json")
    assert (code, json.loads(printed)) == (
        0,
        json.loads((out / "metrics.json").read_bytes())["test"],
    )


def test_evaluate_compares_runs_and_writes_a_page(tiny_run, rows, tmp_path, capsys):
    first, second, page = tiny_run("base-asc"), tiny_run("atn-ag"), tmp_path / "page.html"
    assert f"against {first}" in run(capsys, "evaluate", first, second, rows)[1]
    code, printed, _ = run(capsys, "evaluate", first, rows, "--html", page, "--robustness")
    assert code == 0 and "added clause probes" in printed
    html = page.read_text(encoding="utf-8")
    assert "base-asc on rows.jsonl" in html and 'id="robustness"' in html


def test_mistakes_are_one_message_with_the_fix(tiny_run, rows, tmp_path, capsys):
    good, teacher = tiny_run("base-asc"), tiny_run("teacher")
    newer, partial = (shutil.copytree(good, tmp_path / name) for name in ("newer", "partial"))
    (newer / "run.json").write_text('{"format_version": 99}')
    (partial / "model.keras").unlink()
    odd = tiny.write_rows(
        tmp_path / "odd.jsonl", [{"text": "Hot tea", "aspect": "tea", "polarity": "angry"}]
    )
    long = {"text": "tea " * 99, "start": 0, "end": 395, "polarity": "positive"}
    wordy = tiny.write_rows(tmp_path / "wordy.jsonl", [long])
    cases = {
        ("train", "--model", "atn-af"): "absa-tf pretrain --train",
        ("train", "--model", "atn-af", "--teacher", good): "is not a teacher",
        ("train", "--out", good): "--overwrite",
        ("train", "--out", tmp_path, "--overwrite"): "is not a run",
        ("train", "--data", "mams", "--train", rows): "not both",
        ("train", "--train", odd): "at least two labels",
        ("train", "--train", rows, "--test", odd): "has the labels angry",
        ("train", "--init", good, "--model", "base-asc"): "bring their own model",
        ("train", "--init", good): "needs the data",
        (
            "train",
            "--init",
            good,
            "--train",
            rows,
            "--set",
            "model.transformer.name=x",
        ): "keeps the",
        ("train", "--out", "."): "working directory",
        ("train", "--train", wordy): "more than 96 words",
        ("pretrain", "--out", tmp_path / "new"): "--train FILE",
        ("pretrain", "--out", tmp_path / "new", "--set", "train.augment=0.5"): "needs aspects",
        ("predict", tmp_path / "none", "--text", "Tea"): "is not a run",
        ("predict", good, "--text", "Tea", "--bfloat16"): "for the encoder presets",
        ("evaluate", teacher, rows): "is a document-level teacher",
        ("evaluate", newer, rows): "upgrade absa_tf",
        ("evaluate", partial, rows): "lacks model.keras",
        ("evaluate", good, odd): "has the labels angry",
    }
    for words, advice in cases.items():
        code, printed, logged = run(capsys, *words)
        assert (code, printed, logged.count("error: ")) == (2, "", 1), words
        assert advice in logged
