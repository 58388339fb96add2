import numpy as np
import pytest

from absa_tf.data.topics import read_topics, topic_centres, wordings
from absa_tf.errors import InputError


def test_every_way_to_give_topics(write):
    bare = {"price": [], "no": []}
    assert read_topics(" price, no") == read_topics(["price", "no"]) == bare
    assert read_topics(write("list.yaml", "- price\n- no\n")) == bare
    with_examples = {"price": ["too dear", "5"], "no": [], "size": ["tiny"]}
    path = write("a.yaml", "\ufeffprice: [too dear, 5]\r\nno:\r\nsize: tiny\r\n")
    assert read_topics(str(path)) == read_topics(with_examples | {"no": None}) == with_examples
    assert len(read_topics([f"topic {number}" for number in range(200)])) == 200


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("price,,size", "name is empty"),
        ("price, Price", "'Price' is given twice"),
        ([], "no topics"),
        ([f"topic {number}" for number in range(201)], "more than 200"),
        ([5], "must be text"),
        ({"price": ["dear", " "]}, "example of the topic 'price' is empty"),
        ({"price": ["x" * 301]}, "over 300 characters"),
        ("absent.yaml", "does not exist"),
    ],
)
def test_bad_topics(source, message):
    with pytest.raises(InputError, match=message):
        read_topics(source)


@pytest.mark.parametrize(
    ("content", "message"),
    [("price: []\nprice: [dear]\n", "twice"), ("price", "must map"), ("price: [", "a.yaml")],
)
def test_a_bad_topic_file(write, content, message):
    with pytest.raises(InputError, match=message):
        read_topics(write("a.yaml", content))


def test_a_name_is_read_as_words():
    assert wordings("FOOD#STYLE_OPTIONS | Menu") == ["food style options", "menu"]


def test_a_long_name_is_also_read_a_word_at_a_time_unless_it_is_negated():
    axes = {}

    def embed(texts):
        return np.eye(16)[[axes.setdefault(text, len(axes)) for text in texts]]

    centres = topic_centres({"App and Website": [], "not working": [], "price": ["dear"]}, embed)
    assert centres[0] @ embed(["app and website", "app", "and"]).T == pytest.approx(
        [0.5**0.5, 0.5, 0]
    )
    assert centres[1] @ embed(["not working", "working"]).T == pytest.approx([1, 0])
    assert centres[2] @ embed(["price", "dear"]).T == pytest.approx([0.5**0.5] * 2)
