from pathlib import Path

import pytest

import absa_tf
from absa_tf import analyze, predict, report
from absa_tf.bulk import stream
from absa_tf.bulk.spreadsheets import TABLE_EXTENSIONS
from absa_tf.cli import predicting
from tests.bulk.keyword_model import OpinionModel

REVIEWS = (
    "Review,shop,topic,day\n"
    '"😀 bad wine,\ngood pizza",Quay,=mine,01/02/2024\n'
    ",Quay,,02/02/2024\n"
    "It broke,Hill,,03/02/2024\n"
    "Service? Hello,Hill,,04/02/2024\n"
    "the service,Hill,,05/02/2024\n"
)


@pytest.fixture(autouse=True)
def model(monkeypatch, tmp_path):
    model = OpinionModel()

    def load(run, topics, **options):
        model.run, model.has_topics = str(run), bool(topics)
        return model

    monkeypatch.setattr(absa_tf, "load", load)
    for module in (analyze, predict):
        monkeypatch.setattr(module, "check_run", lambda run: run)
    monkeypatch.setattr(predicting, "digest", str)
    monkeypatch.setattr(predicting, "start_tensorflow", lambda: None)
    monkeypatch.chdir(tmp_path)
    Path("in.csv").write_text(REVIEWS)
    return model


def run(words="", code=0):
    assert analyze.main(f"in.csv --out page.html {words}".split()) == code


def files():
    return sorted(path.name for path in Path().iterdir())


def test_the_default_model_leaves_only_the_page(model, capsys):
    run()
    assert (model.run, files()) == ("reviews-small", ["in.csv", "page.html"])
    printed = capsys.readouterr()
    assert printed.out == "page.html\n" and "rows/s" in printed.err


@pytest.mark.parametrize("topics", ["", "--topics drinks"])
@pytest.mark.parametrize("extension", [".jsonl", *TABLE_EXTENSIONS])
def test_the_page_is_that_of_predict_and_report_in_any_format(topics, extension):
    options = "--by shop --date-column day --date-format %d/%m/%Y"
    run(f"--model mine --explain --predictions kept/all{extension} {topics} {options}")
    assert predict.main(f"mine in.csv --explain --out own{extension} {topics}".split()) == 0
    for source in ("kept/all", "own"):
        assert report.main(f"{source}{extension} --out again.html {options}".split()) == 0
        assert Path("again.html").read_text() == Path("page.html").read_text()
    assert not list(Path().glob("*.partial"))


def test_a_topic_that_nobody_mentions_is_named():
    run("--topics drinks,parking")
    assert "No review mentions <bdi>parking</bdi>." in Path("page.html").read_text()


def test_an_interrupted_job_resumes(model, monkeypatch):
    def interrupt(model):
        if len(model.calls) == 2:
            raise KeyboardInterrupt

    monkeypatch.setattr(stream, "WINDOW_ROWS", 3)
    model.before_call = interrupt
    run(code=130)
    assert "page.html" not in files()
    run()
    assert model.calls[2:] == [["Service? Hello", "the service"]]
    assert files() == ["in.csv", "page.html"] and "broke" in Path("page.html").read_text()


def test_a_mistake_in_the_report_costs_no_second_prediction(model, capsys):
    run("--date-column day", code=2)
    assert "--date-format" in capsys.readouterr().err
    run("--date-column day --date-format %d/%m/%Y")
    assert len(model.calls) == 1


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--by product", "they have: shop, topic, day"),
        ("--csv in.csv", "is the input"),
        ("--predictions in.csv", "is the input"),
        ("--predictions all-groups.csv --tables all.csv", "the report also writes"),
        ("--tables all.txt", "must end with"),
        ("--synonyms missing.csv", "missing.csv"),
    ],
)
def test_mistakes_are_refused_before_any_prediction(model, capsys, words, cause):
    run(words, code=2)
    assert cause in capsys.readouterr().err
    assert (model.calls, files()) == ([], ["in.csv"])
