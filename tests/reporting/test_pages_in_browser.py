import pytest

from absa_tf.records import AspectPrediction, WordWeight
from absa_tf.reporting import write_evaluation_page

MARKUP = '</template></script>"><img src=x onerror=window.ran=1>'
FIVE = ["very negative", "negative", "neutral", "positive", "very positive"]
OVERFLOWS = "element => element.scrollWidth > element.clientWidth"


@pytest.fixture
def report_page(review, make_report):
    records = [
        *[review("pizza", "positive", "😀😀 ", explain=True, shop="Quay", date="2024-01-05")] * 9,
        *[review("Pizzas", "negative", shop="Hill", date="2024-11-05")] * 2,
        *[review("service", "neutral")] * 6,
        *[review("service", "negative", after=" and on" * 60 + " the end")] * 4,
        *[review(f"dish {number}", "neutral") for number in range(20)],
    ]
    return make_report(records, "--by", "shop")


def test_the_first_screen_answers_the_question(visit, report_page):
    page = visit(report_page)
    lead = page.inner_text(".lead")
    assert "Most praised: pizza." in lead and "Most criticised: service." in lead
    assert page.inner_text("#aspects tbody tr").split() == ["pizza", "11", "82%", "0%", "18%"]
    assert page.locator("#over-time .timeline > span").count() == 11
    quay = page.locator(".breakdown tr", has_text="Quay").inner_text()
    assert quay.split() == ["Quay", "▲", "pizza", "9", "100%", "0%", "0%"]


def test_clicking_an_aspect_shows_its_reviews(visit, report_page):
    page = visit(report_page)
    page.click("#aspects button:text-is('pizza')")
    assert page.locator(".quotes mark:visible").all_inner_texts() == ["pizza"] * 9
    assert page.text_content(".quotes .w3") == "😀😀" and page.is_visible(".shading")
    page.click("dialog nav button:has-text('negative')")
    assert page.locator(".quotes p:visible").all_text_contents() == ["The Pizzas again."] * 2
    page.click("[aria-label=Close]")

    page.click(".ranking:has-text('criticised') .aspect")
    assert "negative" in page.inner_text("[aria-pressed=true]") and page.is_hidden(".shading")
    first = page.locator(".quotes p:visible").first
    assert first.locator("span").is_hidden()
    first.locator(".more").click()
    assert first.inner_text().endswith("the end")


def test_search_sort_and_download(visit, report_page):
    page = visit(report_page)
    names = page.locator("#aspects tbody th:visible")
    assert names.count() == 15
    page.click(".show-all")
    assert names.count() == 22
    page.click("#aspects thead button:has-text('negative')")
    assert names.all_inner_texts()[:2] == ["service", "pizza"]
    page.fill("input", "PIZZAS")
    assert names.all_inner_texts() == ["pizza"]
    with page.expect_download() as download:
        page.click("text=Download CSV")
    assert "1,pizza,11,9,0,2," in download.value.path().read_text()


@pytest.mark.parametrize("labels", [FIVE[1::2], FIVE, ["bug", "wish", "question"]])
def test_a_phone_needs_no_sideways_scrolling_or_colour(visit, review, make_report, labels):
    records = [
        review("w" * 80, label, shop="s" * 80, date=f"202{number}-01-01")
        for number, label in enumerate(labels)
    ]
    page = visit(make_report(records, "--by", "shop"), width=360)
    assert not any(box.evaluate(OVERFLOWS) for box in page.locator("html, .scroll").all())
    patterns = page.eval_on_selector_all(
        ".overall .bar i", "parts => parts.map(part => getComputedStyle(part).backgroundImage)"
    )
    assert len(set(patterns)) == len(labels)
    page.click("#aspects .aspect")
    assert not page.locator("dialog").evaluate(OVERFLOWS)


def test_markup_is_shown_and_never_run(visit, review, make_report):
    record = review(MARKUP, MARKUP, f"{MARKUP} ", f" {MARKUP}", explain=True, **{MARKUP: MARKUP})
    page = visit(make_report([record], "--by", MARKUP, "--title", MARKUP))
    page.click("#aspects .aspect")
    assert page.text_content(".quotes p") == record["text"]
    assert page.title() == page.inner_text("dialog h2") == MARKUP
    assert page.locator("img").count() == 0 and page.evaluate("window.ran") is None


def test_a_report_without_aspects_says_so(visit, make_report):
    page = visit(make_report([{"text": "Hello.", "aspects": [], "error": None}]))
    assert "No aspects were found" in page.inner_text(".lead")


@pytest.mark.parametrize(("epochs", "plots"), [(0, 1), (3, 3)])
def test_the_evaluation_page(visit, tmp_path, epochs, plots):
    scores = {"precision": 0.5, "recall": 0.25, "f1": 0.333}
    metrics = {
        "accuracy": 0.75,
        "macro_f1": 0.43,
        "count": 4,
        "labels": ["negative", "positive"],
        "per_class": {"negative": scores | {"support": 4}, "positive": scores | {"support": 0}},
        "confusion": [[3, 1], [0, 0]],
        "ece": 0.15,
        "reliability": [{"confidence": 0.9, "accuracy": 0.75, "count": 4}],
        "disagreeing": None,
        "extraction": scores,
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
    shown = [page.text_content(f".quotes {part}") for part in ("p", "mark", ".w3")]
    assert shown == [mistakes[0][0], "wine", "Fine"]
    assert not page.locator("html").evaluate(OVERFLOWS)
