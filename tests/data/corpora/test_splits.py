import pytest
from hypothesis import given
from hypothesis import strategies as st

from absa_tf.data import split_dev
from absa_tf.errors import InputError
from absa_tf.records import Aspect, Document, Example


@given(st.integers(0, 999), st.floats(0.01, 0.99))
def test_no_text_leaks_and_no_label_leaves_train(seed, fraction):
    documents = [Document(f"{case} {n}", "common") for n in range(20) for case in ("tea", "TEA ")]
    documents.append(Document("once", "rare"))
    train, dev = split_dev(documents, fraction, seed)
    assert dev and sorted(train + dev, key=documents.index) == documents
    assert not {d.text.split()[-1] for d in train} & {d.text.split()[-1] for d in dev}
    assert {document.label for document in train} == {"common", "rare"}


def test_the_seed_decides():
    documents = [Document(str(n), "a") for n in range(100)]
    first, again, other = (split_dev(documents, 0.2, seed)[1] for seed in (1, 1, 2))
    assert first == again != other
    assert len(first) == 20


def test_dev_has_something_to_score():
    labelled = [Example(text, (Aspect(text, 0, 1, "positive"),)) for text in "ab"]
    bare = [Example(str(n)) for n in range(50)]
    assert split_dev(bare + labelled, 0.01, 0)[1][0].aspects
    with pytest.raises(InputError, match="too little data"):
        split_dev(bare + labelled[:1], 0.2, 0)
