"""Aspect-level sentiment analysis: `absa_tf.load().predict(["Great pizza."])`."""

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
    run: str | Path = "reviews-small",
    *,
    bfloat16: bool = False,
    topics: TopicSource | None = None,
    int8: bool | None = None,
) -> Predictor:
    """Open a ready-made model by its name, or a run folder written by `train`.

    Only the first use of a ready-made model needs the network, to download its encoder.

    Args:
        run: `reviews-small`, `reviews-fast`, `reviews-base`, `reviews-multilingual` or a folder.
        bfloat16: Run a pretrained encoder's products in that type: faster on a CPU that has it.
        topics: Names to file aspects and opinions under, or a dict of example phrases by name.
        int8: Run a pretrained encoder with int8 weights, as is the default where there is no GPU.
            False gives exact float32.
    """
    from absa_tf.data.topics import read_topics
    from absa_tf.inference.predictor import Predictor

    if bfloat16 and int8:
        raise InputError("choose either bfloat16 or int8")
    checked = None if topics is None else read_topics(topics)
    if bfloat16:
        model = Predictor(run, "bfloat16")
    else:
        model = Predictor(run, "fastest" if int8 is None else "int8" if int8 else "float32")
    return model.with_topics(checked) if checked else model
