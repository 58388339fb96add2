import pytest

from absa_tf.data.topics import read_topics, wordings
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
