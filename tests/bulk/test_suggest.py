import csv
import json
from dataclasses import replace
from xml.etree import ElementTree

import pytest

import absa_tf
from absa_tf import suggest
from absa_tf.bulk import label_studio
from absa_tf.bulk.spreadsheets import write_table
from absa_tf.data import read_examples
from absa_tf.data.files import write_json
from absa_tf.errors import InputError
from tests.bulk.keyword_model import KeywordModel, QuestionModel

SURVEY = (
    "Review,What should we improve?\n"
    '"good wine, bad wine, it broke",pizza\n'
    "=bad service and pizza,nothing\n"
)
IMPROVE = "What should we improve?"


def submitted(task):
    """As Label Studio exports a task whose predictions someone has accepted."""
    return task | {"annotations": task["predictions"]}


@pytest.mark.parametrize("extension", ["csv", "xlsx", "json", "jsonl"])
def test_train_reads_the_suggestions_back(tmp_path, monkeypatch, capsys, extension):
    monkeypatch.setattr(absa_tf, "load", lambda run, topics, int8: KeywordModel())
    file, out = tmp_path / "in.txt", tmp_path / f"out.{extension}"
    file.write_text("bad pizza\n- wine, more wine\nnothing here\n")
    assert suggest.main(["reviews-small", str(file), "--out", str(out)]) == 0
    if extension == "json":
        with pytest.raises(InputError, match="no rows but tasks with no annotation"):
            read_examples([out])
        write_json(out, list(map(submitted, json.loads(out.read_text()))))
    assert {
        example.text.lstrip("'"): [
            (example.text[one.end :], one.polarity) for one in example.aspects
        ]
        for example in read_examples([out])
    } == {
        "bad pizza": [("", "negative")],
        "- wine, more wine": [(", more wine", "positive"), ("", "positive")],
        "nothing here": [],
    }
    assert suggest.main(["reviews-small", str(file), "--out", str(out)]) == 2
    assert "may hold corrections" in capsys.readouterr().err


def test_the_sample_is_of_distinct_answered_reviews_and_changes_with_the_model(
    tmp_path, monkeypatch, capsys
):
    class Choosy(KeywordModel):
        def predict(self, texts, *given, **options):
            return [
                replace(one, error="refused" if "wine" in one.text else None)
                for one in super().predict(texts, *given, **options)
            ]

    monkeypatch.setattr(absa_tf, "load", lambda run, topics, int8: Choosy())
    file, out = tmp_path / "in.txt", tmp_path / "out.jsonl"
    sound = [f"bad pizza {number}" for number in range(30)]
    refused = [text.replace("pizza", "wine") for text in sound]
    file.write_text("\n".join([*sound, *map(str.upper, sound), *refused]))

    def drawn(model, count):
        options = ["--out", str(out), "--overwrite", "--count", str(count)]
        assert suggest.main([model, str(file), *options]) == 0
        return sorted(json.loads(line)["text"].lower() for line in out.read_text().splitlines())

    assert drawn("reviews-small", 99) == sorted(sound)
    assert "Skipped for an error: 30 (the first: refused)" in capsys.readouterr().err
    assert len(drawn("reviews-small", 8)) == 8
    assert drawn("reviews-small", 8) == drawn("reviews-small", 8) != drawn("reviews-base", 8)
    file.write_text(refused[0])
    assert suggest.main(["reviews-small", str(file), "--out", str(out), "--overwrite"]) == 2
    assert "answered. Skipped for an error: 1 (the first: refused)" in capsys.readouterr().err


def test_input_columns_cannot_outvote_label_studios_corrections(tmp_path):
    answer = {"text": "bad pizza", "aspect": "pizza", "polarity": "positive"}
    answer["aspects"] = [{"start": 4, "end": 9, "polarity": "negative"}]
    write_json(tmp_path / "tasks.json", list(map(submitted, label_studio.tasks([answer]))))
    (example,) = read_examples([tmp_path / "tasks.json"])
    assert [one.polarity for one in example.aspects] == ["negative"]


