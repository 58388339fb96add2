"""Several files, repeated reviews, reviews with no finding, and a notebook."""

import json

import pytest

from absa_tf import report
from absa_tf.reporting import write_report

LONG = " and I will tell everybody that I know never to go there"


def size(records, tmp_path, **options):
    rankings = write_report(records, tmp_path / "page.html", **options).tables["rankings"]
    return rankings.of_reviews[0]


@pytest.mark.parametrize(
    ("first", "second", "reviews"),
    [
        ({}, {}, 2),
        ({"date": "2024-01-05", "stars": 1}, {"date": "2024-01-05", "stars": 1}, 2),
        ({"Review ID": 7}, {"Review ID": "7"}, 1),
        ({"after": LONG}, {"after": LONG}, 1),
        ({"after": LONG, "shop": "Quay"}, {"after": LONG, "shop": "Hill"}, 2),
    ],
)
def test_a_duplicate_is_the_same_review_not_the_same_words(
    review, tmp_path, first, second, reviews
):
    records = [review("wine", "negative", **one) for one in (first, second)]
    assert size(records, tmp_path) == reviews
    assert ("without 1 duplicate" in (tmp_path / "page.html").read_text()) == (reviews == 1)
    assert size(records, tmp_path, keep_duplicates=True) == 2


def test_files_that_overlap_add_only_their_own_reviews(review, tmp_path, capsys):
    files = [tmp_path / "may.jsonl", tmp_path / "june.jsonl"]
    for file, authors in zip(files, (range(20), range(15, 30)), strict=True):
        records = (review("wine", "negative", author=f"user {one}") for one in authors)
        file.write_text("\n".join(map(json.dumps, records)))
    assert size(files, tmp_path) == size(list(map(str, files)), tmp_path) == 30
    page = (tmp_path / "page.html").read_text()
    assert "without 5 duplicates" in page and "may.jsonl, row 1" in page
    out = ["--out", str(tmp_path / "again.html")]
    assert report.main([*map(str, files), *out]) == 0
    assert (tmp_path / "again.html").read_text() == page
    assert report.main([str(files[0]), str(files[0]), *out]) == 2
    assert "given twice" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("ratings", "low"),
    [([1, 2, 3, 5], "2"), ([0, 4, 5, 10], "4"), ([1, 2, *[4] * 40, 10], "2")],
)
def test_reviews_with_no_finding_can_be_read(visit, review, make_report, ratings, low):
    silent = [{"text": f"Hm {one}", "stars": one, "aspects": []} for one in ratings]
    page = visit(make_report([*silent, review("wine", "negative", stars=1)]))
    said = f"{len(silent)} reviews with no finding, 2 rated {low} or less"
    assert page.inner_text("#silent span") == said
    page.locator("#silent a").last.click()
    page.wait_for_selector("#quotes li")
    assert page.locator("#quotes li p").all_inner_texts() == [f"Hm {one}" for one in ratings[:2]]


@pytest.mark.parametrize("damage", [b"{", b'{"text": "\xff", "aspects": [], "error": null}'])
def test_a_damaged_line_costs_only_itself(review, predictions, tmp_path, damage):
    path = predictions([review("wine", "negative")] * 3)
    path.write_bytes(path.read_bytes() + damage)
    assert size(path, tmp_path) == 3
    assert "1 row with an error" in (tmp_path / "page.html").read_text()


def test_a_report_shows_itself_in_a_notebook_and_its_links_work(visit, review, tmp_path):
    written = write_report([review("wine", "negative", 'is "bad"')], tmp_path / "page.html")
    (tmp_path / "notebook.html").write_text(f"<h1>Notebook</h1>{written._repr_html_()}")
    page = visit(tmp_path / "notebook.html")
    frame = page.frame_locator("iframe")
    frame.locator("#every-aspect a").first.click()
    assert frame.locator("#quotes li p").inner_text() == 'The wine is "bad" again.'
    frame.locator("text=← Overview").click()
    frame.locator("#priorities").wait_for()
