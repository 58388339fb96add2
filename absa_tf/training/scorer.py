"""Scoring weights during and after training, in a plain float32 copy of the model."""

import logging
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy.special import softmax

from absa_tf import scoring
from absa_tf.config import Config
from absa_tf.encoders.adapters import merged
from absa_tf.encoders.weights import assign_weights, named_weights
from absa_tf.errors import InputError
from absa_tf.inference.predictor import Predictor
from absa_tf.models import Teacher
from absa_tf.scoring.metrics import figures
from absa_tf.training.inputs import Start
from absa_tf.training.passages import document_passages
from absa_tf.training.teaching import TeacherReader

logger = logging.getLogger(__name__)
_CALIBRATION_COUNT = 100


class Scorer:
    """Its `model` is the one that is saved: no replica, precision or optimizer leaves a trace."""

    def __init__(self, start: Start, config: Config) -> None:
        self.model = start.new_model(config)
        self.featurizer, self._frozen = start.featurizer, start.weights
        self._inherited = start.temperatures
        self.trained: dict[str, np.ndarray] = {}
        """What it has adopted, with adapters as they were trained."""
        self.is_adapter = bool(
            config.model.adapter_rank and (start.adapter or not config.data.init)
        )
        """Whether `trained` and the pretrained encoder make up the whole model."""
        reader = TeacherReader if isinstance(self.model, Teacher) else Predictor
        self._reader: Any = reader(self.model, start.featurizer)

    def adopt(self, weights: Mapping[str, Any]) -> None:
        self.trained |= weights
        assign_weights(self.model, merged(self._frozen, weights))

    def score(self, items: Sequence[Any]) -> dict[str, Any]:
        if isinstance(self._reader, Predictor):
            return scoring.evaluate(self._reader, items).metrics
        passages = document_passages(items, self.model.labels)
        truth = np.array([passage.aspects[0].label for passage in passages])
        probabilities = softmax(self._reader.logits(passages), axis=1)
        return scoring.score_polarity(self.model.labels, truth, probabilities)

    def calibrate(self, dev: Sequence[Any]) -> dict[str, float]:
        """Fit the tasks' temperatures on `dev`, and return them by attribute name."""
        plain = scoring.Evaluation(self._reader, dev)
        own = named_weights(self.model)
        fitted = {name: one for name, one in self._inherited.items() if name in own}
        if (count := len(plain.truth)) < _CALIBRATION_COUNT:
            kept = "keeps that of the run it continues" if fitted else "may mislead"
            logger.warning("Only %d dev aspects: the confidence's temperature %s.", count, kept)
        if count >= _CALIBRATION_COUNT or not fitted:
            for task in self.model.tasks:
                fitted |= task.calibrate(plain)
        self.adopt(fitted)
        return fitted


def monitored_score(metrics: Mapping[str, Any], monitor: Sequence[str]) -> float:
    known = figures(metrics)
    if not (values := [value for name, value in known.items() if name in monitor]):
        raise InputError(f"train.monitor names no figure of this model; add one of {list(known)}")
    return float(np.mean(values))
