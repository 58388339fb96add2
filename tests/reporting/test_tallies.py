import csv
import io
import re
import sys
from collections import Counter
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from absa_tf import report
from absa_tf.errors import InputError
from absa_tf.records import AspectPrediction, WordWeight
from absa_tf.reporting.excerpts import MARK, excerpt
from absa_tf.reporting.names import aspect_names, read_synonyms
from absa_tf.reporting.periods import parse_day, split_into_periods
from absa_tf.reporting.report_page import write_report_page
from absa_tf.reporting.reviews import read_reviews
from absa_tf.reporting.scale import describe_labels, rankings
from absa_tf.reporting.tallies import MAX_GROUPS, summarise


@pytest.mark.parametrize(
    ("common", "rare"),
    [
        ("battery", "Batteries"),
        ("prices", "PRICE"),
        ("lens", "lenses"),
        ("glass", "glasses"),
        ("cookie", "cookies"),
        ("knife", "knives"),
        ("hard drive", "hard  drives"),
        *(("wine list", f"wine{space}list") for space in ("\xa0", "\u202f", "\ufeff", "&nbsp;")),
        ("wine list", "wine</b> list"),
        ("TV", "TVs"),
        ("mouse", "mice"),
        ("chef's special", "chef\u2019s special"),
    ],
)
def test_case_and_plurals_merge_under_the_commonest_spelling(common, rare):
    assert aspect_names(Counter({rare: 1, common: 2}), {}) == {common: common, rare: common}


def test_other_words_stay_apart():
    terms = ["bass", "bas", "OS", "o", "plates", "plat", "battery", "battery life"]
    assert aspect_names(Counter(terms), {}) == {term: term for term in terms}


def test_synonyms_take_their_plurals_along(tmp_path):
    path = tmp_path / "synonyms.csv"
    path.write_text("\ufeffStaff, waiter, servers,,\n\n")
    names = aspect_names(Counter(["Waiters", "server", "staff", "food"]), read_synonyms(path))
    assert names == {"Waiters": "Staff", "server": "Staff", "staff": "Staff", "food": "food"}


@pytest.mark.parametrize("second_line", ["service, Waiter", "food; meal"])
def test_a_bad_synonym_line_is_named(tmp_path, second_line):
    (tmp_path / "synonyms.csv").write_text(f"staff, waiter\n{second_line}\n")
    with pytest.raises(InputError, match="synonyms.csv:2"):
        read_synonyms(tmp_path / "synonyms.csv")


def test_rankings_need_both_a_margin_and_mentions():
    praised, criticised = rankings(describe_labels(["negative", "positive"]))
    splits = {
        "twice": Counter(positive=2),
        "divisive": Counter(positive=510, negative=490),
        "loved": Counter(positive=80, negative=20),
        "liked": Counter(positive=9, negative=1),
        "hated": Counter(positive=1, negative=9),
    }
    assert praised.top(splits, 9) == ["loved", "liked", "divisive"]
    assert criticised.top(splits, 9) == ["hated"]


def test_five_classes_count_on_their_side():
    names = ["very negative", "negative", "neutral", "positive", "very positive"]
    labels = describe_labels(names)
    assert [label.name for label in labels] == names[::-1]
    assert len({label.style for label in labels}) == len({label.symbol for label in labels}) == 5
    assert rankings(labels)[0].count(Counter(names)) == 2


def test_other_labels_are_not_called_praise():
    lists = rankings(describe_labels(["bug", "wish"]))
    splits = {"login": Counter(bug=9, wish=1), "export": Counter(wish=6)}
    assert [(one.title, one.top(splits, 9)) for one in lists] == [
        ("Most often “bug”", ["login"]),
        ("Most often “wish”", ["export"]),
    ]


@pytest.mark.parametrize(
    "cell", ["2024-03-01", "2024-03-01T10:00:00Z", "2024/03/01", "2024-03", "1709290000"]
)
def test_dates_that_need_no_format(cell):
    assert parse_day(cell) == date(2024, 3, 1)


def test_day_and_month_are_never_guessed():
    assert parse_day("01/03/2024") is None
    assert parse_day("01/03/2024", "%d/%m/%Y") == date(2024, 3, 1)


@pytest.mark.parametrize(
    ("first", "unit", "count"),
    [(date(2024, 12, 22), "day", 10), (date(2024, 1, 5), "month", 12), (date.min, "day", 2)],
)
def test_periods_fit_a_chart_and_keep_every_day(first, unit, count):
    days = [first, date(2024, 12, 31)]
    chosen, periods = split_into_periods(days)
    assert (chosen, len(periods), sum(periods.values(), [])) == (unit, count, days)


