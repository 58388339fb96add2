import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from absa_tf.check import main as check
from absa_tf.data import read_examples
from absa_tf.errors import InputError
from absa_tf.records import Aspect, Example, Opinion

INPUTS = Path(__file__).parents[2] / "fixtures/inputs"
HEADER = "text,aspect,opinion,polarity,topic\n"
READINGS = {
    "domain-triplets.txt": [
        ("strap", "sturdy", "positive", None),
        (None, "Broke in a week", "negative", None),
    ],
    "quads-by-words.txt": [
        ("soup", "bland", "negative", "food quality"),
        (None, "too much", "negative", "food prices"),
    ],
    "quads-by-index.tsv": [
        ("soup", "bland", "negative", "FOOD#QUALITY"),
        (None, None, "negative", "RESTAURANT#GENERAL"),
    ],
}


def judgements(path):
    return [
        (
            None if one.aspect is None else example.aspects[one.aspect].term,
            None if one.start is None else example.text[one.start : one.end],
            one.polarity,
            one.topic,
        )
        for example in read_examples(path)
        for one in example.opinions
    ]


@pytest.mark.parametrize("name", READINGS)
def test_triplets_and_quads_are_read_and_checks_rows_read_back_the_same(name, write, capsys):
    assert judgements(INPUTS / name) == READINGS[name]
    examples = read_examples(INPUTS / name)
    assert all(one.marks_opinions and not one.marks_unjudged for one in examples)
    assert check([str(INPUTS / name), "--rows"]) == 0
    assert read_examples(write("rows.jsonl", capsys.readouterr().out)) == examples


def test_a_table_links_many_opinions_to_many_aspects(write):
    text = "Tasty but dear soup and tea. Never again"
    rows = ["soup,tasty,pos,food", "soup,dear,neg,price", "tea,dear,neg,", ",never again,neg,"]
    path = write("a.csv", HEADER + "".join(f"{text},{row}\n" for row in rows))
    aspects = (Aspect("soup", 15, 19, "conflict"), Aspect("tea", 24, 27, "negative"))
    opinions = (
        Opinion(0, 5, 0, "positive", "food"),
        Opinion(10, 14, 0, "negative", "price"),
        Opinion(10, 14, 1, "negative"),
        Opinion(29, 40, None, "negative"),
    )
    assert read_examples(path) == [Example(text, aspects, opinions, marks_opinions=True)]


@pytest.mark.parametrize(
    "content",
    [
        HEADER + "{0},tea,cold,neg,\n{0},tea,hot,pos,\n",
        "{0}####[['tea', 'a', 'negative', 'cold'], ['tea', 'a', 'positive', 'hot']]",
    ],
)
def test_a_repeated_term_is_the_one_nearest_its_opinion(write, content):
    (example,) = read_examples(write("a", content.format("The tea was hot but my tea was cold")))
    assert [(one.start, one.polarity) for one in example.aspects] == [
        (4, "positive"),
        (23, "negative"),
    ]


def test_semeval_2016_gives_topics_and_untargeted_opinions_but_no_words(write):
    path = write(
        "a.xml",
        "<Reviews><sentence><text>Good soup, too dear</text>"
        '<Opinion target="soup" category="FOOD#QUALITY" polarity="positive" from="5" to="9"/>'
        '<Opinion target="NULL" category="FOOD#PRICES" polarity="negative" from="0" to="0"/>'
        "</sentence></Reviews>",
    )
    assert set(judgements(path)) == {
        ("soup", None, "positive", "FOOD#QUALITY"),
        (None, None, "negative", "FOOD#PRICES"),
    }
    assert not read_examples(path)[0].marks_opinions


def listed(**opinion):
    return json.dumps({"text": "Good tea", "opinions": [{"polarity": "pos"} | opinion]})


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (listed(start=0, end=9), "opinion offsets 0-9 are no span of a text of 8"),
        (listed(start=-1, end=4), "opinion offsets -1-4 are no span"),
        (listed(start=4, end=4), "are no span"),
        (listed(start=4, end=5), "only blank space"),
        (listed(start="x", end=4), "opinion start offset 'x'.*--opinion-start-column"),
        (listed(text="tea", start=0, end=4), "mark 'Good', not 'tea'.*at 5-8"),
        (listed(text="bad"), "opinion 'bad' is not in the text"),
        (listed(text="good", aspect=0), "no index into the 0 aspects"),
        (listed(text="good", polarity=None), "'good' has no polarity"),
        ('{"text": "Good tea", "opinions": ["good"]}', "an opinion is an object"),
        ("good tea####[([1], [2], 'POS')]", "no token 2"),
        ("good tea####[([1], [], 'POS')]", "expected a sentence"),
        ("good tea####[['jam', 'food', 'positive', 'good']]", "'jam' is not in the text"),
        ("good tea\t1,3 FOOD 2 0,1", "no token 2"),
        ("good tea\t1,1 FOOD 2 0,1", "no span"),
    ],
)
def test_a_bad_opinion_is_named_with_its_line(write, content, message):
    with pytest.raises(InputError, match=f"line 1: .*{message}"):
        read_examples(write("a", content))


@given(st.lists(st.sampled_from(["tea", "é", "😀", "好", "'s", "#"]), min_size=1), st.data())
def test_token_numbers_give_exact_offsets(tmp_path_factory, tokens, data):
    places = st.lists(st.integers(0, len(tokens) - 1), min_size=1, max_size=2).map(sorted)
    aspect, opinion = data.draw(places), data.draw(places)
    path = tmp_path_factory.getbasetemp() / "triplets.txt"
    path.write_text(f"{' '.join(tokens)} .####[({aspect}, {opinion}, 'NEU')]", encoding="utf-8")
    marked = [" ".join(tokens[each[0] : each[-1] + 1]) for each in (aspect, opinion)]
    assert judgements(path) == [(*marked, "neutral", None)]
