"""Finding the words that pass judgement, what each is about, and its polarity."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import keras
import numpy as np
import tensorflow as tf

from absa_tf.config import TrainConfig
from absa_tf.encoders.words import built
from absa_tf.scoring import Evaluation, fit_temperature
from absa_tf.scoring.opinions import judged_opinions, score_confidence, score_opinions
from absa_tf.tasks.pairs import PairHead, Pairs
from absa_tf.tasks.passage import UNSCORED, Batch, Passage
from absa_tf.tasks.tagging import (
    INSIDE,
    Tag,
    decode_phrases,
    decode_tags,
    new_tagger,
    shares_piece,
    soft_tags,
    tag_ids,
    tagging_loss,
    tags_of,
    wholeness,
)
from absa_tf.tasks.task import (
    ASPECT,
    Encoded,
    SpansByKind,
    TargetRows,
    Task,
    TensorDict,
    cross_entropy,
    one_hot,
)
from absa_tf.text import Spans, flat

OPINION = "opinion"
# The pair loss is summed over a passage, which has two or three links, so it is scaled down.
_PAIR_WEIGHT = 0.4
_SOFT_TAGS, _SOFT_PAIRS = "opinion_tags", "pairs"
_MIN_TAUGHT_LINK = 0.02  # Most pairs are far less likely, and are taught as no link.
_SURE = 0.5  # An aspect that is likelier is listed even if no opinion is about it.
_UNKNOWN = -1.0  # The `request` target when nothing says whether it is one; it adds no loss.


class _Span(NamedTuple):
    first: int = 0
    stop: int = 1


class _End(NamedTuple):
    word: int = 0
    chances: tuple[float, float] = (1.0, 0.0)
    """The probabilities that the word is not, and that it is, the last of an opinion."""


class _Link(NamedTuple):
    """A target pair. `chance` is 1 for a marked link, or else the teacher's probability."""

    polarity: Sequence[float]
    first: int = 0
    stop: int = 0
    aspect_first: int = 0
    aspect_stop: int = 0
    chance: float = 0.0
    request: float = _UNKNOWN


