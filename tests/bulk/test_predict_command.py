import csv
import io
import json
import subprocess
import sys
import threading
from contextlib import nullcontext
from pathlib import Path

import openpyxl
import pyarrow.parquet
import pytest

import absa_tf
from absa_tf import predict, report, serving
from absa_tf.bulk import spreadsheets
from absa_tf.cli import predicting
from absa_tf.inference.answers import CANNOT_EXTRACT
from absa_tf.reporting.reading.reviews import read_reviews
from tests.bulk.keyword_model import KeywordModel

INPUTS = Path(__file__).parents[1] / "fixtures/inputs"
REVIEWS = (
    "id,Review,note\n"
    '007,"😀 good pizza,\ngood wine",=1+1\n'
    "008,nothing here,-5\n"
    "009,,@home\n"
    "010,- bad service,'=quoted\n"
    "010,- bad service,'=quoted\n"
)


@pytest.fixture
def model(monkeypatch):
    model = KeywordModel()
    monkeypatch.setattr(absa_tf, "load", lambda run, **options: model)
    monkeypatch.setattr(predict, "check_run", lambda run: run)
    monkeypatch.setattr(predicting, "digest", str)
    monkeypatch.setattr(predicting, "start_tensorflow", lambda: None)
    return model


@pytest.fixture
def run(model, tmp_path, monkeypatch, capsys):
    """Run `predict` in a folder that holds `content` as in.csv."""
    monkeypatch.chdir(tmp_path)

    def run(*words, content=REVIEWS, code=0):
        (tmp_path / "in.csv").write_text(content)
        assert predict.main([".", *words]) == code
        return capsys.readouterr()

    return run


def records(printed):
    return [json.loads(line) for line in printed.out.splitlines()]


def csv_rows(path, **options):
    with path.open(encoding="utf-8-sig", newline="") as lines:
        return list(csv.DictReader(lines, **options))


def test_order_duplicates_and_columns_survive_a_bad_row(run):
    printed = run("in.csv")
    rows = records(printed)
    assert [row["id"] for row in rows] == ["007", "008", "009", "010", "010"]
    assert list(rows[0]) == ["id", "text", "note", "aspects", "error"]
    assert [rows[0]["text"][a["start"] : a["end"]] for a in rows[0]["aspects"]] == ["pizza", "wine"]
    assert [bool(row["error"]) for row in rows] == [False, False, True, False, False]
    assert rows[2]["error"].startswith("line 5: the text is empty")
    assert "rows/s" in printed.err
    assert "5 rows, 4 aspects, 1 error" in printed.err.splitlines()[-1]


def test_a_row_gets_its_span_its_term_or_what_the_model_finds(run):
    text = "overpriced wine at a price"
    rows = [f"{text},,0,4", f"{text},PRICE,,", f"{text},,,", f"{text},rice,,"]
    answers = records(run("in.csv", content="\n".join(["text,aspect,start,end", *rows])))
    assert [[a["start"] for a in row["aspects"]] for row in answers] == [[0], [21], [11], []]
    assert "'rice'" in answers[3]["error"]


def test_a_model_that_cannot_extract_says_so(run, model, tmp_path):
    model.extracts = False
    assert CANNOT_EXTRACT in run("in.csv", "--out", "out.csv", code=2).err
    assert [path.name for path in tmp_path.iterdir()] == ["in.csv"]
    named, unnamed = records(run("in.csv", content="text,aspect\ngood wine,wine\ngood wine,\n"))
    assert named["error"] is None and CANNOT_EXTRACT in unnamed["error"]


def test_colliding_columns_are_kept(run, tmp_path):
    content = "body,text,error,input_error,Row,aspect,score_positive\ngood wine,a,b,c,d,wine,e\n"
    (record,) = records(run("in.csv", "--text-column", "body", content=content))
    assert (record["text"], record["input_text"], record["error"]) == ("good wine", "a", None)
    assert (record["input_input_error"], record["input_error"]) == ("b", "c")

    run("in.csv", "--text-column", "body", "--out", "out.csv", content=content)
    (row,) = csv_rows(tmp_path / "out.csv")
    assert (row["input_Row"], row["input_aspect"], row["input_score_positive"]) == (
        "d",
        "wine",
        "e",
    )
    assert (row["row"], row["score_positive"]) == ("1", "0.75")


