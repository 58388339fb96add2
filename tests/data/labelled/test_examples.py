import csv
import gzip
import io
import json
import logging
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from absa_tf.data import ReadOptions, read_examples
from absa_tf.errors import InputError
from absa_tf.records import Aspect, AspectPrediction, Example, Prediction
from tests import tiny
from tests.data.damage import assert_read_exactly_or_refused_by_name

TEXT = "Crème brûlée good , front desk rude ."
DESSERT = Aspect("Crème brûlée", 0, 12, "positive")
DESK = Aspect("front desk", 20, 30, "negative")
EXPECTED = [Example(TEXT, (DESSERT, DESK))]
HEADER = "text,aspect,polarity\n"
CSV = f'{HEADER}"{TEXT}",front desk,negative\n"{TEXT}",crème brûlée,positive\n'
THREE_LINE = (
    "$T$ good , front desk rude .\nCrème brûlée\n1\n\n"
    "Crème brûlée good , $T$ rude .\nfront desk\n-1"
)
ATEPC = (
    "Crème B-ASP {0}\nbrûlée I-ASP {0}\ngood O -100\n, O -100\n"
    "front B-ASP {1}\ndesk I-ASP {1}\nrude O -100\n. O -100\n\n"
)
PREDICTED = [
    AspectPrediction(**vars(aspect), confidence=1, scores={}) for aspect in (DESSERT, DESK)
]
SPELLINGS = {
    "plain.csv": CSV,
    "bom-crlf.csv": "\ufeff" + CSV.replace("\n", "\r\n"),
    "titled.csv": "Reviews\n,,\n" + CSV.replace("negative\n", "negative\n\n,,\n"),
    "joined.csv": CSV.replace("negative\n", "negative\n" + HEADER),
    "padded.csv": CSV.replace(HEADER, "Text, Aspect, Polarity\n").replace('\n"', '\n "'),
    "zipped.csv.gz": gzip.compress(CSV.encode()),
    "no-extension": CSV,
    "semicolons.csv": f"sep=;\nReview;Aspect Term;SENTIMENT\n{TEXT};Crème brûlée; POS\n"
    f"{TEXT};front desk;Neg \n",
    "offsets.tsv": f"sentence\tstart\tend\tlabel\n{TEXT}\t0.0\t1.2E+01\t+1\n{TEXT}\t20\t30\t-1.0\n",
    "start-only.tsv": f"text\ttarget\tfrom\tlabel\n{TEXT}\tCrème brûlée\t0\tpos\n"
    f"{TEXT}\tfront desk\t20\tneg\n",
    "late-keys.jsonl": (json.dumps({"text": TEXT}) + "\n") * 60
    + "".join(json.dumps({"text": TEXT, **vars(aspect)}) + "\n" for aspect in (DESSERT, DESK)),
    "predictions.jsonl": json.dumps(Prediction(TEXT, PREDICTED).to_dict()),
    "three.raw": THREE_LINE,
    "three.xml": THREE_LINE,
    "three.csv": THREE_LINE.replace("\n", "\r\n"),
    "tags.atepc": ATEPC.format("Positive", "-999") + ATEPC.format("-999", "Negative"),
    "tags.txt": ATEPC.format("Positive", "Negative"),
    "triplets.txt": f"{TEXT}####[([4, 5], [6], 'NEG'), ([0, 1], [2], 'POS')]\n",
    "2014.xml": f"<sentences><sentence><text>{TEXT}</text><aspectTerms>"
    '<aspectTerm term="Crème brûlée" polarity="positive" from="0" to="12"/>'
    '<aspectTerm term="front desk" polarity="negative" from="20" to="30"/>'
    '</aspectTerms><aspectCategory category="food" polarity="neutral"/></sentence></sentences>',
    "2016.dat": f"<Reviews><Review><sentence><text>{TEXT}</text><Opinions>"
    '<Opinion target="NULL" polarity="neutral" from="3" to="9"/>'
    '<Opinion target="Crème brûlée" polarity="positive" from="0" to="12"/>'
    '<Opinion target="front desk" polarity="negative" from="20" to="30"/>'
    "</Opinions></sentence></Review></Reviews>",
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_every_spelling_reads_alike(write, name):
    (example,) = read_examples(write(name, SPELLINGS[name]))
    assert (example.text, example.aspects) == (TEXT, (DESSERT, DESK))


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_another_encoding_is_named_and_never_guessed(write, encoding):
    path = write("a.csv", CSV.encode(encoding))
    with pytest.raises(InputError, match="--encoding"):
        read_examples(path)
    assert read_examples(path, ReadOptions(encoding=encoding)) == EXPECTED


def test_conflicts_repeats_and_bare_sentences_are_kept_and_counted(write, caplog):
    first = write("a.csv", HEADER + "Odd tea,tea,Conflict\nWe walked,,\nOdd tea,tea,neutral\n")
    second = write("b.csv", HEADER + "Odd tea,odd,neutral\n")
    with caplog.at_level(logging.INFO, "absa_tf"):
        tea, walk = read_examples([first, second])
    assert [(a.term, a.polarity) for a in tea.aspects] == [
        ("Odd", "neutral"),
        ("tea", "conflict"),
        ("tea", "neutral"),
    ]
    assert walk == Example("We walked")
    assert "left out of polarity training: 1" in caplog.text
    assert "polarities differ: 1" in caplog.text


def test_the_first_of_several_placeholders_is_the_aspect(write):
    path = write("a.raw", "oh $T$ , my $T$\nbike\n0\n")
    assert read_examples(path) == [Example("oh bike , my bike", (Aspect("bike", 3, 7, "neutral"),))]


def test_every_problem_is_listed_with_its_file_and_line(write):
    rows = [
        '"Two\nlines",lines,,,positive',
        "Overpriced,price,,,negative",
        "Good tea,tea,4,7,positive",
        "Good tea,tea,,,postive",
        "Good tea,Good,,,",
        "Good tea,,,,negative",
        ",tea,,,negative",
        "Good, tea,tea,5,8,positive",
        "Good tea,,5,99,positive",
        "Good tea,,x,8,positive",
    ]
    path = write("a.csv", "text,aspect,start,end,polarity\n" + "\n".join(rows))
    with pytest.raises(InputError) as raised:
        read_examples([path, path.with_name("absent.csv")])
    count, *problems, absent = str(raised.value).splitlines()
    causes = ["whole words", "is at 5-8", "'postive'", "no polarity", "no aspect", "text is empty"]
    causes += ["6 cells", "no span", "whole number"]
    assert count.startswith("10 problems")
    for line, (problem, cause) in enumerate(zip(problems, causes, strict=True), 4):
        assert problem.startswith(f"{path}: line {line}: ") and cause in problem
    assert "absent.csv: No such file" in absent


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", "is empty"),
        ("a.csv", HEADER, "no rows"),
        ("a.csv", "id,words\n1,tea\n", "'words'.*--text-column"),
        ("a.csv", "review,sentence,aspect\na,b,a\n", "belong to one text"),
        ("a.csv", "text,aspect,polarity,polarity\ntea,tea,pos,neg\n", "each be the polarity"),
        ("a.csv", "text,label\nGood tea,positive\n", "for pretrain"),
        ("a.csv", HEADER + "tea,tea,0\njam,jam,1\nham,ham,2\n", "ambiguous.*--label-map"),
        ("a.csv.gz", gzip.compress(CSV.encode())[:-9], "not a whole gzip"),
        ("a.xlsx", CSV, "not a readable xlsx"),
        ("a.parquet", CSV, "not a readable Parquet"),
        ("a.xls", CSV, "save the table as"),
        ("a.json", '[\n{"text": "tea"', "line 2: not valid JSON"),
        (
            "a.jsonl",
            SPELLINGS["predictions.jsonl"] + '\n{"text":"x","aspects":[],"error":"e"}',
            "failed",
        ),
        ("a.xml", "<sentences>\n<sentence><text>a & b</text>", "line 2: not well-formed"),
        ("a.xml", "<sentences>\n<sentence>\n", "not well-formed"),
        ("a.xml", '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "entities are refused"),
        ("a.raw", "$T$ ok\n1\n$T$ bad\ntea\n-1\n", r"line 1: expected three lines[^\n]*$"),
        ("a.atepc", "tea B-ASP Positive\nbroken\n", "line 2: expected a token"),
        ("a.txt", "tea ok####[([7], [1], 'POS')]\n", "no token 7"),
        ("a.txt", "tea ok####[([0], [1]\n", "then triplets"),
    ],
    ids=lambda value: "bytes" if isinstance(value, bytes) else None,  # Archives hold the time.
)
def test_a_bad_file_gets_a_message_naming_the_cause(write, name, content, message):
    with pytest.raises(InputError, match=message):
        read_examples(write(name, content))


