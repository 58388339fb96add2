"""Running ATN's document model, which the settings and stored runs call `teacher`, over texts."""

from collections.abc import Iterator, Sequence

import numpy as np
import tensorflow as tf

from absa_tf.config import DataConfig
from absa_tf.models import Teacher
from absa_tf.runs.saving import load_run
from absa_tf.tasks.passage import Passage
from absa_tf.text import Featurizer

_WORDS_AT_ONCE = 4_096


class DocumentModelReader:
    def __init__(self, model: Teacher, featurizer: Featurizer) -> None:
        self.model, self.featurizer = model, featurizer
        self._read = tf.function(
            lambda texts: model(featurizer.whole_texts(texts), training=False),
            [tf.TensorSpec([None], tf.string)],
            autograph=False,
        )

    def guided(self, passages: Sequence[Passage]) -> list[Passage]:
        """The passages, with the model's attention. It is frozen, so none is read twice."""
        bare = [one for one in passages if not one.guidance]
        rows = {bare[index].text: row for index, row in self._rows(bare, "attention")}
        return [
            one._replace(guidance=one.guidance or tuple(rows[one.text][: one.words].tolist()))
            for one in passages
        ]

    def logits(self, passages: Sequence[Passage]) -> np.ndarray:
        rows = dict(self._rows(passages, "logits"))
        return np.array([rows[index] for index in range(len(passages))])

    def _rows(self, passages: Sequence[Passage], output: str) -> Iterator[tuple[int, np.ndarray]]:
        order = sorted(range(len(passages)), key=lambda index: -passages[index].words)
        at = 0
        while at < len(order):
            batch = order[at : at + max(_WORDS_AT_ONCE // passages[order[at]].words, 1)]
            outputs = self._read([passages[index].text for index in batch])
            yield from zip(batch, outputs[output].numpy(), strict=True)
            at += len(batch)


def load_document_model(data: DataConfig) -> DocumentModelReader:
    """The run that `data.teacher` names, or else the one inside the fused run that is continued."""
    if data.teacher:
        return DocumentModelReader(*load_run(data.teacher, "teacher"))
    model, featurizer = load_run(str(data.init))
    return DocumentModelReader(model.teacher, Featurizer(featurizer.teacher_vocabulary))
