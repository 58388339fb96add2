import random
import re

import pytest
from playwright.sync_api import expect

from absa_tf.records import AspectPrediction, WordWeight
from absa_tf.reporting import ReportOptions, write_evaluation_page
from absa_tf.reporting.counting.figures import Figures
from absa_tf.reporting.counting.tallies import tally
from absa_tf.reporting.drawing.report_page import MAX_GROUPS, write_report_page
from absa_tf.reporting.reading.feedback import gather
from absa_tf.reporting.reading.reviews import listed_reviews

MARKUP = '</template></script>"><img src=x onerror=window.ran=1>&side=#%'
FIVE = ["very negative", "negative", "neutral", "positive", "very positive"]
OVERFLOWS = "element => element.scrollWidth > element.clientWidth"
SMALL_TARGETS = """() => [...document.querySelectorAll("a, button, summary, label, [type=search]")]
  .filter(one => one.checkVisibility())
  .map(one => [one, getComputedStyle(one, one.matches(".more") ? "::after" : null)])
  .filter(([, style]) => !(parseFloat(style.height) >= 44 && parseFloat(style.width) >= 44))
  .map(([one]) => one.outerHTML)"""


@pytest.fixture
def report_page(review, make_report):
    quay, hill = {"shop": "Quay", "date": "2024-01-05"}, {"shop": "Hill", "date": "2024-11-05"}
    records = [
        *[review("pizza", "positive", "is hot", before="😀😀 ", explain=True, **quay)] * 12,
        *[review("Pizzas", "negative", "went cold", **hill)] * 2,
        *[review("service", "neutral", **quay)] * 6,
        *[review("service", "negative", "was slow", after=" and on" * 60 + " the end", **hill)] * 9,
        review("service", "negative", "was rude", after=".\nNever again.", **hill),
        *[review(f"dish {number}", "neutral", shop=f"Stall {number}") for number in range(30)],
    ]
    return make_report(records, "--by", "shop", "--keep-duplicates")


def follow(page, selector):
    """Click a link, and wait for the view that it opens."""
    before = page.evaluate_handle("document.querySelector('#explorer')")
    page.locator(selector).first.click()
    page.wait_for_function("old => document.querySelector('#explorer') !== old", arg=before)


def words(page, selector):
    return page.locator(selector).first.inner_text().split()


def test_the_overview_answers_what_why_where_and_when(visit, report_page):
    page = visit(report_page)
    assert page.inner_text(".lead").splitlines() == [
        "Fix first: service and pizza.",
        "Most praised: pizza.",
        "Worse since 2024-11: complaints.",
    ]
    assert words(page, ".ranking tbody tr") == ["service", "10", "17%"]
    assert page.locator(".ranking.bad .bar.few").count() == 1
    assert page.locator(".why .reason a").all_inner_texts()[:2] == ["was slow 9", "was rude 1"]
    assert page.locator(".why .quotes .opinion").all_inner_texts()[:2] == ["was slow", "was rude"]
    hill = " ".join(words(page, ".breakdown tbody tr"))
    assert hill == "Hill service 10 pizza 2 12 100% (12) 0% (0)"
    assert page.locator("#over-time .timeline > div").count() == 11
    assert "rose to 100% (12 of 12 reviews) since 2024-11" in page.inner_text("#over-time .changes")


def test_a_figure_opens_the_reviews_behind_it(visit, report_page):
    page = visit(report_page)
    follow(page, ".ranking.good tbody a")
    tab = " ".join(words(page, "[aria-current=true]"))
    assert tab == "▲ Praise 12 reviews 20% of 60"
    marked = [page.text_content(f"#quotes li {part}") for part in (".w3", "mark", ".opinion")]
    assert marked == ["😀😀", "pizza", "is hot"] and page.is_visible("#quotes .shading")
    assert " ".join(words(page, "[data-field=term] tbody")) == "pizza 0 12 12 Pizzas 2 0 2"
    assert words(page, "[data-field=group1] tbody tr") == ["Quay", "0", "67%", "(12)", "18"]

    follow(page, "#sides a.bad")
    assert page.locator("#quotes li p").all_inner_texts() == ["The Pizzas went cold again."] * 2
    assert page.is_hidden("#quotes .shading")


def test_a_group_opens_its_trend_phrases_and_reviews(visit, report_page):
    page = visit(report_page)
    follow(page, ".breakdown a:has-text('Hill')")
    assert page.locator("#lists .timeline b").all_inner_texts() == ["12"]
    follow(page, "#sides a.bad")
    assert page.locator("#lists .timeline b").all_inner_texts() == ["100"]
    assert page.inner_text("#quoted").startswith("12 of 12 reviews")
    follow(page, "#wordings a:has-text('slow')")
    first = page.locator("#quotes li p").first
    assert page.locator("#quotes li").count() == 9 and "the end" not in first.inner_text()
    first.locator(".more").click()
    assert first.inner_text().endswith("the end")
    follow(page, "#filters a:has-text('slow')")
    follow(page, "#wordings a:has-text('rude')")
    assert page.inner_text("#quotes li p") == "The service was rude.\nNever again."
    assert page.inner_text("#quoted").startswith("1 of 1 review,")


