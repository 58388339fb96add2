"""Finding the aspects, by tagging each word."""

from typing import Any

import numpy as np
import tensorflow as tf

from absa_tf.config import TrainConfig
from absa_tf.scoring import Evaluation
from absa_tf.scoring.metrics import score_sets
from absa_tf.scoring.opinions import score_polar_aspects
from absa_tf.tasks.passage import Batch
from absa_tf.tasks.tagging import (
    OUTSIDE,
    Tag,
    decode_doubtful,
    decode_tags,
    new_tagger,
    shares_piece,
    soft_tags,
    tagging_loss,
    tags_of,
)
from absa_tf.tasks.task import ASPECT, Encoded, SpansByKind, TargetRows, Task, TensorDict

_SOFT_TAGS = "aspect_tags"


class Extraction(Task):
    finds = ASPECT

    def __init__(self, model: Any) -> None:
        super().__init__(model)
        model.tagger = new_tagger(model.encoder.output_dim)

    def targets(self, batch: Batch, generator: np.random.Generator) -> dict[str, TargetRows]:
        rows = []
        for one in batch:
            sought = [mark for mark in one.aspects if mark.is_sought]
            tags = tags_of(sought, one.words, one.soft.get(_SOFT_TAGS))
            rows.append([tag for tag in tags if one.lists_aspects or tag.chances[OUTSIDE] < 0.5])
        return {"tags": TargetRows(rows, Tag())}

    def loss(
        self, encoded: Encoded, targets: dict[str, TensorDict], options: TrainConfig
    ) -> tf.Tensor:
        return options.tag_weight * tagging_loss(self.model.tagger(encoded.words), targets["tags"])

    def decode(self, encoded: Encoded, found: SpansByKind) -> None:
        logits, count = self.model.tagger(encoded.words), encoded.features["word_count"]
        joined = shares_piece(encoded.features)
        spans = decode_tags(logits, count, joined)
        if self.settings.weighs_doubtful_aspects:  # `Opinions` drops those that it has no use for.
            min_chance = self.settings.pairs.min_aspect
            spans = spans.join(decode_doubtful(logits, count, min_chance, joined))
        found[ASPECT] = spans._asdict()
        if self.settings.opinions is True:
            found[ASPECT]["presence"] = 1 - spans.mean(tf.nn.softmax(logits))[:, OUTSIDE]

    def teach(self, encoded: Encoded, found: SpansByKind) -> SpansByKind:
        logits = self.model.tagger(encoded.words)
        return {_SOFT_TAGS: soft_tags(logits, encoded.features["word_count"])}

    def score(self, evaluation: Evaluation) -> dict[str, Any]:
        sides: list[Any] = [evaluation.examples, evaluation.found]
        marked, found = (
            {(row, *_place(one)): one for row, text in enumerate(texts) for one in text.aspects}
            for texts in sides
        )
        true = {(span, one.polarity) for span, one in marked.items() if one.is_scored}
        # A span with no usable polarity, such as a conflict, is neither right nor wrong end to end.
        unscored = {span for span, one in marked.items() if not one.is_scored}
        predicted = {(span, one.polarity) for span, one in found.items() if span not in unscored}
        return {
            "extraction": score_sets(marked.keys(), found.keys()),
            "end_to_end": score_sets(true, predicted),
            "polar_overlap": score_polar_aspects(evaluation.examples, evaluation.found),
        }


def _place(aspect: Any) -> tuple[int, int]:
    return aspect.start, aspect.end
