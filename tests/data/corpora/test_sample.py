"""The bundled sample file, read as plain JSON so that no reader can hide a fault in it."""

import json
import re
from collections import Counter, defaultdict
from importlib.resources import files
from itertools import groupby, pairwise

import pytest

LABELS = {"positive", "neutral", "negative"}


def words(text):
    return tuple(re.findall(r"\w+", text.casefold()))


@pytest.fixture(scope="module")
def rows():
    content = (files("absa_tf") / "data" / "sample.jsonl").read_text(encoding="utf-8")
    return [json.loads(line) for line in content.splitlines()]


@pytest.fixture(scope="module")
def aspects(rows):
    return [row for row in rows if "aspect" in row]


@pytest.fixture(scope="module")
def sentences(rows):
    """Each run of rows that share a text, as the text and its aspects."""
    runs = groupby(rows, key=lambda row: row["text"])
    return [(text, [row for row in run if "aspect" in row]) for text, run in runs]


def test_a_row_is_a_labelled_aspect_or_a_bare_text(rows):
    rows_per_text = Counter(row["text"] for row in rows)
    for row in rows:
        if set(row) == {"text"}:
            assert rows_per_text[row["text"]] == 1, row
        else:
            assert set(row) == {"text", "aspect", "start", "end", "polarity"}, row


def test_offsets_select_the_aspect_as_whole_words(aspects):
    for row in aspects:
        text, start, end = row["text"], row["start"], row["end"]
        assert text[start:end] == row["aspect"], row
        assert start in {word.start() for word in re.finditer(r"\w+", text)}, row
        assert end in {word.end() for word in re.finditer(r"\w+", text)}, row


def test_some_offsets_tell_code_points_from_bytes(aspects):
    assert sum(not row["text"][: row["end"]].isascii() for row in aspects) >= 10


def test_aspects_are_in_order_and_do_not_overlap(sentences):
    for text, marked in sentences:
        assert all(left["end"] <= right["start"] for left, right in pairwise(marked)), text


def test_there_are_enough_sentences_and_none_repeats(sentences):
    counts = Counter(words(text) for text, _ in sentences)
    assert len(counts) >= 600
    assert [sentence for sentence, count in counts.items() if count > 1] == []


def test_the_demo_sentence_stays_unseen(sentences):
    assert words("Great pizza, slow service") not in {words(text) for text, _ in sentences}


def test_each_label_is_well_represented(aspects):
    counts = Counter(row["polarity"] for row in aspects)
    assert set(counts) == LABELS
    assert min(counts.values()) >= 0.15 * len(aspects)


def test_common_aspects_occur_with_every_label(aspects):
    labels = defaultdict(list)
    for row in aspects:
        labels[row["aspect"].casefold()].append(row["polarity"])
    for term in sorted(labels, key=lambda term: len(labels[term]))[-10:]:
        assert set(labels[term]) == LABELS, term


def test_contrasts_come_in_both_orders(sentences):
    neighbours = Counter(
        (left["polarity"], right["polarity"])
        for _, marked in sentences
        for left, right in pairwise(marked)
    )
    assert neighbours["positive", "negative"] >= 75
    assert neighbours["negative", "positive"] >= 75


def test_sentences_have_no_one_or_several_aspects(sentences):
    counts = Counter(min(len(marked), 2) for _, marked in sentences)
    assert counts[0] >= 0.05 * len(sentences)
    assert min(counts[1], counts[2]) >= 0.35 * len(sentences)


def test_wording_and_length_vary(sentences, aspects):
    lengths = [len(text.split()) for text, _ in sentences]
    assert min(lengths) <= 3
    assert max(lengths) >= 25
    assert len({word for text, _ in sentences for word in words(text)}) >= 1500
    assert len({row["aspect"].casefold() for row in aspects}) >= 400
