"""Files as shops, surveys and annotation tools export them."""

import json
import logging
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from absa_tf.data import ReadOptions, open_table, read_documents, read_examples
from absa_tf.errors import InputError
from absa_tf.records import Document
from tests.data.damage import assert_read_exactly_or_refused_by_name

INPUTS = Path(__file__).parents[1] / "fixtures/inputs"
BED = "Soft bed, noisy lift."
BED_AND_LIFT = [("bed", 5, 8, "positive"), ("lift", 16, 20, "negative")]
TEA = "The tea was hot but the second tea was cold."
TEAS = [("tea", 4, 7, "positive"), ("tea", 31, 34, "negative")]
LABELLED = {
    "keyed.json": [[("fan", 4, 7, "negative")], [("display", 6, 13, "positive")]],
    "doccano.jsonl": [BED_AND_LIFT, []],
    "doccano-entities.jsonl": [BED_AND_LIFT],
    "prodigy.jsonl": [BED_AND_LIFT],
    "label-studio.json": [BED_AND_LIFT],
    "label-studio.csv": [BED_AND_LIFT],
    "listed-aspects.csv": [BED_AND_LIFT, []],
    "word-tags.txt": [BED_AND_LIFT],
    "setfit.csv": [TEAS],
    "repeated-term.csv": [TEAS],
    "tags.conll": [[("bed", 5, 8, "positive"), ("lift door", 17, 26, "negative")], []],
}
SHOP = ["The speaker sounds wonderful.", "The app keeps crashing.", "Setup was easy."]
STRAY = ['"Deluxe is a joke, the room was tiny.', "Good coffee.", 'The screen is 15"', "Fine."]


def aspects_of(path, **options):
    examples = read_examples(path, ReadOptions(**options))
    return [[(a.term, a.start, a.end, a.polarity) for a in one.aspects] for one in examples]


def texts_of(path, **options):
    with open_table(path, ReadOptions(**options)) as table:
        return [row.problem or row.text for row in table]


@pytest.mark.parametrize("name", LABELLED)
def test_labelled_aspects(name, write):
    assert aspects_of(INPUTS / name) == LABELLED[name]
    from_windows = b"\xef\xbb\xbf" + (INPUTS / name).read_bytes().replace(b"\n", b"\r\n")
    assert aspects_of(write("no-extension", from_windows)) == LABELLED[name]


@pytest.mark.parametrize(
    ("name", "texts"),
    [
        ("shop-export.tsv", SHOP),
        ("stray-quote.tsv", STRAY),
        ("survey-export.csv", ["The queue was endless.", "Lovely staff."]),
        ("array.json", ["The zip broke.", "Warm lining."]),
        ("markup.csv", ["Great kettle.<br /><br />The lid is flimsy &amp; the cord is short."]),
        ("bracketed.txt", ["The bed was soft .", "The lift was noisy ."]),
    ],
)
def test_texts(name, texts):
    assert texts_of(INPUTS / name) == texts


def test_documents(write):
    assert [one.label for one in read_documents(INPUTS / "array.json")] == ["negative", "positive"]
    expected = [Document("A fine stay.", "positive"), Document("Never again.", "negative")]
    assert read_documents(INPUTS / "doccano-classes.jsonl") == expected
    assert read_documents(write("a.csv", "text,label\nA fine stay.,['positive']\n")) == expected[:1]
    assert read_documents(write("b.csv", "text,stars\nA fine stay.,5E+00\n")) == expected[:1]
    with pytest.raises(InputError, match="line 1: .*keep one"):
        read_documents(write("a.jsonl", '{"text": "So so", "label": ["pos", "neg"]}'))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "Soft [B-ASP]bed[E-ASP], noisy [B-ASP]lift[E-ASP]. $LABEL$ Positive, Negative"),
        ("a.conll", "-DOCSTART- O\n\nSoft JJ O\nbed NN S-POS\n,noisy JJ O\nlift NN B-NEG\n"),
        ("a.tsv", "Soft\tO\nbed\tT-POS\nnoisy,\tO\nlift\tT-NEG\n"),
        ("a.json", json.dumps({"a": {"text": BED, "label": [[5, 8, "pos"], [16, 20, "neg"]]}})),
        ("a.json", json.dumps({"text": BED, "label": [[5, 8, "pos"], [16, 20, "neg"]]}, indent=1)),
    ],
)
def test_other_spellings_of_bed_and_lift(write, name, content):
    assert aspects_of(write(name, content)) == [BED_AND_LIFT]


