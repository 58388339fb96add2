import numpy as np
import pytest
import tensorflow as tf

from absa_tf.config.schema import PairConfig
from absa_tf.tasks.tagging import decode_phrases

CHANCES = {
    ".": (0.98, 0.01, 0.01),
    "B": (0.1, 0.8, 0.1),
    "I": (0.1, 0.1, 0.8),
    "b": (0.45, 0.45, 0.1),
    "i": (0.55, 0.05, 0.4),
}


@pytest.mark.parametrize(
    ("words", "expected"),
    [("biII.", [(0, 4)]), (".b.BI", [(3, 5)]), ("BIB..", [(0, 2), (2, 3)]), ("bi...", [])],
)
def test_a_phrase_spans_doubtful_words_and_needs_a_sure_one(words, expected):
    logits = tf.constant(np.log([[CHANCES[one] for one in words + "B"]]), tf.float32)
    spans = decode_phrases(logits, tf.constant([len(words)]), PairConfig())
    assert list(zip(spans.first.numpy(), spans.stop.numpy(), strict=True)) == expected
