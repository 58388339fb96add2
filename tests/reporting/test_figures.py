"""What a report counts and ranks, read from its tables."""

import csv
import io
import random
import sys
from datetime import date, timedelta

import openpyxl
import pytest

from absa_tf import report
from absa_tf.errors import InputError
from absa_tf.reporting import ReportOptions, write_report
from absa_tf.reporting.counting.changes import find_changes
from absa_tf.reporting.counting.shares import Share
from absa_tf.reporting.counting.tallies import tally
from absa_tf.reporting.reading.feedback import gather
from absa_tf.reporting.reading.reviews import listed_reviews
from tests.bulk.keyword_model import OpinionModel


def cells(rows, *names, **wanted):
    return [[row[name] for name in names] for row in rows if wanted.items() <= row.items()]


def test_complaints_rank_by_the_reviews_that_complain(review, tables):
    repetitive = review("keyboard", "negative")
    repetitive["aspects"] *= 15
    records = [
        *[repetitive] * 2,
        *[review("service", "negative")] * 22,
        *[review("service", "positive")] * 40,
        *[review("salad", "negative")] * 3,
    ]
    rows = tables("rankings", records)
    assert cells(rows, "rank", "aspect", "reviews", "mentions", "share", side="complaints") == [
        ["1", "service", "22", "22", "0.3284"],
        ["2", "salad", "3", "3", "0.0448"],
        ["3", "keyboard", "2", "30", "0.0299"],
    ]


def test_an_interval_is_wilsons():
    assert Share(81, 263).interval == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert Share(0, 20).interval == pytest.approx((0, 0.1611), abs=1e-4)


def test_opinions_count_on_their_own_side_with_or_without_an_aspect(review, tables):
    mixed = review("pizza", "positive", "tasty", after=" but dear")
    dear = {"text": "dear", "start": 20, "end": 24, "polarity": "negative"}
    mixed["opinions"].append(mixed["opinions"][0] | dear)
    died = [review(None, "negative", words) for words in ("died in a week", "Died in one week")]
    records = [mixed, died[0], *died, review("item", "negative", "junk")]
    assert cells(tables("rankings", records), "side", "rank", "aspect", "reviews", "phrases") == [
        ["complaints", "1", "pizza", "1", "dear (1)"],
        ["complaints", "", "(no aspect named)", "3", "died in a week (2); died in one week (1)"],
        ["complaints", "", "item", "1", "junk (1)"],
        ["praise", "1", "pizza", "1", "tasty (1)"],
    ]


def test_topics_lead_and_other_holds_what_they_missed(review, tables):
    records = [review(term, "negative", topic="power") for term in ("battery", "charger")]
    records += [review("box", "negative", topic=None)] * 3
    assert cells(tables("rankings", records), "rank", "topic", "terms") == [
        ["1", "power", "battery (1); charger (1)"],
        ["", "other", "box (3)"],
    ]


@pytest.mark.parametrize(
    ("options", "ranked"),
    [
        ([], ["sure"]),
        (["--neutral"], ["sure", "plain"]),
        (["--min-confidence", "0"], ["(no aspect named)", "doubted", "sure", "vague"]),
    ],
)
def test_neutral_and_unsure_answers_are_ranked_on_request(review, tables, options, ranked):
    records = [
        review("sure", "negative"),
        review("doubted", "negative", confidence=0.4),
        review("vague", "negative", opinion=None, presence=0.55),
        review("sure", "negative", presence=0.2),
        review("plain", "neutral"),
        review(None, "negative", "of the"),
    ]
    assert {row["aspect"] for row in tables("rankings", records, *options)} == set(ranked)


def test_labels_that_are_no_sentiments_get_a_list_each(review, tables):
    records = [review("login", "bug"), review("export", "wish")]
    rows = tables("rankings", records)
    assert cells(rows, "side", "aspect") == [["“bug”", "login"], ["“wish”", "export"]]