def test_back_forward_and_reload_keep_their_place(visit, report_page):
    page = visit(report_page)
    page.locator(".breakdown a").last.evaluate("link => link.closest('table').scrollIntoView()")
    place = page.evaluate("scrollY")
    follow(page, ".breakdown tbody a")
    follow(page, "#wordings a")
    page.go_back()
    expect(page.locator("#explorer h1")).to_have_text("Hill")
    page.go_back()
    expect(page.locator("#overview")).to_be_visible()
    assert page.is_hidden("#explorer") and page.evaluate("scrollY") == place > 0
    page.go_forward()
    page.reload()
    expect(page.locator("#explorer h1")).to_have_text("Hill")
    page.click("text=← Overview")
    expect(page.locator("#overview")).to_be_visible()


def test_back_returns_to_the_link_and_the_list_as_they_were_left(visit, report_page):
    page = visit(report_page)
    page.focus("#priorities h3 a")
    page.keyboard.press("Enter")
    expect(page.locator("#explorer h1")).to_be_focused()
    page.fill("[data-field=group1] input", "hill")
    follow(page, "[data-field=group1] tbody a")
    page.go_back()
    expect(page.locator("[data-field=group1] tbody a").first).to_be_focused()
    assert page.input_value("[data-field=group1] input") == "hill"
    page.go_back()
    expect(page.locator("#priorities h3 a").first).to_be_focused()
    page.click(".breakdown .unfold")
    expect(page.locator(".breakdown tbody tr").nth(10)).to_be_focused()


def test_every_figure_opens_as_many_reviews_as_it_says(visit, review, make_report):
    def month(number, *answers):
        return [review(*one, date=f"2024-0{number}-01", shop="AB"[number % 2]) for one in answers]

    good, bad = ("wine", "positive", "is fine"), ("wine", "negative", "is off")
    records = [one for number in (1, 2, 4, 5) for one in month(number, *[good] * 20, bad)]
    records += month(3, *[bad] * 20, ("cork", "neutral"), ("cork", "negative", "broke"))
    records += [review("cork", "neutral", "add one", request=True), {"text": "Hm", "aspects": []}]
    page = visit(make_report(records, "--by", "shop", "--compare", "2024-02", "2024-03"))
    assert "A spike on 2024-03-01" in page.inner_text(".lead")
    figures = page.eval_on_selector_all(
        "#overview a[href^='#']",
        """links => links.map(one => [one.hash, one.closest("#requests tr, .ranking tr") ?? one])
          .map(([hash, part]) => [hash, part.textContent])""",
    )
    counts = [(link, re.search(r"(?<![\d.-])\d+(?![\d.%-])", text)) for link, text in figures]
    stated = {(link, count[0]) for link, count in counts if count}
    assert len(stated) > 25
    for link, count in stated:
        before = page.evaluate_handle("document.querySelector('#explorer')")
        page.evaluate("link => (location.hash = link)", link)
        page.wait_for_function("old => document.querySelector('#explorer') !== old", arg=before)
        assert re.match(rf"\d+ of {count} review", page.inner_text("#quoted")), link


def test_search_finds_words_in_any_review(visit, review, make_report):
    texts = ["😀 It keeps CRASHING at the café", "One plate, two batteries", "Came late (again)"]
    page = visit(
        make_report([review("wine", "negative"), *({"text": one, "aspects": []} for one in texts)])
    )
    hits = {"crash cafe": ["CRASHING", "café"], "battery": ["batteries"], "late": ["late"]}
    for query, marked in (hits | {'"late (again"': ["late (again"], "crash wine": []}).items():
        page.fill(".search input:visible", query)
        follow(page, ".search button:visible")
        assert page.locator("#quotes .hit").all_inner_texts() == marked


def test_sorting_reaches_the_rows_that_are_not_shown(visit, review, make_report):
    records = [review(f"dish {n}", "positive", shop=n) for n in range(320) for _ in range(3)]
    records += [review("cork", "negative")]
    records += [review("wine", "neutral", shop=n) for n in range(320)] + [
        review("tea", "positive", shop="last")
    ]
    page = visit(make_report(records, "--by", "shop", "--keep-duplicates"))
    page.click("#aspects thead button:has-text('Complaints')")
    assert words(page, "#aspects tbody tr")[0] == "cork"
    page.click(".breakdown thead button:has-text('Praise')")
    assert words(page, ".card:has-text('by shop') tbody tr")[0] == "last"


