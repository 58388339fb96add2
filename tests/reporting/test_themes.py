"""Themes on their way through `analyze`, the stored predictions, `report` and `write_report`."""

import csv
import json
from pathlib import Path

import pytest

import absa_tf
from absa_tf import analyze, report
from absa_tf.bulk.spreadsheets import TABLE_EXTENSIONS
from absa_tf.cli import predicting
from absa_tf.data.topics import read_topics
from absa_tf.reporting import write_report
from absa_tf.reporting.drawing.topics_file import write_topics
from absa_tf.reporting.reading import filing
from absa_tf.themes import Filed, Filing
from tests.bulk.keyword_model import QuestionModel

THEMES = {"pizza": "food", "wine": "cellar"}


def file_by_term(counts, embed, topics=None, *, themes=True, topic_floor=None):
    """A topic takes the terms among its examples, and the themes are `THEMES`."""
    given = {term: name for name, examples in (topics or {}).items() for term in examples}
    filed, found = {}, {}
    for one in counts:
        topic, confidence = (given.get(one.term, ""), 0.5) if topics else (one.topic, None)
        if themes and not topic and one.term in THEMES:
            topic, confidence = THEMES[one.term], 0.75
            found[topic] = [one.term]
        filed[one] = Filed(topic, confidence, f"why {one.term or one.words}")
    return Filing(filed, found)


@pytest.fixture(autouse=True)
def model(monkeypatch, tmp_path):
    model = QuestionModel()
    model.embeds, model.embed, model.topic_floor, model.loads = True, None, 0.3, 0

    def load(run="", topics=None, **options):
        model.has_topics, model.loads = bool(topics), model.loads + 1
        return model

    monkeypatch.setattr(absa_tf, "load", load)
    monkeypatch.setattr(filing, "file_findings", file_by_term)
    monkeypatch.setattr(predicting, "digest", str)
    for module in (predicting, report):
        monkeypatch.setattr(module, "start_tensorflow", lambda: None)
    monkeypatch.chdir(tmp_path)
    Path("in.csv").write_text(
        "text,question\nbad pizza,\nbad wine,\nbad wine,\nit broke,\nthe pizza,\nwine,improve?\n"
    )
    return model


def run(command, words, code=0):
    assert command.main(f"{words} --out page.html --tables all.csv".split()) == code
    return Path("page.html").read_text() if code == 0 else None


def table(name, *columns):
    with Path(name).open(encoding="utf-8-sig", newline="") as lines:
        return [tuple(row[column] for column in columns) for row in csv.DictReader(lines)]


def stored():
    return list(map(json.loads, Path("out.jsonl").read_text().splitlines()))


def test_themes_are_found_by_default_and_stored_like_topics():
    run(analyze, "in.csv --predictions out.jsonl")
    pizza, _, _, broke, unjudged, _ = stored()
    fields = {"topic": "food", "topic_confidence": 0.75, "reason": "why pizza"}
    assert pizza["opinions"][0].items() >= fields.items()
    assert pizza["aspects"][0]["topic"] == unjudged["aspects"][0]["topic"] == "food"
    assert broke["opinions"][0]["topic"] is None
    assert table("all-reasons.csv", "topic", "reason", "reviews", "phrases") == [
        ("cellar", "why wine", "2", "bad (2)"),
        ("food", "why pizza", "1", "bad (1)"),
        ("other", "why broke", "1", "broke (1)"),
    ]
    assert table("all-requests.csv", "topic", "request", "reviews") == [("cellar", "why wine", "1")]
    run(analyze, "in.csv --predictions out.csv")
    assert table("out.csv", *fields)[0] == ("food", "0.75", "why pizza")


@pytest.mark.parametrize("topics", ["", "--topics drinks"])
@pytest.mark.parametrize("extension", [".jsonl", *TABLE_EXTENSIONS])
def test_a_later_report_is_the_same_and_needs_no_model(model, topics, extension):
    page = run(analyze, f"in.csv --predictions out{extension} {topics}")
    assert run(report, f"out{extension}") == page and model.loads == 1


