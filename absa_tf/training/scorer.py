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
from absa_tf.inference.keras_predictor import KerasPredictor
from absa_tf.models import Teacher
from absa_tf.scoring.calibration import match_temperature
from absa_tf.scoring.metrics import figures
from absa_tf.training.document_model import DocumentModelReader
from absa_tf.training.passages import document_passages
from absa_tf.training.start import Start

logger = logging.getLogger(__name__)
_CALIBRATION_COUNT = 100
_MATCHED_TEXTS = 1000


class Scorer:
    """Its `model` is the one that is saved, so that no training-only state ends up in a run."""

    def __init__(self, start: Start, config: Config) -> None:
        self.model = start.new_model(config)
        self.featurizer, self._frozen = start.featurizer, start.weights
        self._warm_share = config.train.warm_share if start.is_warm else 0.0
        self._inherited = start.temperatures
        self.trained: dict[str, np.ndarray] = {}
        """The weights given to `adopt`, with adapters not yet merged into their kernels."""
        self.is_adapter = bool(
            config.model.adapter_rank and (start.adapter or not config.data.init)
        )
        """Whether `trained` and the pretrained encoder make up the whole model."""
        reader = DocumentModelReader if isinstance(self.model, Teacher) else KerasPredictor
        self._reader: Any = reader(self.model, start.featurizer)

    def adopt(self, weights: Mapping[str, Any]) -> None:
        self.trained |= weights
        assign_weights(self.model, merged(self._frozen, weights) | self._blended(weights))

    def _blended(self, weights: Mapping[str, Any]) -> dict[str, Any]:
        """Moved part of the way back to the warm start (Wortsman et al. 2022)."""
        return {
            path: weight + self._warm_share * (start - weight)
            for path, weight in weights.items()
            if self._warm_share
            if (start := self._frozen.get(path)) is not None and start.shape == np.shape(weight)
        }

    def score(self, items: Sequence[Any]) -> dict[str, Any]:
        if isinstance(self._reader, KerasPredictor):
            return scoring.evaluate(self._reader, items).metrics
        passages = document_passages(items, self.model.labels)
        truth = np.array([passage.aspects[0].label for passage in passages])
        probabilities = softmax(self._reader.logits(passages), axis=1)
        return scoring.score_polarity(self.model.labels, truth, probabilities)

    def calibrate(self, dev: Sequence[Any]) -> dict[str, float]:
        """Fit the tasks' temperatures on `dev`, and return them by attribute name."""
        # Skip rows that a teacher labelled: their labels are its argmax, so a fit to them would be
        # overconfident. If none are left, the student keeps what the soft targets taught it.
        if not (dev := [one for one in dev if not one.soft]):
            return {}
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

    def calibrate_like(
        self, other: "Scorer", temperatures: Mapping[str, float], train: Sequence[Any]
    ) -> dict[str, float]:
        """Calibrate a refitted model, which has trained on dev, to match `other`'s confidence.

        Copying `other`'s `temperatures` is not enough, since logits grow with further training.
        """
        sample = train[:: 1 + len(train) // _MATCHED_TEXTS]
        ours, theirs = (scoring.Evaluation(one._reader, sample) for one in (self, other))
        matched = dict(temperatures)
        if len(ours.truth):
            matched["temperature"] = match_temperature(ours.probabilities, theirs.probabilities)
        self.adopt(matched)
        return matched


def monitored_score(metrics: Mapping[str, Any], monitor: Sequence[str]) -> float:
    known = figures(metrics)
    if not (values := [value for name, value in known.items() if name in monitor]):
        raise InputError(f"train.monitor names no figure of this model; add one of {list(known)}")
    return float(np.mean(values))
