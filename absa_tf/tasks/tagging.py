"""Spans as B/I/O tags, for the tasks that find them."""

from collections.abc import Iterable
from typing import Any, NamedTuple, TypeAlias

import keras
import tensorflow as tf

from absa_tf.config.schema import PairConfig
from absa_tf.encoders.words import built
from absa_tf.records import SoftTargets
from absa_tf.tasks.task import TensorDict, cross_entropy, one_hot
from absa_tf.text import Features, Spans, flat

OUTSIDE, BEGIN, INSIDE = TAGS = range(3)
_CERTAIN = [one_hot(tag, len(TAGS)) for tag in TAGS]
Joined: TypeAlias = tf.Tensor | bool
"""`(passages, words)`: the words that continue the span before them, whatever their tag."""


class Tag(NamedTuple):
    word: int = 0
    chances: tuple[float, ...] = _CERTAIN[OUTSIDE]


def new_tagger(dim: int) -> keras.layers.Layer:
    return built(keras.layers.Dense(len(TAGS), dtype="float32"), (None, None, dim))


def tags_of(spans: Iterable[Any], words: int, soft: SoftTargets | None = None) -> list[Tag]:
    """A tag for each word: certain ones from `spans`, or a teacher's chances if there are any."""
    if soft is None:
        return [Tag(word, _CERTAIN[tag]) for word, tag in enumerate(tag_ids(spans, words))]
    chances = [_CERTAIN[OUTSIDE]] * words  # A word that noise added is outside every span.
    for (first, stop, _, _), scores in zip(soft.spans.tolist(), soft.scores.tolist(), strict=True):
        chances[first] = scores
        if stop > first + 1:  # The teacher's word is several of the student's.
            rest = (scores[OUTSIDE], 0.0, 1 - scores[OUTSIDE])
            chances[first + 1 : stop] = [rest] * (stop - first - 1)
    return [Tag(*each) for each in enumerate(chances)]


def soft_tags(logits: tf.Tensor, word_count: tf.Tensor) -> TensorDict:
    """Each word's chances of each tag, for a student."""
    words = tf.cast(tf.where(tf.sequence_mask(word_count, tf.shape(logits)[1])), tf.int32)
    spans = Spans(words[:, 0], words[:, 1], words[:, 1] + 1)
    return spans._asdict() | {"scores": tf.nn.softmax(tf.gather_nd(logits, words))}


def tag_ids(spans: Iterable[Any], words: int) -> list[int]:
    """Tags cannot nest, so of overlapping spans the longest is kept."""
    tags = [OUTSIDE] * words
    for first, stop, *_ in sorted(spans, key=lambda span: span.first - span.stop):
        if not any(tags[first:stop]):
            tags[first:stop] = [BEGIN] + [INSIDE] * (stop - first - 1)
    return tags


def tagging_loss(logits: tf.Tensor, tags: TensorDict) -> tf.Tensor:
    logits = tf.gather_nd(logits, tf.stack([tags["passage"], tags["word"]], 1))
    return tf.reduce_sum(cross_entropy(tags["chances"], logits) * tags["weight"])


def shares_piece(features: Features) -> tf.Tensor:
    """Whether each word starts inside the sub-word piece of the word before.

    The characters of a Chinese word do. They get the same tag, which would start two spans.
    """
    return features["first_piece"] < tf.pad(features["stop_piece"][:, :-1], [[0, 0], [1, 0]])


def decode_tags(logits: tf.Tensor, word_count: tf.Tensor, joined: Joined = False) -> Spans:
    """The spans that `(passages, words, tags)` logits describe; any logits give valid spans."""
    outside, begin, inside = tf.unstack(tf.cast(logits, tf.float32), len(TAGS), axis=-1)
    # Compare P(B) + P(I) with P(O): an argmax would miss a word that is split between B and I.
    is_span = tf.exp(begin - outside) + tf.exp(inside - outside) > 1.0
    return _runs(is_span, (inside >= begin) | joined, word_count)


def decode_doubtful(
    logits: tf.Tensor, word_count: tf.Tensor, min_chance: float, joined: Joined = False
) -> Spans:
    """The spans that `decode_tags` leaves out, but whose every word has `min_chance`."""
    outside, begin, inside = tf.unstack(tf.nn.softmax(logits), len(TAGS), axis=-1)
    spans = _runs(1 - outside > min_chance, (inside >= begin) | joined, word_count)
    is_known = tf.reduce_any(spans.overlaps(decode_tags(logits, word_count)), 1)
    return spans.take(flat.where(~is_known))


def decode_phrases(
    logits: tf.Tensor, word_count: tf.Tensor, options: PairConfig, joined: Joined = False
) -> Spans:
    """For spans with vague ends: a phrase needs one sure word, and takes in doubtful neighbours.

    Deciding each word alone would break "the very best one" into "the" and "best one".
    """
    outside, begin, _ = tf.unstack(tf.nn.softmax(tf.cast(logits, tf.float32)), len(TAGS), axis=-1)
    spans = _runs(1 - outside > options.min_word, (begin < 0.5) | joined, word_count)
    return spans.take(flat.where(_peaks(1 - outside, spans) > options.min_peak))


def wholeness(spans: Spans, logits: tf.Tensor, end_logits: tf.Tensor | None) -> tf.Tensor:
    """From 0 to 1, how much each span looks like a whole phrase: a sure word, a start and an end.

    A scrap such as "can" is tagged as the middle of a phrase that has neither.
    """
    outside, begin, _ = tf.unstack(tf.nn.softmax(logits), len(TAGS), axis=-1)
    # A model that did not learn where phrases end is judged by their starts alone.
    end = begin if end_logits is None else tf.nn.softmax(end_logits)[..., 1]
    length = tf.cast(spans.stop - spans.first, tf.float32)[:, None]
    ends = tf.minimum(spans.mean(tf.stack([begin, end], -1)) * length, 1)
    return _peaks(1 - outside, spans) * tf.sqrt(tf.reduce_prod(ends, 1))


def _peaks(chances: tf.Tensor, spans: Spans) -> tf.Tensor:
    own = tf.gather(chances, spans.passage)
    return tf.reduce_max(tf.where(spans.mask(tf.shape(chances)[1]), own, 0.0), 1)


def _runs(is_span: tf.Tensor, may_continue: tf.Tensor, word_count: tf.Tensor) -> Spans:
    is_span &= tf.range(tf.shape(is_span)[1]) < word_count[:, None]
    continues = is_span & tf.pad(is_span[:, :-1], [[0, 0], [1, 0]]) & may_continue
    firsts = tf.cast(tf.where(is_span & ~continues), tf.int32)
    lasts = tf.cast(tf.where(is_span & ~tf.pad(continues[:, 1:], [[0, 0], [0, 1]])), tf.int32)
    return Spans(firsts[:, 0], firsts[:, 1], lasts[:, 1] + 1)