def test_the_models_own_topics_stand_and_themes_beside_them_are_marked():
    page = run(analyze, "in.csv --topics drinks --predictions out.jsonl --save-topics next.yaml")
    pizza, wine = (one["opinions"][0] for one in stored()[:2])
    assert (wine["topic"], pizza["topic"], pizza["found_theme"]) == ("drinks", None, "food")
    assert {("drinks", "False"), ("food", "True")} <= set(
        table("all-rankings.csv", "topic", "found")
    )
    assert '<bdi>food</bdi></a> <span class="flag found"' in page
    assert read_topics("next.yaml") == {"drinks": [], "food": ["pizza"], "cellar": ["wine"]}


def test_saved_themes_can_be_renamed_and_file_stored_predictions_anew(model):
    run(analyze, "in.csv --predictions out.jsonl --save-topics themes.yaml")
    Path("themes.yaml").write_text(Path("themes.yaml").read_text().replace("cellar", "bar"))
    page = run(report, "out.jsonl --topics themes.yaml")
    assert table("all-priorities.csv", "topic", "reviews") == [("bar", "3"), ("food", "1")]
    assert len(model.calls) == 1
    again = write_report("out.jsonl", "again.html", topics="themes.yaml")
    assert again.path.read_text() == page


def test_stored_predictions_are_filed_with_the_models_own_floor(model, monkeypatch):
    floors = []

    def recording(*words, topic_floor, **options):
        floors.append(topic_floor)
        return file_by_term(*words, **options)

    run(analyze, "in.csv --predictions out.jsonl")
    monkeypatch.setattr(filing, "file_findings", recording)
    model.topic_floor = 0.17
    run(report, "out.jsonl --topics drinks")
    assert floors == [0.17]


def test_aspects_are_ranked_on_request_or_if_the_model_cannot_embed(model, capsys):
    page = run(analyze, "in.csv --no-themes --predictions out.jsonl")
    assert table("all-rankings.csv", "aspect")[0] == ("wine",)
    assert "topic" not in Path("out.jsonl").read_text()
    themed = run(report, "out.jsonl --themes")
    assert write_report("out.jsonl", "again.html", model=model).path.read_text() == themed
    assert run(analyze, "in.csv --predictions out.jsonl") == themed != page
    run(report, "out.jsonl --no-themes")
    assert table("all-rankings.csv", "aspect")[0] == ("wine",)
    model.embeds = False
    assert run(analyze, "in.csv") == page
    assert "no themes: this model did not learn topics" in capsys.readouterr().err
    run(report, "out.jsonl --topics price", code=2)


def test_a_file_with_no_theme_ranks_its_aspects(capsys):
    Path("in.csv").write_text("text\nbad service\n")
    run(analyze, "in.csv --save-topics themes.yaml")
    assert table("all-rankings.csv", "aspect") == [("service",)]
    assert "themes.yaml is not written" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--topics mine.yaml --save-topics mine.yaml", "is the input"),
        ("--save-topics themes.txt", "must end with .yaml"),
        ("--save-topics themes.yaml --no-themes", "no themes to save"),
        ("--compare spring summer", "is no period"),
    ],
)
def test_mistakes_are_refused_before_any_prediction(model, capsys, words, cause):
    Path("mine.yaml").write_text("price: []")
    run(analyze, f"in.csv {words}", code=2)
    assert cause in capsys.readouterr().err and not model.calls


def test_any_words_survive_a_topics_file():
    topics = {"no": ["5", "a: b", "*x", "null"], "- café #1": ["!!python/x y", "'it'\nbroke"]}
    write_topics(Path("t.yaml"), topics | {"long": ["so " * 200, ""]})
    assert read_topics("t.yaml") == topics | {"long": []}