@pytest.mark.parametrize(("name", "delimiter"), [("out.csv", ","), ("out.tsv", "\t")])
def test_a_table_has_a_row_for_each_aspect_and_no_formula(run, tmp_path, name, delimiter):
    run("in.csv", "--out", name)
    rows = csv_rows(tmp_path / name, delimiter=delimiter)
    assert [(row["row"], row["id"], row["aspect"], row["note"]) for row in rows] == [
        ("1", "007", "pizza", "'=1+1"),
        ("1", "007", "wine", "'=1+1"),
        ("2", "008", "", "-5"),
        ("3", "009", "", "'@home"),
        ("4", "010", "service", "''=quoted"),
        ("5", "010", "service", "''=quoted"),
    ]
    assert "empty" in rows[3]["error"]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.csv", name]


def test_xlsx_cells_are_text_and_a_cut_is_announced(run, tmp_path):
    content = f"id,text\n007,=wine\x01\n#N/A,{'wine' + ' x' * 20_000}\n"
    assert "[cut]" in run("in.csv", "--out", "out.xlsx", content=content).err
    _, first, second = openpyxl.load_workbook(tmp_path / "out.xlsx").active.rows
    assert [cell.value for cell in first[:4]] == [1, "007", "=wine_x0001_", "wine"]
    assert {first[2].data_type, second[1].data_type} == {"s"}
    assert second[2].value.endswith("[cut]")


def test_xlsx_counts_a_cell_in_utf_16(run, tmp_path):
    run("in.csv", "--out", "out.xlsx", content="text\n" + "😀" * 20_000)
    assert openpyxl.load_workbook(tmp_path / "out.xlsx").active["B2"].value == (
        "😀" * 16_380 + " [cut]"
    )


@pytest.mark.parametrize(("limit", "calls"), [(2, 0), (5, 1)])
def test_too_many_columns_for_xlsx_are_refused(run, model, monkeypatch, limit, calls):
    monkeypatch.setattr(spreadsheets, "XLSX_MAX_COLUMNS", limit)
    assert f"xlsx holds {limit} columns" in run("in.csv", "--out", "out.xlsx", code=2).err
    assert len(model.calls) == calls


def test_too_many_rows_for_xlsx_loses_nothing(run, tmp_path, monkeypatch):
    monkeypatch.setattr(spreadsheets, "XLSX_MAX_ROWS", 3)
    message = run("in.csv", "--out", "out.xlsx", code=2).err
    (kept,) = tmp_path.glob("*out.xlsx*")
    assert kept.name in message and len(kept.read_text().splitlines()) == 5


def test_parquet_keeps_types_and_late_columns(run, tmp_path):
    rows = [{"text": "wine", "n": 1, "mixed": 1}, {"text": "x", "mixed": "a", "late": [1]}]
    run("in.csv", "--out", "out.parquet", content="\n".join(map(json.dumps, rows)))
    table = pyarrow.parquet.read_table(tmp_path / "out.parquet")
    assert table.select(["n", "mixed", "late", "start"]).to_pydict() == {
        "n": [1, None],
        "mixed": ["1", "a"],
        "late": [None, "[1]"],
        "start": [0, None],
    }


@pytest.mark.parametrize("extension", spreadsheets.TABLE_EXTENSIONS)
def test_report_reads_a_table_as_it_reads_json_lines(run, tmp_path, extension):
    def read_back(name):
        run("in.csv", "--out", name, "--explain")
        return list(read_reviews(tmp_path / name))

    reviews = read_back(f"out{extension}")
    assert reviews == read_back("out.jsonl")
    assert reviews[3].mentions[0].marks == [(2, 5, "w3"), (6, 13, "aspect")]


