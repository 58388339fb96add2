"""From files as people have them to a report's figures, and from there to its page."""

import csv
import json
from pathlib import Path

import pytest

import absa_tf
from absa_tf import analyze, report
from absa_tf.bulk.spreadsheets import TABLE_EXTENSIONS
from absa_tf.cli import predicting
from absa_tf.data import read_examples
from tests.bulk.keyword_model import QuestionModel

INPUTS = Path(__file__).parents[1] / "fixtures/inputs"
JOBS = (
    "row,shop,pros,cons,stars,day\n"
    "a,Quay,good pizza,bad pizza and bad wine,4,2024-01-05\n"
    "b,QUAY,,wine,2,2024-02-05\n"
    "c,Hill,,,3,2024-03-05\n"
)


@pytest.fixture(autouse=True)
def model(monkeypatch, tmp_path):
    model = QuestionModel()
    monkeypatch.setattr(absa_tf, "load", lambda run, **options: model)
    monkeypatch.setattr(analyze, "check_run", lambda run: run)
    monkeypatch.setattr(predicting, "digest", str)
    monkeypatch.setattr(predicting, "start_tensorflow", lambda: None)
    monkeypatch.chdir(tmp_path)
    Path("in.csv").write_text(JOBS)
    return model


def run(*words, file="in.csv", code=0):
    assert analyze.main([str(file), "--out", "page.html", "--tables", "all.csv", *words]) == code
    return Path("page.html").read_text() if code == 0 else None


def table(name, *columns, **wanted):
    with Path(name).open(encoding="utf-8-sig", newline="") as lines:
        rows = [row for row in csv.DictReader(lines) if wanted.items() <= row.items()]
    return [tuple(row[column] for column in columns) for row in rows]


def test_a_record_for_each_cell_and_a_review_counts_once(capsys):
    run("--predictions", "out.jsonl")
    records = list(map(json.loads, Path("out.jsonl").read_text().splitlines()))
    assert [(one["row"], one["column"], one["input_row"], one["error"]) for one in records] == [
        (1, "pros", "a", None),
        (1, "cons", "a", None),
        (2, "cons", "b", None),
        (3, None, "c", None),
    ]
    assert table("all-rankings.csv", "side", "aspect", "reviews", "of_reviews") == [
        ("complaints", "wine", "2", "2"),
        ("complaints", "pizza", "1", "2"),
        ("praise", "pizza", "1", "2"),
    ]
    said = capsys.readouterr().err
    assert "3 rows, 4 aspects" in said and "columns: date = 'day', rating = 'stars'" in said


@pytest.mark.parametrize("extension", [".jsonl", *TABLE_EXTENSIONS])
def test_several_texts_survive_every_format(extension):
    page = run("--by", "shop", "--predictions", f"out{extension}")
    assert report.main([f"out{extension}", "--out", "again.html", "--by", "shop"]) == 0
    assert Path("again.html").read_text() == page


def test_a_users_own_row_and_column_do_not_join_reviews():
    seats = [{"row": 7, "column": seat, "text": "bad wine"} for seat in "AB"]
    Path("in.jsonl").write_text("\n".join(map(json.dumps, seats)))
    run(file="in.jsonl")
    assert table("all-rankings.csv", "reviews", "of_reviews") == [("2", "2")]


def test_a_heading_is_the_question_until_another_is_given(model, capsys):
    run()
    assert model.questions == ["pros", "cons", "cons"]
    run("--question", "Cons=What to improve? a=b", "--question", "pros=")
    assert model.questions == [None, "What to improve? a=b", "What to improve? a=b"]
    model.reads_questions = False
    run()
    assert model.questions == [None] * 3
    run("--question", "shop=Where?", code=2)
    assert "the text columns are 'pros', 'cons'" in capsys.readouterr().err


def test_a_table_has_the_question_and_the_request_and_trains():
    Path("in.csv").write_text("id,What to improve?\n1,wine\n2,good pizza\n")
    run("--predictions", "out.csv")
    assert table("out.csv", "opinion", "request") == [("wine", "True"), ("good", "False")]
    assert [(one.question, one.opinions[0].request) for one in read_examples("out.csv")] == [
        ("What to improve?", True),
        ("What to improve?", False),
    ]