def test_an_address_from_another_report_does_no_harm(visit, report_page):
    page = visit(report_page, address="#aspect=gone&side=none&constructor=1")
    assert page.inner_text("#quoted").startswith("0 of 0 reviews")


def test_paper_has_every_group_the_trend_and_reviews_in_light_colours(visit, report_page):
    page = visit(report_page, color_scheme="dark")
    ink = "getComputedStyle(document.body).color"
    shown = (
        "selector => [...document.querySelectorAll(selector)].filter(one => one.checkVisibility())"
    )
    page.evaluate(f"""() => {{
      const count = selector => ({shown})(selector).length;
      matchMedia("print").onchange = ({{ matches }}) => matches && (window.printed =
        [{ink}, ...[".breakdown tbody tr", "#over-time tbody tr", ".quotes li"].map(count)]);
    }}""")
    assert page.evaluate(ink) == "rgb(230, 234, 240)"
    assert page.locator(".breakdown tbody tr:visible").count() == 10
    page.pdf()
    assert page.evaluate("printed") == ["rgb(27, 36, 48)", 32, 2, 4]
    assert page.is_hidden("#over-time table")

    follow(page, ".ranking tbody a")
    page.pdf()
    assert page.evaluate("printed")[1:] == [0, 0, 10]


def test_search_finds_plurals_accents_and_rare_aspects_or_says_so(visit, review, make_report):
    records = [review(f"dish {number}", "positive") for number in range(1100)] * 2
    records += [review(term, "negative") for term in ("battery", "Café", "knives")]
    page = visit(make_report(records))
    names = page.locator("#aspects tbody th:visible")
    for query, name in {"BATTERIES": "battery", "cafe": "Café", "knife": "knives"}.items():
        page.fill("#aspects [type=search]", query)
        assert names.all_inner_texts() == [name]
    follow(page, "#aspects tbody a")
    assert page.inner_text("#quotes li mark") == "knives"
    page.go_back()
    page.fill("#aspects [type=search]", "wine")
    assert (
        page.inner_text("#aspects [role=status]")
        == "No name matches “wine”. Find “wine” in the reviews"
    )


def test_lists_unfold_sort_ungroup_and_download(visit, report_page):
    page = visit(report_page)
    names = page.locator("#aspects tbody th a:visible")
    assert words(page, "#aspects tbody tr") == ["pizza", "with", "Pizzas", "2", "12", "14"]
    assert names.count() == 10
    page.click("#aspects .unfold")
    assert names.count() == 32
    page.click("#aspects thead button:has-text('Complaints')")
    assert names.all_inner_texts()[:2] == ["service", "pizza"]
    page.uncheck("#grouping")
    assert names.all_inner_texts()[:3] == ["pizza", "service", "Pizzas"]
    with page.expect_download() as download:
        page.click("text=Download CSV")
    assert "pizza,14,12,0,2," in download.value.path().read_text()


def test_a_large_report_samples_quotes_but_counts_and_reaches_everything(visit, review, tmp_path):
    luck = random.Random(0)
    records = [
        review("wine", "negative", after=f" {luck.randbytes(300).hex()}", shop=number % 320)
        for number in range(1500)
    ]
    options, path = ReportOptions(by=["shop"]), tmp_path / "page.html"
    reviews = listed_reviews([*records, review("cork", "positive", shop="last")])
    write_report_page(
        path, Figures(tally(gather(reviews), options, {})), options, max_bytes=700_000
    )
    assert 550_000 < path.stat().st_size <= 700_000

    page = visit(path)
    assert page.is_visible("#sampled")
    assert page.locator(".breakdown tbody tr").count() == MAX_GROUPS
    follow(page, "text=search them all")
    assert "20 of 1,500 reviews" in page.inner_text("#quoted")
    assert "holds a random" in page.inner_text("#quoted")
    page.fill("[data-field=group1] input", "last")
    follow(page, "[data-field=group1] tbody td a")
    assert page.inner_text("#quotes li mark") == "cork"


@pytest.mark.parametrize("labels", [FIVE, ["bug", "wish", "question"]])
def test_a_phone_needs_no_sideways_scrolling_and_has_room_to_tap(
    visit, review, make_report, labels
):
    records = [
        review("w" * 80, label, "o" * 80, after=" and on" * 40, shop="s" * 80, date=f"202{n}-01-01")
        for n, label in enumerate(labels)
    ]
    page = visit(make_report(records, "--by", "shop"), width=360)
    for _ in ("the overview", "a subject"):
        for summary in page.locator("summary:visible").all():
            summary.click()
        assert not page.locator("html").evaluate(OVERFLOWS)
        assert page.evaluate(SMALL_TARGETS) == []
        follow(page, ".ranking tbody a:visible, #sides a:not([aria-current=true])")


