"""Scoring weights during and after training, in a plain float32 copy of the model."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy.special import softmax

from absa_tf import scoring
from absa_tf.config import Config
from absa_tf.encoders.weights import assign_weights
from absa_tf.errors import InputError
from absa_tf.inference.predictor import Predictor
from absa_tf.models import Teacher
from absa_tf.training.materials import Start
from absa_tf.training.passages import document_passages
from absa_tf.training.teaching import TeacherReader


class Judge:
    """Its `model` is the one that is saved: no replica, precision or optimizer leaves a trace."""

    def __init__(self, start: Start, config: Config) -> None:
        self.model = start.new_model(config)
        self.featurizer = start.featurizer
        reader = TeacherReader if isinstance(self.model, Teacher) else Predictor
        self._reader: Any = reader(self.model, start.featurizer)

    def adopt(self, weights: Mapping[str, np.ndarray]) -> None:
        assign_weights(self.model, weights)

    def score(self, items: Sequence[Any]) -> dict[str, Any]:
        if isinstance(self._reader, Predictor):
            return scoring.evaluate(self._reader, items).metrics
        passages = document_passages(items, self.model.labels)
        truth = np.array([passage.targets[0].label for passage in passages])
        probabilities = softmax(self._reader.logits(passages), axis=1)
        return scoring.score_polarity(self.model.labels, truth, probabilities)

    def calibrate(self, dev: Sequence[Any]) -> float:
        """Fit the model's temperature on `dev`."""
        self.model.temperature.assign(1.0)
        plain = scoring.evaluate(self._reader, dev, extraction=False)
        temperature = scoring.fit_temperature(plain.probabilities, plain.truth)
        self.model.temperature.assign(temperature)
        return temperature


def figures(metrics: Mapping[str, Any]) -> dict[str, float]:
    """The figures that `train.monitor` can name."""
    found = {name: metrics[name] for name in ("accuracy", "macro_f1")}
    return found | {
        f"{name}_f1": metrics[name]["f1"]
        for name in ("extraction", "end_to_end")
        if name in metrics
    }


def monitored_score(metrics: Mapping[str, Any], monitor: Sequence[str]) -> float:
    values = [value for name, value in figures(metrics).items() if name in monitor]
    if not values:
        raise InputError("train.monitor names only extraction figures; add accuracy or macro_f1")
    return float(np.mean(values))
