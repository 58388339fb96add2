"""Aspect-level sentiment analysis: `absa_tf.load("runs/demo").predict(["Great pizza."])`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from absa_tf.errors import InputError
from absa_tf.records import AspectPrediction, OpinionPrediction, Prediction, WordWeight

if TYPE_CHECKING:
    from absa_tf.data.topics import TopicSource
    from absa_tf.inference.predictor import Predictor

__all__ = [
    "AspectPrediction",
    "InputError",
    "OpinionPrediction",
    "Prediction",
    "WordWeight",
    "load",
]


def load(
    run: str | Path, *, bfloat16: bool = False, topics: TopicSource | None = None
) -> Predictor:
    """Open a run folder written by `train`. Needs no network.

    `bfloat16` runs a pretrained encoder's products in that type: faster on a CPU that has it.
    """
    from absa_tf.inference.predictor import Predictor  # TensorFlow takes seconds to import.

    return Predictor.load(run, bfloat16=bfloat16, topics=topics)