def test_every_group_is_counted_and_the_worst_comes_first(review, tables):
    records = [review("wine", "positive", Shop=n) for n in range(400) for _ in range(2)]
    records += [review("wine", "negative", Shop="bad")] * 2 + [{"text": "Hello.", "aspects": []}]
    records += [{"text": "", "aspects": [], "error": "empty", "Shop": "bad"}]
    rows = tables("groups", records, "--by", "shop", "--keep-duplicates")
    totals = cells(rows, "group", "reviews", "of_reviews", side="complaints", aspect="")
    assert len(totals) == 402 and totals[0] == ["bad", "2", "2"]
    assert ["(blank)", "0", "1"] in totals


def dated(review, rate, seed=0):
    """A year of reviews from five shops, which complain at `rate(shop, month)`."""
    luck = random.Random(seed)
    return [
        review(
            luck.choice(["wine", "pizza"]),
            "negative" if luck.random() < rate(shop, month) else "positive",
            shop=shop,
            date=f"2024-{month:02}-{luck.randint(1, 28):02}",
        )
        for shop in "ABCDE"
        for month in range(1, 13)
        for _ in range(12)
    ]


def test_what_got_worse_is_found_with_its_group_and_its_start(review, tables):
    records = dated(review, lambda shop, month: 0.95 if shop == "C" and month >= 9 else 0.1)
    rows = tables("changes", records, "--by", "shop")
    assert cells(rows, "group", "aspect", "since", "of_reviews")[0] == ["C", "", "2024-09", "48"]
    assert ["C", ""] in cells(rows, "group", "since")
    assert {row["group"] for row in rows} <= {"C", ""}
    trend = cells(tables("trends", records, "--by", "shop"), "share", group="C", side="complaints")
    assert len(trend) == 12 and float(trend[0][0]) < 0.5 < float(trend[-1][0])


def test_a_bad_week_is_named_even_in_a_chart_of_months(review, tables):
    days = [date(2023, 1, 2) + timedelta(day) for day in range(700) for _ in range(2)]
    luck = random.Random(0)

    def is_bad(day):
        return date(2024, 3, 4) <= day <= date(2024, 3, 10) or luck.random() < 0.1

    records = [
        review("app", "negative" if is_bad(day) else "positive", date=str(day)) for day in days
    ]
    rows = tables("changes", records)
    assert cells(rows, "since", "until", "reviews", aspect="app") == [
        ["2024-03-04", "2024-03-04", "14"]
    ]


def test_a_spike_that_passed_is_no_lasting_change(review, tables):
    records = dated(review, lambda shop, month: 0.9 if month == 10 else 0.1)
    assert cells(tables("changes", records), "since", "until", aspect="") == [
        ["2024-10", "2024-10"]
    ]


def test_chance_and_improvement_are_not_called_worse(review):
    def changes(*arguments):
        reviews = listed_reviews(dated(review, *arguments))
        return find_changes(tally(gather(reviews), ReportOptions(by=["shop"]), {}))

    assert sum(bool(changes(lambda shop, month: 0.3, seed)) for seed in range(10)) <= 1
    assert changes(lambda shop, month: 0.9 - 0.07 * month) == []


def test_the_table_of_aspects(review, make_report, tmp_path):
    records = [review("wine", "positive")] * 3 + [review("Wines", "negative")]
    make_report([*records, review("=A1", "negative")], "--csv", tmp_path / "aspects.csv")
    assert list(csv.reader((tmp_path / "aspects.csv").read_text("utf-8-sig").splitlines())) == [
        ["rank", "aspect", "mentions", "positive", "negative", "positive_share", "negative_share"]
        + ["terms", "reviews", "complaints_reviews", "praise_reviews"],
        ["1", "wine", "4", "3", "1", "0.75", "0.25", "wine; Wines", "4", "1", "3"],
        ["2", "'=A1", "1", "0", "1", "0.0", "1.0", "'=A1", "1", "1", "0"],
    ]