class Opinions(Task):
    finds = OPINION

    def __init__(self, model: Any) -> None:
        super().__init__(model)
        dim, options = model.encoder.output_dim, self.settings.pairs
        model.opinion_tagger = new_tagger(dim)
        model.opinion_head = PairHead(
            options, dim, len(model.labels), self.settings.requests is True
        )
        if options.boundary:
            model.opinion_ends = built(keras.layers.Dense(2, dtype="float32"), (None, None, dim))
        model.opinion_temperature = model.add_weight(
            (), "ones", trainable=False, autocast=False, name="opinion_temperature"
        )

    def targets(self, batch: Batch, generator: np.random.Generator) -> dict[str, TargetRows]:
        classes = len(self.model.labels)
        blanks = {"tags": Tag(), "ends": _End(), "links": _Link(one_hot(UNSCORED, classes))}
        blanks |= dict.fromkeys(["passages", "aspects", "opinions"], _Span())
        rows: dict[str, list] = {name: [] for name in blanks}
        for one in batch:
            is_marked, opinions = one.opinions is not None, one.opinions or ()
            soft = one.soft.get(_SOFT_TAGS)
            rows["tags"].append(tags_of(opinions, one.words, soft) if is_marked else [])
            rows["ends"].append(_ends(tag_ids(opinions, one.words)) if is_marked else [])
            # This dummy row gives the passage a weight, so only marked ones get a pair loss.
            rows["passages"].append([_Span()] * is_marked)
            rows["aspects"].append([_Span(*mark[:2]) for mark in one.aspects if is_marked])
            rows["opinions"].append(sorted({_Span(*link[:2]) for link in opinions}))
            rows["links"].append(_links(one, classes) if is_marked else [])
        return {name: TargetRows(rows[name], blank) for name, blank in blanks.items()}

    def loss(
        self, encoded: Encoded, targets: dict[str, TensorDict], options: TrainConfig
    ) -> tf.Tensor:
        model, words, links = self.model, encoded.words, targets["links"]
        logits = model.opinion_tagger(words)
        tagging = tagging_loss(logits, targets["tags"])
        if self.settings.pairs.boundary:
            tagging += 0.5 * tagging_loss(model.opinion_ends(words), targets["ends"])

        marked = targets["passages"]
        weight = tf.math.unsorted_segment_sum(
            marked["weight"], marked["passage"], tf.shape(words)[0]
        )

        def candidates(true: TensorDict, logits: tf.Tensor) -> Spans:
            """The marked spans plus the tagger's wrong ones, which the pair head must reject."""
            spans = Spans.of(true).take(flat.where(true["weight"] > 0))
            count = tf.where(weight > 0, encoded.features["word_count"], 0)
            found = decode_tags(tf.stop_gradient(logits), count)
            return spans.join(found.take(flat.where(~tf.reduce_any(found.equals(spans), 1))))

        aspects = candidates(targets["aspects"], model.tagger(words))
        pairs = model.opinion_head(words, aspects, candidates(targets["opinions"], logits))
        about = Spans(links["passage"], links["aspect_first"], links["aspect_stop"])
        matches = pairs.opinion.overlaps(Spans.of(links))
        matches &= pairs.aspect.overlaps(about) | pairs.aspect.equals(about)
        # Each pair learns from the likeliest link that it matches.
        chances = tf.where(matches, links["chance"], 0.0)
        chance, best = tf.reduce_max(chances, 1), tf.argmax(chances, 1)
        losses = tf.nn.sigmoid_cross_entropy_with_logits(chance, pairs.link)
        losses += chance * cross_entropy(flat.take(links["polarity"], best), pairs.polarity)
        if self.settings.requests is True:
            request = flat.take(links["request"], best)
            missed = tf.nn.sigmoid_cross_entropy_with_logits(request, pairs.request)
            losses += tf.where(request > _UNKNOWN, chance * missed, 0.0)
        pairing = tf.reduce_sum(losses * flat.take(weight, pairs.opinion.passage))
        return options.tag_weight * tagging + _PAIR_WEIGHT * pairing

    def decode(self, encoded: Encoded, found: SpansByKind) -> None:
        model = self.model
        pairs, opinions = self._all_pairs(encoded, found)
        pairs = _taken(pairs, self._is_kept(pairs, opinions, encoded.words, found[ASPECT]))
        if self.settings.weighs_doubtful_aspects:
            found[ASPECT] = _sure_or_linked(found[ASPECT], pairs.aspect)
        scores = tf.nn.softmax(pairs.polarity / model.opinion_temperature)
        is_request = pairs.request > 0
        if self.settings.requests is True and "negative" in model.labels:
            # A request says that something is lacking, so its chance counts towards a complaint.
            share = tf.where(is_request, tf.sigmoid(pairs.request), 0.0)[:, None]
            complaint = one_hot(model.labels.index("negative"), len(model.labels))
            scores = share * complaint + (1 - share) * scores
        found[OPINION] = pairs.opinion._asdict() | {
            ASPECT: tf.where(pairs.aspect.stop > 0, pairs.aspect.first, -1),
            "polarity": flat.take(tf.constant(model.labels), tf.argmax(scores, -1)),
            "confidence": tf.reduce_max(scores, -1),
            "scores": tf.ensure_shape(scores, [None, len(model.labels)]),
        }
        if self.settings.requests is True:
            found[OPINION]["request"] = is_request

    def teach(self, encoded: Encoded, found: SpansByKind) -> SpansByKind:
        pairs, _ = self._all_pairs(encoded, found)
        pairs = _taken(pairs, tf.sigmoid(pairs.link) > _MIN_TAUGHT_LINK)
        request = tf.where(self.settings.requests is True, tf.sigmoid(pairs.request), _UNKNOWN)
        polarity = tf.nn.softmax(pairs.polarity / self.model.opinion_temperature)
        scores = tf.concat([tf.stack([tf.sigmoid(pairs.link), request], 1), polarity], 1)
        aspects = {"other_first": pairs.aspect.first, "other_stop": pairs.aspect.stop}
        logits = self.model.opinion_tagger(encoded.words)
        return {
            _SOFT_TAGS: soft_tags(logits, encoded.features["word_count"]),
            _SOFT_PAIRS: pairs.opinion._asdict() | aspects | {"scores": scores},
        }

    def _all_pairs(self, encoded: Encoded, found: SpansByKind) -> tuple[Pairs, Spans]:
        """The logits of each opinion with each aspect and with none, and the opinions."""
        model, words = self.model, encoded.words
        logits = model.opinion_tagger(words)
        count, joined = encoded.features["word_count"], shares_piece(encoded.features)
        opinions = decode_phrases(logits, count, self.settings.pairs, joined)
        return model.opinion_head(words, Spans.of(found[ASPECT]), opinions), opinions

    def _is_kept(
        self, pairs: Pairs, opinions: Spans, words: tf.Tensor, aspects: TensorDict
    ) -> tf.Tensor:
        """Keep each opinion's best link. If that is to an aspect, keep other likely aspects too."""

        def best(values: tf.Tensor) -> tf.Tensor:
            most = tf.math.unsorted_segment_max(
                values, pairs.opinion_index, tf.size(opinions.first)
            )
            return flat.take(most, pairs.opinion_index)

        model, options = self.model, self.settings.pairs
        chance, is_named = tf.sigmoid(pairs.link), pairs.aspect.stop > 0
        if self.settings.weighs_doubtful_aspects:
            # The pair head learned from likely aspects only, so it overrates a doubtful one.
            doubt = tf.nn.relu(1 - aspects["presence"] / _SURE)
            is_own = pairs.aspect.equals(Spans.of(aspects))
            chance *= 1 - tf.reduce_sum(tf.where(is_own, doubt, 0), 1)
        is_whole = True
        if options.min_score:
            ends = model.opinion_ends(words) if options.boundary else None
            whole = wholeness(opinions, model.opinion_tagger(words), ends)
            is_whole = best(chance) * flat.take(whole, pairs.opinion_index) >= options.min_score
        unnamed = best(tf.where(is_named, 0.0, chance))
        is_about_aspects = best(chance) > unnamed
        is_best = (chance >= best(chance)) & (chance >= options.min_link)
        is_likely = is_best | (chance > max(options.min_link, options.min_extra_link))
        return is_likely & tf.equal(is_named, is_about_aspects) & is_whole

    def score(self, evaluation: Evaluation) -> dict[str, Any]:
        if not any(example.marks_opinions for example in evaluation.examples):
            return {}
        sides = evaluation.examples, evaluation.found
        return score_opinions(*sides) | score_confidence(*sides)

    def label_axes(self) -> dict[str, int]:
        return {"opinion_head.polarity.kernel": 1, "opinion_head.polarity.bias": 0}

    def calibrate(self, dev: Evaluation) -> dict[str, float]:
        judged = judged_opinions(dev.examples, dev.found)
        if not judged:
            return {}
        scores = np.array([list(found.scores.values()) for found, _ in judged])
        truth = np.array([self.model.labels.index(polarity) for _, polarity in judged])
        return {"opinion_temperature": fit_temperature(scores, truth)}


