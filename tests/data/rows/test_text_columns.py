"""Which columns of an export are read as the reviewers' text, and which rows as reviews."""

import gzip
import json
import logging
import tracemalloc
from pathlib import Path

import pytest

from absa_tf.data import ReadOptions, open_table, read_documents
from absa_tf.data.formats import json_files, lines
from absa_tf.data.rows.building import EMPTY_TEXT
from absa_tf.data.rows.ratings import read_rating
from absa_tf.errors import InputError
from absa_tf.records import Document

INPUTS = Path(__file__).parents[2] / "fixtures/inputs"
LONG = "The talks ran late and the hall was cold"
PROS_AND_CONS = [
    (1, "pros", "Generous salary"),
    (1, "cons", "Chaotic management"),
    (2, "pros", "Friendly colleagues"),
    (2, "cons", "The office is noisy"),
]


def cells_of(path, **options):
    with open_table(path, ReadOptions(**options)) as table:
        return [(row.number, row.columns.text, row.problem or row.text) for row in table]


def texts_of(path, **options):
    return [text for _, _, text in cells_of(path, **options)]


def questions_of(path):
    with open_table(path) as table:
        return table.questions


@pytest.mark.parametrize("named", [None, ["pros", "CONS"]])
def test_each_cell_is_a_text_of_its_review(named):
    assert cells_of(INPUTS / "two-text-columns.csv", text_column=named) == PROS_AND_CONS


def test_a_named_column_is_read_alone_and_a_missing_one_is_refused():
    assert cells_of(INPUTS / "two-text-columns.csv", text_column="cons") == PROS_AND_CONS[1::2]
    with pytest.raises(InputError, match="no 'advice' column"):
        cells_of(INPUTS / "two-text-columns.csv", text_column=["pros", "advice"])


@pytest.mark.parametrize(
    ("content", "read"),
    [
        ("title,text\nToo slow,It hangs\n", ["title", "text"]),
        ("title,review\nThe Great Escape,It drags\n", ["review"]),
        (f"userName,content,replyContent\nAnn lee,It hangs,{LONG}\n", ["content"]),
        (f"text,clean_text,copy\n{LONG},the talks ran late,{LONG}\n", ["text"]),
        (
            f"review,Anything else,room\nGood tea,{LONG},Double with view\n",
            ["review", "Anything else"],
        ),
        (
            "id,Negative_Review,Positive_Review\n1,,Good tea\n",
            ["Negative_Review", "Positive_Review"],
        ),
        ("What is your name?,How likely?,Why?\nAnn lee,Very likely,Good tea\n", ["Why?"]),
        ("How did you come?,Why?\nBy train,Good tea\nBy train,Bad jam\n", ["Why?"]),
        ("question,answer\nWhat to improve?,Lower prices\n", ["answer"]),
        (f"review,manager_response,description\nBad room,{LONG},{LONG} too\n", ["review"]),
        ("id,subject,description\n1,Late again,It came late\n", ["subject", "description"]),
        ("review,days_since_review\nBad room,3 days\n", ["review"]),
        ("Nr;Bewertung\n1;Sehr gutes Essen\n", ["Bewertung"]),
        ("Nr,kind,words\n1,Feedback,Good tea\n2,Other,Bad jam\n", ["words"]),
        ('id,"What went\nwrong?"\n1,Bad jam\n', ["What went\nwrong?"]),
        (f"text,label,explanation\nGood tea,positive,{LONG}\n", ["text"]),
        (f"What did you like?,Why?\nPrice,{LONG}\nStaff,Bad jam\n", ["What did you like?", "Why?"]),
        ("review,Worst part\nGood tea,Noisy room\n", ["review", "Worst part"]),
        ("review,What else?\nGood tea,FIX THE WIFI\n", ["review", "What else?"]),
        ("id,Why?\n" + "1,No idea\n" * 9 + "2,Good tea\n3,Bad jam\n", ["Why?"]),
        ("text,How clean was it?\nGood tea,Dirty floor\n", ["text", "How clean was it?"]),
        ("text,Tell us about the product\nOk,It broke\n", ["text", "Tell us about the product"]),
        ("text,What is hard in your role?\nOk,Long days\n", ["text", "What is hard in your role?"]),
        ("text,What is your email?,Who served you?\nGood tea,a@b.org,Ann Lee\n", ["text"]),
        (f"text,Agent notes,Resolution,Response text\nOk,{LONG},{LONG}!,{LONG}.\n", ["text"]),
    ],
)
def test_the_reviewers_prose_is_found(write, content, read):
    assert list(questions_of(write("a.csv", content))) == read