def test_long_names_stay_apart_and_right_to_left_text_keeps_its_caption(visit, review, make_report):
    long = "Wireless headphones " * 4
    records = [review("wine", "negative", shop=long + colour) for colour in ("black", "white")]
    records += [review("الخدمة", "negative", before="كانت ", shop="دبي", date="2024-01-05")]
    page = visit(make_report(records, "--by", "shop"))
    names = page.locator(".breakdown tbody th > a").all_inner_texts()
    assert sorted(names) == [f"{long}black", f"{long}white", "دبي"]
    follow(page, ".breakdown a:has-text('دبي')")
    assert page.locator("#quotes li p").evaluate("text => text.matches(':dir(rtl)')")
    lefts = [part.bounding_box()["x"] for part in page.locator("#quotes li small bdi").all()]
    assert len(lefts) == 3 and lefts == sorted(lefts)


def test_markup_is_shown_and_never_run(visit, review, make_report):
    around = {"before": f"{MARKUP} ", "after": "", "explain": True, MARKUP: MARKUP}
    record = review(MARKUP, MARKUP, MARKUP, topic=MARKUP, **around)
    failed = {"text": "", "aspects": [], "error": MARKUP}
    page = visit(make_report([record, failed], "--by", MARKUP, "--title", MARKUP))
    assert page.title() == page.inner_text("#errors bdi") == MARKUP
    assert page.text_content(".why .quotes p") == record["text"]
    follow(page, ".ranking tbody a")
    assert page.inner_text("#explorer h1") == MARKUP
    assert page.text_content("#quotes li p") == record["text"]
    assert page.locator("img").count() == 0 and page.evaluate("window.ran") is None


def test_a_report_with_nothing_to_rank_says_why(visit, review, make_report):
    page = visit(make_report([{"text": "Hello.", "aspects": [], "error": None}]))
    assert "No aspects were found" in page.inner_text(".lead")
    assert words(page, ".stat") == ["1", "review"]

    page = visit(make_report([review("wine", "neutral", shop="A")], "--by", "shop"))
    assert "No aspect is clearly" in page.inner_text(".lead")

    failed = [{"text": "", "aspects": [], "error": f"line {n}: no text", "shop": n} for n in (2, 3)]
    page = visit(make_report(failed, "--by", "shop"))
    assert "every row has an error" in page.inner_text(".lead")
    assert " ".join(words(page, "#errors")) == "2 rows with an error no text 2 rows: 1, 2"


@pytest.mark.parametrize(("epochs", "plots"), [(0, 1), (3, 3)])
def test_the_evaluation_page(visit, tmp_path, epochs, plots):
    scores = {"precision": 0.5, "recall": 0.25, "f1": 0.333}
    metrics = {
        "accuracy": 0.75,
        "macro_f1": 0.43,
        "count": 4,
        "labels": ["negative", "positive"],
        "per_class": {"negative": scores | {"support": 4}, "positive": scores | {"support": 0}},
        "confusion": [[3, 1], [2, 0]],
        "ece": 0.15,
        "reliability": [{"confidence": 0.9, "accuracy": 0.75, "count": 4}],
        "disagreeing": None,
        "extraction": scores,
        "robustness": {
            "negation": {"count": 8, "failure_rate": 0.25},
            "added_clause": {"count": 0, "failure_rate": None},
        },
    }
    history = [
        {"epoch": epoch, "loss": 1 / epoch, "dev_accuracy": 0.7, "dev_macro_f1": 0.6}
        for epoch in range(1, epochs + 1)
    ]
    wrong = AspectPrediction("wine", 5, 9, "positive", 0.9, {}, [WordWeight("Fine", 0, 4, 1.0)])
    mistakes = [(f"Fine wine {MARKUP}", "negative", wrong)]
    path = tmp_path / "evaluation.html"
    write_evaluation_page(path, title="Run", metrics=metrics, history=history, mistakes=mistakes)

    page = visit(path, width=360)
    assert page.inner_text(".confusion tbody tr").split() == ["negative", "3", "75%", "1", "25%"]
    drawn = page.eval_on_selector_all("img", "images => images.map(one => one.naturalWidth > 0)")
    assert drawn == [True] * plots
    assert "Finding aspects" in page.inner_text("#scores")
    assert words(page, "#robustness tbody tr")[-2:] == ["8", "25.0%"]
    assert page.inner_text("#mistakes .note").startswith("1 of 3 mistakes")
    shown = [page.text_content(f".quotes {part}") for part in ("p", "mark", ".w3")]
    assert shown == [mistakes[0][0], "wine", "Fine"]
    assert not page.locator("html").evaluate(OVERFLOWS)