@pytest.mark.parametrize("offsets", [(None, None), (0, 6)])
def test_a_term_that_was_guarded_as_a_formula_is_read_back(tmp_path, offsets):
    header = ["text", "aspect", "polarity", "start", "end"]
    write_table(tmp_path / "a.csv", lambda: [header, ["@delta is late", "@delta", "neg", *offsets]])
    (example,) = read_examples([tmp_path / "a.csv"])
    assert [one.term for one in example.aspects] == ["@delta"]


@pytest.fixture
def suggested(tmp_path, monkeypatch):
    """`suggested(extension, *options)` is the file for `SURVEY`, from a model with opinions."""
    monkeypatch.setattr(absa_tf, "load", lambda run, topics, int8: QuestionModel(bool(topics)))
    file = tmp_path / "survey.csv"
    file.write_text(SURVEY)

    def run(extension, *options):
        out = tmp_path / f"out.{extension}"
        arguments = [
            "reviews-small",
            str(file),
            "--out",
            str(out),
            "--topics",
            "drinks, R&D",
            *options,
        ]
        assert suggest.main([*arguments, "--text-column", "Review", "--text-column", IMPROVE]) == 0
        if extension == "json":
            write_json(out, list(map(submitted, json.loads(out.read_text()))))
        return out

    return run


def taught(path):
    """By text and question. An aspect is its term and its distance from the text's end."""

    def opinions(example):
        aspects = [(one.term, len(example.text) - one.end) for one in example.aspects]
        return [
            (example.text[one.start : one.end], aspect, one.polarity, one.request, one.topic)
            for one in example.opinions
            for aspect in [None if one.aspect is None else aspects[one.aspect]]
        ]

    examples = read_examples([path])
    assert all(one.marks_opinions for one in examples)
    return {(one.text.lstrip("'"), one.question): opinions(one) for one in examples}


@pytest.mark.parametrize("extension", ["csv", "xlsx", "parquet", "json", "jsonl"])
def test_opinions_links_topics_requests_and_questions_are_read_back(suggested, extension):
    out = suggested(extension)
    assert taught(out) == {
        ("good wine, bad wine, it broke", ""): [
            ("good", ("wine", 20), "positive", False, "drinks"),
            ("bad", ("wine", 10), "negative", False, "drinks"),
            ("broke", None, "negative", False, None),
        ],
        ("=bad service and pizza", ""): [("bad", ("service", 10), "negative", False, None)],
        ("pizza", IMPROVE): [("pizza", ("pizza", 0), "negative", True, None)],
        ("nothing", IMPROVE): [],
    }
    (unjudged,) = (one for one in read_examples([out]) if "service" in one.text)
    assert [(one.term, one.polarity) for one in unjudged.aspects] == [
        ("service", "negative"),
        ("pizza", "negative"),
    ]


def test_a_given_question_is_read_back(suggested):
    out = suggested("csv", "--question", "Review=+ and - points")
    assert ("=bad service and pizza", "+ and - points") in taught(out)


def edit_sheet(path, changes, added=()):
    """`changes` are by a row's first word and its opinion."""
    rows = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
    rows = [row | changes.get((row["text"].split()[0], row["opinion"]), {}) for row in rows]
    with path.open("w", newline="") as stream:
        writer = csv.DictWriter(stream, list(rows[0]))
        writer.writeheader()
        writer.writerows([*rows, *added])


def test_a_sheets_corrections_are_what_is_taught(suggested):
    out, text = suggested("csv"), "good wine, bad wine, it broke"
    changes = {
        ("good", "good"): {"polarity": "neutral", "topic": "R&D", "request": "yes"},
        ("good", "bad"): {"aspect": ""},  # Its offsets stay.
        ("good", "broke"): {"aspect": "it"},
        ("'=bad", "bad"): {"aspect": "", "polarity": ""},
        ("pizza", "pizza"): {"polarity": ""},
    }
    added = {"question": IMPROVE, "text": "nothing", "opinion": "nothing", "polarity": "positive"}
    edit_sheet(out, changes, [added])
    assert taught(out) == {
        (text, ""): [
            ("good", ("wine", 20), "neutral", True, "R&D"),
            ("bad", None, "negative", False, "drinks"),
            ("broke", ("it", 6), "negative", False, None),
        ],
        ("=bad service and pizza", ""): [],
        ("pizza", IMPROVE): [],
        ("nothing", IMPROVE): [("nothing", None, "positive", None, None)],
    }
    aspects = [(one.term, one.polarity) for row in read_examples([out]) for one in row.aspects]
    assert sorted(aspects) == [("it", "negative"), ("pizza", "negative"), ("wine", "neutral")]