def test_a_file_without_a_header_does_not_lose_its_first_review(write):
    with pytest.raises(InputError, match="name one in a header row"):
        cells_of(write("a.csv", "1,Good tea\n2,Bad jam\n"))
    assert texts_of(write("b.txt", "Why so slow?\nGood tea\n")) == ["Why so slow?", "Good tea"]


def test_columns_that_are_taken_missing_or_passed_over_are_said(write, caplog):
    path = write("a.csv", f"pros,cons,stars,reply\nGood tea,Bad jam,4,{LONG}\n")
    with caplog.at_level(logging.INFO, "absa_tf"):
        cells_of(path)
    assert [line.removeprefix(f"{path}: ") for line in caplog.messages] == [
        "columns: text = 'pros' and 'cons', rating = 'stars'",
        "no column for: aspect",
        "not read as text: 'reply' (--text-column chooses, and repeats)",
    ]


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("Review title", ["Superb", "Superb", "Poor"]),
        ("How was the food?", ["Cold", "Tasty", "Salty"]),
        ("Extra", ["Cold food", "Noisy room", "Hard bed"]),
        ("Your thoughts on the product", ["It broke", "It works well", "Too small"]),
    ],
)
def test_a_doubtful_column_is_named(write, heading, cells):
    rows = "".join(f"{LONG},{cell},Ann lee,4\n" for cell in cells)
    with open_table(write("a.csv", f"review,{heading},name,How many?\n{rows}")) as table:
        assert (list(table.questions), table.unread) == (["review"], [heading])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "text,more\n" + "Good tea,\n" * 200 + "Good tea,Bad jam\n"),
        ("a.jsonl", '{"text": "Ok"}\n' * 60 + '{"text": "Ok", "more": "Bad jam"}\n'),
    ],
    ids=["csv", "jsonl"],
)
def test_prose_that_starts_far_down_is_counted(write, name, content):
    with open_table(write(name, content)) as table:
        list(table)
    assert +table.notes == {"cells of 'more' not read as text (see --text-column)": 1}


@pytest.mark.parametrize(
    ("heading", "is_rating"),
    [
        ("How likely are you to recommend us to a friend?", True),
        ("How would you rate your overall experience?", True),
        ("How would you rate the food?", False),
    ],
)
def test_a_surveys_overall_question_is_the_rating(write, heading, is_rating):
    path = write("a.csv", f"{heading},Why?\n1 - Poor,Bad jam\n5 - Great,\n")
    assert texts_of(path) == ["Bad jam", "" if is_rating else EMPTY_TEXT]


def test_app_store_connects_reviews_are_under_attributes(write):
    review = {"rating": 2, "title": "Too slow", "body": "It hangs"}
    whole = {"data": [{"type": "customerReviews", "id": "1", "attributes": review}]}
    assert texts_of(write("a.json", json.dumps(whole))) == ["Too slow", "It hangs"]


def test_aspects_cannot_be_shared_by_several_texts(write):
    path = write("a.csv", "pros,cons,aspect\nGood tea,Bad jam,tea\n")
    with pytest.raises(InputError, match="belong to one text"):
        cells_of(path)
    assert texts_of(path, aspect_column="") == ["Good tea", "Bad jam"]


def test_a_rating_labels_a_title_and_its_body_together():
    expected = Document("Too slow\nThe search is slow.", "negative")
    assert read_documents(INPUTS / "rating-only.csv") == [expected]


