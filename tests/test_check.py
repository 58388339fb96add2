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


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (ASPECTS, "text = 'Review', aspect = 'Term', polarity = 'Sentiment'"),
        ("body,stars,label\nGood,5,pos\n", "text = 'body', label = 'label'"),
        ("body,stars\nGood,5\n", "text = 'body', rating = 'stars'"),
        ('{"text": "tea", "spans": [[0, 3, "pos"]]}', "text = 'text', aspects = 'spans'"),
    ],
)
def test_the_columns_that_were_taken_are_named(check, content, said):
    assert f"reviews.csv: columns: {said}\n" in check(content)[1]


def test_a_problem_that_repeats_is_printed_once(check):
    rows = [f"Bad jam {n},ham {n},NEG\nBad {n},bad,NGE\nOk {n},ok,NEU" for n in range(500)]
    code, out, err = check(ASPECTS + "\n".join(rows) + "\nOdd,odd,PSO")
    absent, unknown, other = err.splitlines()
    assert code == 2 and "problems: 1001" in out
    assert "line 4: the aspect 'ham 0'" in absent and "(500 rows like this: lines 4, 7, " in absent
    assert "'NGE'" in unknown and "500 rows" in unknown and "line 1504: unknown label" in other


def test_overlapping_aspects_are_named(check):
    rows = [f"A good red wine list,{term},pos" for term in ("wine", "red wine list", "A", "good")]
    code, out, _ = check("\n".join(["text,aspect,polarity", *rows]))
    assert code == 0
    assert "aspects that overlap, such as 'red wine list' and 'wine'" in out and "longer: 1" in out
