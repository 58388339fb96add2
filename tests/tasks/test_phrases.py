import numpy as np
import pytest
import tensorflow as tf

from absa_tf.config.schema import PairConfig
from absa_tf.tasks.tagging import (
    decode_doubtful,
    decode_phrases,
    decode_tags,
    shares_piece,
    wholeness,
)
from absa_tf.text import Spans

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


def logits_of(words):
    return tf.constant(np.log([[CHANCES[one] for one in words]]), tf.float32)


def test_a_doubtful_span_is_one_that_touches_no_sure_word():
    spans = decode_doubtful(logits_of("ii.Bi.i.i"), tf.constant([8]), 0.3)
    assert list(zip(spans.first.numpy(), spans.stop.numpy(), strict=True)) == [(0, 2), (6, 7)]


def test_a_middle_with_no_start_or_end_is_less_whole_than_a_phrase():
    spans = Spans(*map(tf.constant, ([0, 0], [0, 3], [2, 4])))
    ends = tf.math.log([[[0.9, 0.1], [0.1, 0.9], [0.9, 0.1], [0.9, 0.1]]])
    phrase, scrap = wholeness(spans, logits_of("BI.I"), ends).numpy()
    assert (phrase, scrap) == pytest.approx((0.9 * 0.9**0.5, 0.9 * 0.1), abs=1e-5)


def test_characters_that_share_a_piece_stay_in_one_span():
    pieces = {"first_piece": tf.constant([[1, 1, 2, 2]]), "stop_piece": tf.constant([[2, 2, 3, 3]])}
    spans = decode_tags(logits_of("BBBB"), tf.constant([4]), shares_piece(pieces))
    assert list(zip(spans.first.numpy(), spans.stop.numpy(), strict=True)) == [(0, 2), (2, 4)]
