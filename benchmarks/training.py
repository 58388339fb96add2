"""An epoch of the papers' models, beside the machine's matrix-product rate and each other."""

import statistics
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import tensorflow as tf

from absa_tf.config import Config, load_config
from absa_tf.data.corpora.corpus import load_examples
from absa_tf.inference.keras_predictor import KerasPredictor
from absa_tf.tasks.passage import Passage
from absa_tf.training.inputs import TrainingInputs
from absa_tf.training.loop import train_epoch
from absa_tf.training.progress import Progress
from absa_tf.training.stepper import Stepper
from benchmarks.timing import Row, in_turns, rate, ratio

_SIDE, _PRODUCTS = 2_048, 10
_STEP_ASPECTS = 64  # The batch of the IACapsNet paper's Table 4.


def epochs(data: str, vectors: str, rounds: int) -> Iterator[Row]:
    source = {"data.name": data, "data.vectors": vectors}
    configs = {
        "base-asc": load_config("base-asc", source),
        "em": load_config("iacapsnet", source),
        "cosine": load_config("iacapsnet", source | {"model.capsules.routing": "cosine"}),
    }
    inputs = TrainingInputs(load_examples(configs["base-asc"].data))
    steppers = {
        name: Stepper(inputs.models.start(config), config, tf.distribute.get_strategy())
        for name, config in configs.items()
    }
    square = tf.random.normal((_SIDE, _SIDE))
    jobs: dict[str, Callable[[], object]] = {
        name: partial(train_epoch, steppers[name], config, inputs, Progress())
        for name, config in configs.items()
    }
    jobs["products"] = lambda: [square @ square for _ in range(_PRODUCTS)]
    test = [example for example in inputs.corpus.test if example.aspects]
    spans = [[(aspect.start, aspect.end) for aspect in example.aspects] for example in test]
    for name, stepper in steppers.items():
        predictor = KerasPredictor(stepper.model, inputs.models.start(configs[name]).featurizer)
        jobs[f"{name} inference"] = partial(predictor.predict, [one.text for one in test], spans)
    seconds = in_turns(jobs, rounds)
    median = {name: statistics.median(times) for name, times in seconds.items()}

    passages = inputs.passages(configs["base-asc"])
    limit = 2 * _SIDE**3 * _PRODUCTS / 1e9
    dim = steppers["base-asc"].model.encoder.embedding.dim
    for counted, flops in _lstm_flops(configs["base-asc"], dim, passages).items():
        work = flops / 1e9
        yield Row(
            f"base-asc epoch, {counted}",
            f"{median['base-asc']:.1f} s, {rate(work, seconds['base-asc'], 'GFLOP')}",
            "matrix product: " + rate(limit, seconds["products"], "GFLOP"),
            ratio(seconds["products"], seconds["base-asc"], work / limit),
        )
    peer = f"base-asc: {median['base-asc']:.1f} s"
    yield Row(
        "iacapsnet epoch", f"{median['em']:.1f} s", peer, ratio(seconds["em"], seconds["base-asc"])
    )

    train_steps = sum(len(passage.scored) for passage in passages) / _STEP_ASPECTS
    test_steps = sum(map(len, spans)) / _STEP_ASPECTS
    for name, stepper in steppers.items():
        parameters = sum(np.prod(weight.shape) for weight in stepper.model.trainable_weights)
        yield Row(
            f"{name}: {_STEP_ASPECTS} aspects",
            f"{parameters / 1e6:.3f}M parameters, train {median[name] / train_steps:.3f} s, "
            f"infer {median[f'{name} inference'] / test_steps:.3f} s",
        )


def _lstm_flops(config: Config, embedding_dim: int, passages: list[Passage]) -> dict[str, int]:
    """Of real words, in both directions; a backward pass is two products to the forward's one.

    The usual count is a stock LSTM's. Ours projects a sentence's fixed word vectors once for all
    its aspects, and each distance once a batch, which is too little to count.
    """
    lstm = config.model.bilstm
    for_each_input = 2 * 2 * 4 * lstm.units
    words = sum(passage.words for passage in passages)
    steps = sum(passage.words * len(passage.scored) for passage in passages)
    return {
        "usual count": for_each_input
        * 3
        * steps
        * (embedding_dim + lstm.position_dim + lstm.units),
        "products done": for_each_input * (3 * steps * lstm.units + 2 * words * embedding_dim),
    }