def test_an_added_opinion_still_needs_a_polarity(suggested):
    edit_sheet(out := suggested("csv"), {}, [{"text": "nothing", "opinion": "nothing"}])
    with pytest.raises(InputError, match="the opinion 'nothing' has no polarity"):
        read_examples([out])


def edit_task(path, change):
    """Keep the task with three opinions, with what `change` makes of its results."""
    (task,) = (one for one in json.loads(path.read_text()) if "broke" in one["data"]["text"])
    task["annotations"] = [{"result": change(task["annotations"][0]["result"])}]
    write_json(path, [task])


def relation(source, target):
    return {"type": "relation", "from_id": source, "to_id": target, "direction": "right"}


def test_label_studios_corrections_are_what_is_taught(suggested):
    def change(results):
        good, *_, broke = (one for one in results if one.get("from_name") == "opinion")
        good["value"]["labels"] = ["neutral opinion"]
        choices = [
            broke | {"from_name": name, "value": {"start": 24, "end": 29, "choices": [choice]}}
            for name, choice in (("request", "request"), ("topic", "R&D"))
        ]
        kept = [one for one in results if one.get("from_id") != "opinion1"]
        return [*kept, *choices, relation("aspect1", "opinion2"), relation("opinion0", "aspect1")]

    edit_task(out := suggested("json"), change)
    assert list(*taught(out).values()) == [
        ("good", ("wine", 20), "neutral", False, "drinks"),
        ("good", ("wine", 10), "neutral", False, "drinks"),
        ("bad", None, "negative", False, "drinks"),
        ("broke", ("wine", 10), "negative", True, "R&D"),
    ]
    assert [one.polarity for one in read_examples([out])[0].aspects] == ["neutral", "conflict"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda all: [*all, relation("aspect0", "aspect1")], "must join an opinion and an aspect"),
        (lambda all: [one for one in all if "id" in one], "add one, or link an opinion to it"),
    ],
)
def test_a_wrong_or_missing_link_is_a_problem(suggested, change, message):
    edit_task(out := suggested("json"), change)
    with pytest.raises(InputError, match=message):
        read_examples([out])


def test_an_export_that_loses_the_links_is_refused(tmp_path):
    row = {"text": "good tea", "label": [{"start": 5, "end": 8, "labels": ["aspect"]}]}
    row["opinion"] = [{"start": 0, "end": 4, "labels": ["positive opinion"]}]
    write_json(tmp_path / "min.json", [row])
    with pytest.raises(InputError, match="lose the links; export JSON"):
        read_examples([tmp_path / "min.json"])


def test_the_interface_offers_every_label_and_field_that_the_tasks_use(suggested, tmp_path):
    tasks = json.loads(suggested("json").read_text())
    view = ElementTree.parse(tmp_path / "out.interface.xml").getroot()
    offered = {(tag.get("name"), one.get("value")) for tag in view for one in tag}
    results = [one for task in tasks for one in task["predictions"][0]["result"] if "id" in one]
    used = {(one["from_name"], *one["value"][one["type"]]) for one in results}
    assert offered - used == {("topic", "R&D"), ("label", "positive")} and used < offered
    assert {"$text", "$question"} < {tag.get("value") for tag in view}
    assert all({"text", "question"} < task["data"].keys() for task in tasks)


@pytest.mark.parametrize("extension", ["csv", "json", "jsonl"])
def test_aspects_only_teaches_nothing_of_opinions(suggested, extension):
    examples = read_examples([suggested(extension, "--aspects-only")])
    assert not any(one.marks_opinions or one.opinions for one in examples)
    (wines,) = (one.aspects for one in examples if "wine" in one.text)
    assert [(one.polarity, one.topic) for one in wines] == [("negative", "drinks")] * 2