def test_neighbouring_tags_of_two_classes_are_two_aspects(write):
    (found,) = aspects_of(write("a.txt", "a b c####a=T-POS b=T-POS c=T-NEG"))
    assert found == [("a b", 0, 3, "positive"), ("c", 4, 5, "negative")]


def test_label_studio_tasks_without_labels_are_counted_and_a_regions_choice_wins(write, caplog):
    values = [{"labels": ["Aspect"]}, {"choices": ["Positive"]}]
    done = {"result": [{"id": "a", "value": {"start": 5, "end": 8} | one} for one in values]}
    tasks = [[done, done], [done | {"was_cancelled": True}], []]
    content = json.dumps([{"data": {"text": BED}, "annotations": one} for one in tasks])
    with caplog.at_level(logging.INFO, "absa_tf"):
        assert aspects_of(write("a.json", content)) == [BED_AND_LIFT[:1]]
    assert "no annotation, left out: 2" in caplog.text


def test_lists_that_mark_no_aspects_are_only_columns(write):
    row = {"text": BED, "targets": ["teens"], "entities": [{"url": "x"}], "answer": "reject"}
    with open_table(write("a.jsonl", json.dumps(row))) as table:
        assert [(one.values, one.aspects, one.left_out) for one in table] == [(row, (), None)]
    with open_table(INPUTS / "doccano.jsonl", ReadOptions(aspect_column="")) as table:
        assert not any(one.aspects for one in table)


def test_a_damaged_list_of_spans_is_neither_dropped_nor_a_class(write):
    row = {"text": BED, "spans": [{"start": None, "end": 8, "label": "pos"}]}
    with pytest.raises(InputError, match="start offset '' is not a whole number"):
        read_examples(write("a.jsonl", json.dumps(row)))
    with pytest.raises(InputError, match="line 2: the label is a list that cannot be read"):
        read_documents(write("a.tsv", 'text\tlabel\nGood tea\t[{"start": 5, "en'))


def test_a_column_of_flags_is_not_the_text(write):
    path = write("a.csv", "feedback,what they said\nTRUE,Good tea\nFALSE,Bad jam\n")
    assert texts_of(path) == ["Good tea", "Bad jam"]
    with pytest.raises(InputError, match="'feedback' holds.*--text-column 'dish'"):
        texts_of(write("c.csv", "feedback,dish\nTRUE,Green Tea\n"))
    assert texts_of(path, text_column="feedback") == ["TRUE", "FALSE"]
    assert texts_of(write("b.csv", "review,comment\n5,Good tea\n")) == ["Good tea"]


def test_stray_quotes_among_commas_name_the_option_that_settles_them(write):
    path = write("a.csv", 'id,text\n1,"Deluxe room\n2,Only 15"\n')
    assert "--quoting none" in texts_of(path)[0]
    assert texts_of(path, quoting="none") == ['"Deluxe room', 'Only 15"']
    assert texts_of(path, quoting="standard") == ["Deluxe room\n2,Only 15"]
    assert texts_of(write("b.csv", 'id,text\n1,"Good\nbut, dear"\n')) == ["Good\nbut, dear"]


@pytest.mark.parametrize(
    "rows",
    [
        [f"{TEA} Then tea.,tea,pos", f"{TEA} Then tea.,tea,neg"],
        [f"{TEA},tea,pos", "Good jam,jam,pos", f"{TEA},tea,neg"],
    ],
)
def test_a_repeated_term_that_order_does_not_settle_asks_for_offsets(write, rows):
    with pytest.raises(InputError, match="line 2: .*'tea' . times.*give start and end"):
        read_examples(write("a.csv", "\n".join(["text,aspect,polarity", *rows])))


def test_an_ordinal_counts_as_setfit_does(write):
    header = "text,span,label,ordinal\n"
    assert aspects_of(write("a.csv", header + "steak tea tea,tea,pos,1")) == [
        [("tea", 6, 9, "positive")]
    ]
    with pytest.raises(InputError, match="ordinal '2' is none of the 1 matches"):
        read_examples(write("a.csv", header + "Good tea,tea,pos,2"))


@pytest.mark.parametrize("name", LABELLED)
@given(st.integers(0, 400), st.integers(0, 9), st.sampled_from(["", "null", "1", "[", '"', "{}"]))
def test_damage_raises_only_input_errors(tmp_path_factory, name, at, cut, junk):
    content, path = (INPUTS / name).read_text(), tmp_path_factory.getbasetemp() / name
    at %= len(content)
    path.write_text(content[:at] + junk + content[at + cut :])
    assert_read_exactly_or_refused_by_name(path)