def test_a_bare_item_is_marked_once_and_is_no_phrase_of_itself(visit):
    run()
    phrases = table("all-phrases.csv", "phrase", side="complaints", aspect="wine")
    assert sorted(phrases) == [("(named on its own)",), ("bad",)]
    page = visit(Path("page.html").resolve(), address="#side=complaints&aspect=wine")
    page.wait_for_selector("#quotes li")
    assert page.locator("#quotes mark.opinion").all_inner_texts() == ["wine"]
    assert page.locator("#quotes li p").all_inner_texts() == ["bad pizza and bad wine", "wine"]
    assert page.locator("#quotes li > small:first-child").all_inner_texts() == ["cons", "cons"]


def test_ratings_without_text_are_counted_and_are_no_errors():
    page = run(file=INPUTS / "rating-only.csv")
    assert "<b>3.7</b><span>mean of 3 ratings, 2 with no text" in page
    assert "<b>1</b></a>" in page and 'id="errors"' not in page


def test_a_rating_column_can_be_named():
    Path("in.csv").write_text("text,nps\nbad wine,2\n,9\n")
    assert 'id="errors"' in run()
    page = run("--rating-column", "nps", "--predictions", "out.csv")
    assert "<b>5.5</b>" in page and 'id="errors"' not in page
    assert report.main(["out.csv", "--out", "again.html", "--rating-column", "nps"]) == 0
    assert Path("again.html").read_text() == page


@pytest.mark.parametrize("odd", ["KETTLE", "Kettle.", "Ｋettle", " Kettle\u00a0"])
def test_spellings_of_a_group_are_one(odd):
    Path("in.csv").write_text((INPUTS / "group-spelling.csv").read_text().replace("KETTLE", odd))
    run("--by", "product")
    groups = table("all-groups.csv", "group", "of_reviews", side="complaints", aspect="")
    assert sorted(groups) == [("Kettle", "3"), ("Toaster", "1")]


def test_dates_in_an_open_order_cost_only_the_trends():
    Path("in.csv").write_text("text,day\nbad wine,01/02/2024\n")
    assert "No trends: <bdi>01/02/2024 in" in run()
    assert "from <time>2024-02-01" in run("--date-format", "%d/%m/%Y")


def test_rows_in_other_languages_are_counted_under_one_cause(make_report, review):
    error = "the text seems to be in the language {!r}, which this model does not read"
    foreign = [
        {"text": "x", "aspects": [], "error": error.format(one)} for one in ("de", "fr", "de")
    ]
    page = make_report([review("wine", "negative"), *foreign]).read_text()
    assert "<b>3</b><span>not analysed" in page
    assert "in another language (de 2, fr 1), which this model does not read" in page


@pytest.mark.parametrize("extension", [".csv", ".parquet"])
def test_a_long_review_is_written_once_and_read_back_whole(extension):
    text = "- " + "bad wine. " * 400
    Path("in.csv").write_text(f"text\n{text}\n")
    page = run("--predictions", f"out{extension}")
    assert Path(f"out{extension}").stat().st_size < 30 * len(text)
    assert report.main([f"out{extension}", "--out", "again.html"]) == 0
    assert Path("again.html").read_text() == page
    (example,) = read_examples(f"out{extension}")
    assert (example.text.lstrip("'"), len(example.aspects)) == (text, 400)


def test_a_long_review_survives_sorting_and_its_loss_is_named():
    Path("in.csv").write_text("text\n" + "bad wine. " * 400)
    run("--predictions", "out.csv")
    header, first, *others = Path("out.csv").read_text().splitlines()
    Path("out.csv").write_text("\n".join([header, *others, first]))
    assert len(read_examples("out.csv")[0].aspects) == 400
    Path("out.csv").write_text("\n".join([header, *others]))
    with pytest.raises(absa_tf.errors.InputError, match="the row with all of its text is gone"):
        read_examples("out.csv")