def test_a_workbook_has_the_same_tables_and_no_formula(review, make_report, tables, tmp_path):
    records = [review("wine", "negative", "=bad", shop="A", date="2024-01-01")]
    make_report(records, "--by", "shop", "--tables", tmp_path / "all.xlsx")
    book = openpyxl.load_workbook(tmp_path / "all.xlsx")
    assert book.sheetnames == ["rankings", "phrases", "aspects", "groups", "trends", "changes"] + [
        "priorities",
        "reasons",
        "requests",
        "drivers",
        "comparison",
    ]
    assert (book["phrases"]["C2"].value, book["phrases"]["C2"].data_type) == ("=bad", "s")
    header, *rows = book["trends"].values
    same = tables("trends", records, "--by", "shop")
    assert [row[header.index("reviews")] for row in rows] == [int(one["reviews"]) for one in same]


def test_a_table_that_was_sorted_and_edited_still_counts_right(tmp_path):
    (tmp_path / "table.csv").write_text(
        "row,text,aspect,start,end,polarity\n"
        "1,My wine and pizza,pizza,9,14,negative\n"
        "2,Tea,Tea,0,3,neutral\n"
        "1,My wine and pizza,wine,0,4,positive\n"
    )
    write_report(tmp_path / "table.csv", tmp_path / "page.html", tables=tmp_path / "all.csv")
    assert "complaints,1,pizza,1,2," in (tmp_path / "all-rankings.csv").read_text()
    assert "My wine and <mark>pizza</mark>" in (tmp_path / "page.html").read_text()


def test_predictions_can_be_piped(review, predictions, tmp_path, monkeypatch):
    with predictions([review("wine", "positive")]).open("rb") as lines:
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(lines))
        assert report.main(["-", "--out", str(tmp_path / "page.html")]) == 0
    assert "<mark>wine</mark>" in (tmp_path / "page.html").read_text()


def test_python_makes_the_same_page_from_predictions_or_a_frame(tmp_path):
    pandas = pytest.importorskip("pandas")
    model, texts = OpinionModel(has_topics=True), ["bad wine, good pizza", "", "It broke", "Hi"]
    frame = pandas.DataFrame({"Q1": texts, "shop": ["A", None, "B", "B"]}, index=[9, 9, 3, 1])
    listed, framed = tmp_path / "listed.html", tmp_path / "framed.html"
    write_report(model.predict(texts), listed)
    write_report(model.predict_frame(frame, "Q1"), framed, text="Q1")
    assert listed.read_text() == framed.read_text()
    write_report(model.predict_frame(frame, "Q1"), framed, text="Q1", by="shop")
    assert "group1=B" in framed.read_text()
    for unpredicted in (texts, frame.rename(columns={"Q1": "text"})):
        with pytest.raises(InputError, match="predict"):
            write_report(unpredicted, tmp_path / "none.html")


@pytest.mark.parametrize(
    ("record", "options", "cause"),
    [
        ({}, [], "holds no predictions"),
        ({"aspects": ["wine"]}, [], "predictions.jsonl:1"),
        ({"aspects": [], "shop": "a"}, ["--by", "product"], "they have: shop"),
        ({"aspects": [], "day": "01/02/2024"}, ["--date-column", "day"], "--date-format"),
        ({"aspects": []}, ["--min-confidence", "60"], "from 0 to 1"),
        ({"aspects": []}, ["--csv", "a.xlsx", "--tables", "a.xlsx"], "would both write"),
    ],
)
def test_mistakes_are_named_and_write_nothing(make_report, capsys, record, options, cause):
    assert not make_report([{"text": "wine"} | record], *options, code=2).exists()
    assert cause in capsys.readouterr().err


def test_markup_in_the_input_is_escaped_in_the_page(review, make_report):
    markup = "<img src=x>"
    records = [review("soup", "negative", markup, topic=markup, shop=markup)]
    page = make_report(records, "--by", "shop", "--title", markup).read_text(encoding="utf-8")
    assert "&lt;img src=x&gt;" in page and markup not in page