def test_options_settle_columns_and_labels(write):
    path = write("a.csv", "Wörter~text~Mood\nGood tea~tea~0\n")
    options = ReadOptions(
        delimiter="~",
        text_column="wörter",
        aspect_column="text",
        polarity_column="Mood",
        label_map={"0": "POS"},
    )
    assert read_examples(path, options) == [Example("Good tea", (Aspect("tea", 5, 8, "positive"),))]


_margins = st.text(st.sampled_from(',;\t"\n\r $Té😀') | st.characters(codec="utf-8"), max_size=12)


@given(_margins, _margins, st.sampled_from(",;\t"))
def test_any_text_keeps_its_offsets(tmp_path_factory, before, after, delimiter):
    text, start = f"{before}tea{after}", len(before)
    table = io.StringIO()
    csv.writer(table, delimiter=delimiter).writerows(
        [["text", "start", "end", "polarity"], [text, start, start + 3, "neutral"]]
    )
    path = tmp_path_factory.mktemp("offsets") / "a.csv"
    path.write_bytes(table.getvalue().encode())
    assert read_examples(path) == [Example(text, (Aspect("tea", start, start + 3, "neutral"),))]


@pytest.mark.parametrize("name", ["plain.csv", "predictions.jsonl", "2014.xml", "triplets.txt"])
@given(st.integers(0, 200), st.integers(0, 9), st.binary(max_size=4))
def test_damage_raises_only_input_errors(tmp_path_factory, name, at, cut, junk):
    content = SPELLINGS[name].encode()
    path = tmp_path_factory.mktemp("damage") / name
    path.write_bytes(content[:at] + junk + content[at + cut :])
    assert_read_exactly_or_refused_by_name(path)


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("semeval14/Restaurants_Train_v2.xml", (2164, 633, 805, 91)),
        ("semeval14/Restaurants_Test_Gold.xml", (728, 196, 196, 14)),
        ("semeval14/Laptop_Train_v2.xml", (987, 460, 866, 45)),
        ("semeval14/Laptops_Test_Gold.xml", (341, 169, 128, 16)),
        ("twitter/train.raw", (1561, 3127, 1560, 0)),
        ("twitter/test.raw", (173, 346, 173, 0)),
        ("mams/train.xml", (3380, 5042, 2764, 0)),
        ("mams/val.xml", (403, 604, 325, 0)),
        ("mams/test.xml", (400, 607, 329, 0)),
    ],
)
def test_benchmarks_have_their_published_counts(real_data, name, counts):
    found = Counter(a.polarity for e in read_examples(real_data / name) for a in e.aspects)
    assert tuple(found[p] for p in ("positive", "neutral", "negative", "conflict")) == counts


def test_predictions_for_labelled_reviews_are_training_data(tmp_path):
    found = {"text": TEXT, "aspects": [one.to_dict() for one in PREDICTED]}
    rows = [found | {"label": "positive"}, {"text": "Meh", "label": "negative", "aspects": []}]
    path = tiny.write_rows(tmp_path / "predictions.jsonl", rows)
    assert read_examples(path) == [*EXPECTED, Example("Meh")]