def test_a_server_gets_several_requests_at_once(model, tmp_path, monkeypatch, capsys):
    together = threading.Barrier(4, timeout=30)
    model.before_call = lambda model: together.wait()
    monkeypatch.setitem(vars(serving), "Client", lambda address, name, tls: nullcontext(model))
    texts = [f"wine {number}" for number in range(500)]
    (tmp_path / "in.txt").write_text("\n".join(texts))
    assert predict.main(["--server", "unused:1", "--name", "demo", str(tmp_path / "in.txt")]) == 0
    assert [row["text"] for row in records(capsys.readouterr())] == texts


def test_standard_input_and_odd_line_breaks(run, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("a\u2028wine\nb c\n".encode())))
    assert [row["text"] for row in records(run("-"))] == ["a\u2028wine", "b c"]


def test_repeated_text_is_json_in_a_pipe_and_coloured_in_a_terminal(run, monkeypatch):
    words = ["--text", "good crust", "--text", "bad\x1b crust", "--aspect", "crust", "--explain"]
    assert [row["aspects"][0]["polarity"] for row in records(run(*words))] == [
        "positive",
        "negative",
    ]
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "good \x1b[1;32mcrust\x1b[0m\n" in run(*words).out
    monkeypatch.setenv("NO_COLOR", "1")
    assert run(*words).out.endswith("bad  crust\n  ▼ crust: negative, 75% (evidence: bad)\n")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["missing.csv"], "missing.csv"),
        (["in.csv", "--out", "in.csv"], "is the input"),
        (["in.csv", "--out", "out.xls"], ".xlsx"),
    ],
)
def test_mistakes_are_refused_before_the_model_loads(run, monkeypatch, words, cause):
    monkeypatch.delattr(absa_tf, "load")
    assert cause in run(*words, code=2).err


@pytest.mark.parametrize(
    "words",
    [
        ["--text", "a"],
        ["--server", "localhost:1", "--name", "a", "--text", "a", "--bfloat16"],
        [".", "in.csv", "--text", "a"],
        [".", "in.csv", "--aspect", "a"],
        ["--server", "localhost:1", "in.csv"],
    ],
)
def test_arguments_that_do_not_fit_together(words):
    with pytest.raises(SystemExit, match="2"):
        predict.main(words)


def test_the_commands_import_no_tensorflow():
    code = "import sys, absa_tf.predict, absa_tf.report; sys.exit('tensorflow' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_real_model_from_file_to_page(tiny_run, tmp_path):
    trained, source, out = tiny_run("encoder-bert"), tmp_path / "in.csv", tmp_path / "out.jsonl"
    texts = ["😀 Great pizza, slow service.", "The screen is dim."]
    source.write_text(f'text,aspect\n"{texts[0]}",service\n{texts[1]},\n')
    assert predict.main([str(trained), str(source), "--out", str(out), "--explain"]) == 0

    expected = absa_tf.load(trained).predict(texts, [[(20, 27)], None], explain=True)
    written = [json.loads(line)["aspects"] for line in out.read_text().splitlines()]
    assert written == [prediction.to_dict()["aspects"] for prediction in expected]
    everything = ["--neutral", "--min-confidence", "0"]
    assert report.main([str(out), "--out", str(tmp_path / "page.html"), *everything]) == 0
    assert "<mark>service</mark>" in (tmp_path / "page.html").read_text()


def test_an_absent_term_does_not_cost_the_others_their_answers(run):
    (row,) = records(run(str(INPUTS / "one-absent.jsonl")))
    assert [aspect["term"] for aspect in row["aspects"]] == ["bed"]
    assert "'parking' is not in the text" in row["error"]


@pytest.mark.parametrize(
    ("name", "columns", "starts"),
    [
        ("label-studio.csv", "aspects = 'label'", [5, 16]),
        ("setfit.csv", "aspects = 'span'", [4, 31]),
        ("repeated-term.csv", "aspect = 'aspect'", [4, 31]),
    ],
)
def test_a_tools_spans_are_asked_about_and_its_columns_named(run, model, name, columns, starts):
    model.extracts = False
    printed = run(str(INPUTS / name))
    assert [one["start"] for row in records(printed) for one in row["aspects"]] == starts
    assert f"columns: text = 'text', {columns}\n" in printed.err
