import csv
import json
import shutil

import pytest

from absa_tf import report


@pytest.fixture
def review():
    """Make a line of `predict`'s output: `before`, the term, any opinion, and `after`.

    The term may be None. With `explain`, the words before it are its evidence.
    """

    def review(
        term, polarity, opinion=None, *, before="The ", after=" again.", explain=False, **columns
    ):
        verdict = {"polarity": polarity, "confidence": columns.pop("confidence", 0.9)}
        verdict |= {
            one: columns.pop(one) for one in ("topic", "request", "reason") if one in columns
        }
        text, answers = before, {"aspects": []}
        if term:
            aspect = {"term": term, "start": len(text), "end": len(text + term)} | verdict
            aspect |= {"scores": {polarity: 0.9}, "presence": columns.pop("presence", 0.95)}
            if explain:
                aspect["words"] = [{"word": text, "start": 0, "end": len(text) - 1, "weight": 1.0}]
            text, answers = text + term, {"aspects": [aspect]}
        if opinion:
            span = {"text": opinion, "start": len(text) + 1, "end": len(text + opinion) + 1}
            answers["opinions"] = [span | {"aspect": 0 if term else None} | verdict]
            text += f" {opinion}"
        return columns | {"text": text + after} | answers | {"error": None}

    return review


@pytest.fixture
def predictions(tmp_path):
    def write(records):
        path = tmp_path / "predictions.jsonl"
        path.write_text("".join(f"{json.dumps(record)}\n" for record in records))
        return path

    return write


@pytest.fixture
def make_report(predictions, tmp_path):
    def make(records, *options, code=0):
        out = tmp_path / "report.html"
        words = [predictions(records), "--out", out, *options]
        assert report.main(list(map(str, words))) == code
        return out

    return make


@pytest.fixture
def tables(make_report, tmp_path):
    """Make a report, and return one of its tables as a list of dicts."""

    def table(name, records, *options):
        make_report(records, "--tables", tmp_path / "all.csv", *options)
        with (tmp_path / f"all-{name}.csv").open(encoding="utf-8-sig", newline="") as lines:
            return list(csv.DictReader(lines))

    return table


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("no chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser):
    """Open a page offline. Any request, script error or blocked resource fails the test."""
    context = browser.new_context(offline=True)
    faults = []

    def visit(path, width=1100, address="", **media):
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 800})
        page.emulate_media(**media)
        own = (path.as_uri(), "data:")
        page.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: faults.append(message.text))
        page.goto(path.as_uri() + address)
        if page.locator("#every-aspect").count():
            page.wait_for_selector("#every-aspect .list", state="attached")
        return page

    yield visit
    context.close()
    assert faults == []
