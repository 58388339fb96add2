import json
import shutil

import pytest

from absa_tf import report


@pytest.fixture
def review():
    """Make a line of `predict`'s output, with every word before the term as evidence if asked."""

    def review(term, polarity, before="The ", after=" again.", explain=False, **columns):
        start = len(before)
        aspect = {"term": term, "start": start, "end": start + len(term), "polarity": polarity}
        aspect |= {"confidence": 0.9, "scores": {polarity: 0.9}}
        if explain:
            aspect["words"] = [{"word": before[:-1], "start": 0, "end": start - 1, "weight": 1.0}]
        return columns | {"text": before + term + after, "aspects": [aspect], "error": None}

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

    def visit(path, width=1100):
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 800})
        own = (path.as_uri(), "data:")
        page.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: faults.append(message.text))
        page.goto(path.as_uri())
        return page

    yield visit
    context.close()
    assert faults == []
