import json
import os
import subprocess
import sys

import pytest

from absa_tf.check import main

ASPECTS = "Review,Term,Sentiment\nGood thé,THÉ,POS\nWe walked,,\n"
RECORDS = [
    {"text": "Good thé", "aspect": "thé", "start": 5, "end": 8, "polarity": "positive"},
    {"text": "We walked"},
]


@pytest.fixture
def check(tmp_path, capsys):
    def check(content, *options):
        path = tmp_path / "reviews.csv"
        path.write_text(content, encoding="utf-8")
        return main([str(path), *options]), *capsys.readouterr()

    return check


def test_counts(check):
    code, out, _ = check(ASPECTS)
    assert code == 0
    assert "texts: 2\ntexts with no aspect: 1\naspects: 1\n  positive: 1\nproblems: 0\n" in out


@pytest.mark.parametrize(
    ("content", "records"),
    [
        (ASPECTS, RECORDS),
        ("text,stars\nGood,5\n", [{"text": "Good", "label": "positive"}]),
        ("id,text\n1,Good\n2,Good\n", [{"text": "Good"}] * 2),
        ("text,term\na tea,tea\n", [{"text": "a tea", "aspect": "tea", "start": 2, "end": 5}]),
    ],
)
def test_rows_prints_only_records_which_read_back_the_same(check, content, records):
    code, out, _ = check(content, "--rows")
    assert (code, [json.loads(line) for line in out.splitlines()]) == (0, records)
    assert check(out, "--rows")[1] == out


def test_problems_exit_2(check):
    code, out, err = check(ASPECTS + "Bad jam,ham,NEG\nBad jam,jam,NGE\nBad jam,bad,NEG\n")
    assert code == 2 and "problems: 2" in out
    assert "reviews.csv: line 4" in err and "reviews.csv: line 5" in err


def test_options_reach_the_reader(check):
    options = ["--text-column", "Says", "--delimiter", "tab", "--label-map", "0=neg, 1=pos"]
    _, out, _ = check("Says\tlabel\nBad\t0\n", "--rows", *options)
    assert json.loads(out) == {"text": "Bad", "label": "negative"}


@pytest.mark.parametrize("option", ["--encoding", "--delimiter", "--label-map", "--aspect-column"])
def test_a_bad_option_is_named(check, option):
    code, _, err = check(ASPECTS, option, "nonsense")
    assert code == 2 and "'nonsense'" in err


def test_a_pipe_in_an_ascii_locale_without_tensorflow():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "absa_tf.check", "-", "--rows"],
        input=ASPECTS.encode(),
        env=os.environ | {"PYTHONIOENCODING": "ascii"},
        capture_output=True,
        check=True,
    )
    assert [json.loads(line) for line in done.stdout.splitlines()] == RECORDS
    assert b"absa_tf.data" in done.stderr and b"tensorflow" not in done.stderr