def test_a_heading_is_the_question_unless_it_is_a_usual_name(write):
    asked = "What should we improve?"
    assert questions_of(INPUTS / "question-column.csv") == {asked: asked}
    assert questions_of(INPUTS / "rating-only.csv") == {"Review Title": None, "Review Text": None}
    qualtrics = f"ResponseId,Day,Q1\nResponse ID,Day,{asked}\nR_1,2024-03-01,Lower prices\n"
    assert questions_of(write("a.csv", qualtrics)) == {"Q1": asked}
    assert questions_of(write("b.csv", qualtrics.replace("Q1", "fix"))) == {"fix": asked}


@pytest.mark.parametrize(
    ("name", "texts"),
    [
        ("second-header-row.csv", ["The talks were excellent.", "The hall was freezing."]),
        ("wrapped-array.json", ["The strap is sturdy.", "The buckle is weak."]),
        ("rating-only.csv", ["", "Too slow", "The search is slow.", ""]),
    ],
)
def test_exports(name, texts):
    assert texts_of(INPUTS / name) == texts


@pytest.mark.parametrize(
    "content",
    [
        "id,rating,text\n,(1-5),\n1,5,Good tea\n",
        "id,rating,text\n1,5,Good tea\nTotal,5,\n",
        "```csv\nid,rating,text\n1,5,Good tea\n```\n",
    ],
)
def test_units_totals_and_fences_are_no_reviews(write, content):
    assert cells_of(write("a.csv", content)) == [(1, "text", "Good tea")]


@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize(
    "wrap",
    [
        lambda rows: {"count": 2, "message": "ok", "reviews": rows},
        lambda rows: {"data": {"items": rows}, "links": [{"url": "x"}]},
    ],
)
def test_rows_inside_an_object(write, wrap, indent):
    whole = wrap([{"text": "Good tea"}, {"text": "Bad jam"}])
    assert texts_of(write("a.json", json.dumps(whole, indent=indent))) == ["Good tea", "Bad jam"]


def test_json_with_a_comment_is_read_and_a_last_comma_is_named(write):
    assert texts_of(write("a.json", '// export\n[\n{"text": "Good tea"}\n]')) == ["Good tea"]
    with pytest.raises(InputError, match="JSON .*comma"):
        texts_of(write("b.json", '[{"text": "Good tea"},]'))


def test_a_review_with_a_list_of_comments_is_one_row(write):
    review = {"text": "Good tea", "comments": [{"text": "Thank you"}]}
    assert texts_of(write("a.json", json.dumps(review))) == ["Good tea"]


def test_two_lists_of_reviews_are_ambiguous(write):
    rows = [{"text": "Good tea"}]
    with pytest.raises(InputError, match="'train' and 'test' could each be the reviews"):
        cells_of(write("a.json", json.dumps({"train": rows, "test": rows})))


def test_ratings_as_they_are_written():
    typed = ["4", "４", "4,0", "4E+00", "4/5", "4.0 out of 5 stars", "★★★★☆", "n/a", "NaN", ""]
    assert list(map(read_rating, typed)) == [4] * 7 + [None] * 3
    named = ["4 - Good", "4 (Very good)", "FOUR", "4 - 5", "4 days"]
    assert list(map(read_rating, named)) == [4] * 3 + [None] * 2


@pytest.mark.parametrize(
    ("name", "start", "line"),
    [
        ("a.txt", "", 1),
        ("a.csv", "id,text\n" + "1,Good tea\n" * 300, 302),
        ("a.json", '[{"text":"', 1),
    ],
)
def test_an_endless_line_is_refused_before_it_is_read_whole(write, monkeypatch, name, start, line):
    for module in (lines, json_files):
        monkeypatch.setattr(module, "MAX_LINE_CHARACTERS", 10_000)
    path = write(f"{name}.gz", gzip.compress(start.encode() + b"a" * 20_000_000, 1))
    tracemalloc.start()
    with pytest.raises(InputError, match=f"line {line} has more than 10,000 characters"):
        cells_of(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2_000_000


def test_a_document_on_one_line_may_pass_the_limit_on_a_line(write, monkeypatch):
    for module in (lines, json_files):
        monkeypatch.setattr(module, "MAX_LINE_CHARACTERS", 100)
    rows = [{"text": "Good tea"}] * 50
    for whole in (rows, {"reviews": rows}):
        assert texts_of(write("a.json", json.dumps(whole))) == ["Good tea"] * 50