def _taken(pairs: Pairs, is_kept: tf.Tensor) -> Pairs:
    kept = flat.where(is_kept)
    return tf.nest.map_structure(lambda column: flat.take(column, kept), pairs)


def _sure_or_linked(aspects: TensorDict, linked: Spans) -> TensorDict:
    is_linked = tf.reduce_any(Spans.of(aspects).equals(linked), 1)
    kept = flat.where((aspects["presence"] > _SURE) | is_linked)
    return {name: flat.take(column, kept) for name, column in aspects.items()}


def _ends(tags: list[int]) -> list[_End]:
    following = [*tags[1:], None]
    return [
        _End(word, (0.0, 1.0)) if tag and following[word] != INSIDE else _End(word)
        for word, tag in enumerate(tags)
    ]


def _links(passage: Passage, classes: int) -> list[_Link]:
    marked = passage.opinions or ()
    if (soft := passage.soft.get(_SOFT_PAIRS)) is None:
        return [
            _Link(one_hot(link.label, classes), *link[:2], *link.aspect, 1.0, request)
            for link in marked
            for request in [_UNKNOWN if link.request is None else float(link.request)]
        ]
    # Where the teacher was unsure of the polarity, the link is taught without one.
    unscored = {link[:2] for link in marked if link.label == UNSCORED}
    links = []
    for spans, scores in zip(soft.spans.tolist(), soft.scores.tolist(), strict=True):
        (first, stop, aspect_first, aspect_stop), (chance, request, *polarity) = spans, scores
        polarity = [0.0] * classes if (first, stop) in unscored else polarity
        links.append(_Link(polarity, first, stop, aspect_first, aspect_stop, chance, request))
    return links