@given(st.text("a 😀<", min_size=1, max_size=40), st.integers(1, 80), st.data())
def test_an_excerpt_is_a_piece_of_the_text_with_the_span_marked(part, repeats, data):
    text = part * repeats
    offsets = st.sets(st.integers(0, len(text)), min_size=2, max_size=2).map(sorted)
    start, end = data.draw(offsets)
    words = [WordWeight("", *span, 1.0) for span in data.draw(st.lists(offsets, max_size=3))]
    cut = excerpt(text, AspectPrediction(text[start:end], start, end, "", 1, {}, words))
    shown = cut.lead + "".join(piece for piece, _ in cut.pieces) + cut.tail
    assert [piece for piece, shade in cut.pieces if shade == MARK] == [text[start:end][:700]]
    assert shown in text
    assert (shown == text) != (cut.is_cut_before or cut.is_cut_after)


def test_every_review_is_counted_once_in_each_breakdown(review, predictions):
    records = [review("wine", "positive", Shop=n, date="2024-01-01") for n in range(MAX_GROUPS + 5)]
    records += [{"text": "Hello.", "aspects": []}, {"text": "", "aspects": [], "error": "empty"}]
    summary = summarise(read_reviews(predictions(records)), by=["shop"])
    groups = summary.breakdowns["shop"]
    assert (summary.without_aspects, summary.errors, summary.undated) == (1, 1, 2)
    assert (groups[0].name, groups[-1].name) == ("(blank)", "(6 others)")
    assert sum(group.reviews for group in groups) == summary.whole.reviews == len(records)


def test_a_table_that_was_sorted_and_edited_still_counts_right(tmp_path):
    (tmp_path / "table.csv").write_text(
        "row,text,aspect,start,end,polarity\n"
        "1,My wine and pizza,pizza,9,14,negative\n"
        "2,Tea,Tea,0,3,neutral\n"
        "1,My wine and pizza,wine,0,4,positive\n"
    )
    reviews = list(read_reviews(tmp_path / "table.csv"))
    whole = summarise(reviews).whole
    assert (whole.reviews, whole.split.total(), reviews[0].aspects[0].start) == (2, 3, 12)


def test_a_full_page_samples_reviews_but_not_counts(review, predictions, tmp_path):
    records = [review("wine", "positive", after=f" #{n} {'<é' * 200}") for n in range(1500)]
    reviews = list(read_reviews(predictions([*records, review("cork", "negative")])))
    page = tmp_path / "page.html"
    write_report_page(page, summarise(reviews), reviews, title="", max_bytes=300_000)

    html = page.read_text()
    quoted = [int(number) for number in re.findall(r"</mark> #(\d+)", html)]
    assert 150_000 < page.stat().st_size <= 300_000
    assert f"sample: {len(quoted)} of 1,500" in html and 'id="sampled"' in html
    assert min(quoted) < 200 and max(quoted) > 1300
    assert "<mark>cork</mark>" in html


def test_the_summary_table(review, make_report, tmp_path):
    records = [review("wine", "positive")] * 3 + [review("Wines", "negative")]
    page = make_report([*records, review("=A1", "negative")], "--csv", tmp_path / "aspects.csv")
    assert list(csv.reader((tmp_path / "aspects.csv").read_text("utf-8-sig").splitlines())) == [
        ["rank", "aspect", "mentions", "positive", "negative"]
        + ["positive_share", "negative_share", "terms"],
        ["1", "wine", "4", "3", "1", "0.75", "0.25", "wine; Wines"],
        ["2", "'=A1", "1", "0", "1", "0.0", "1.0", "'=A1"],
    ]
    assert "sample" not in page.read_text()


def test_predictions_can_be_piped(review, predictions, tmp_path, monkeypatch):
    with predictions([review("wine", "positive")]).open("rb") as lines:
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(lines))
        assert report.main(["-", "--out", str(tmp_path / "page.html")]) == 0
    assert "<mark>wine</mark>" in (tmp_path / "page.html").read_text()


@pytest.mark.parametrize(
    ("record", "options", "cause"),
    [
        ({}, [], "holds no predictions"),
        ({"aspects": ["wine"]}, [], "predictions.jsonl:1"),
        ({"aspects": [], "shop": "a"}, ["--by", "product"], "they have: shop"),
        ({"aspects": [], "day": "01/02/2024"}, ["--date-column", "day"], "--date-format"),
    ],
)
def test_mistakes_are_named_and_write_nothing(make_report, capsys, record, options, cause):
    assert not make_report([{"text": "wine"} | record], *options, code=2).exists()
    assert cause in capsys.readouterr().err
