from absa_tf.data import read_examples
from absa_tf.errors import InputError


def assert_read_exactly_or_refused_by_name(path):
    try:
        examples = read_examples(path)
    except InputError as error:
        assert path.name in str(error)
    else:
        assert all(e.text[a.start : a.end] == a.term for e in examples for a in e.aspects)
