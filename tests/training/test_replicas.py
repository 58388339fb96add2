"""Two replicas must make one replica's update.

Logical devices need a fresh process, so this file runs itself once and the tests read its findings.
"""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from absa_tf.config import Config, override

NO_NOISE = {
    "model.dropout": 0,
    "model.bilstm.dropout": 0,
    "model.bilstm.word_dropout": 0,
    "model.transformer.dropout": 0,
}
# Adam divides by the gradient's size, which would hide a wrong scale and magnify rounding.
SGD = {"train.optimizer": "sgd", "train.learning_rate": 1, "train.encoder_learning_rate": 1}
CLIP_NORM = 0.02
CLIPPED = SGD | {"train.clip_norm": CLIP_NORM, "train.l2": 0, "train.layer_decay": 1}
CASES = {
    "spread, clipped": ("iacapsnet", CLIPPED),
    "guidance": ("atn-ag", SGD | {"train.clip_norm": None, "train.l2": 0.01}),
    "tagging": ("encoder-bert", SGD | {"train.clip_norm": None}),
}


@pytest.fixture(scope="module")
def findings(tiny_config):
    configs = {case: tiny_config(name, NO_NOISE | more) for case, (name, more) in CASES.items()}
    noisy = {"model.bilstm.dropout": 0.5, "train.precision": "mixed_bfloat16"}
    configs["dropout"] = tiny_config("teacher", noisy)
    done = subprocess.run(
        [sys.executable, __file__],
        input=json.dumps({case: one.model_dump(mode="json") for case, one in configs.items()}),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_two_replicas_make_the_update_of_one(findings):
    for case in CASES:
        assert len(findings[case]) == 3
        for step in findings[case]:
            assert step["size"] > 1e-3, case
            assert step["error"] < 1e-5, case
            assert step["losses"][1] == pytest.approx(step["losses"][0], rel=1e-5), case
            assert step["copies_agree"], case
    assert findings["spread, clipped"][0]["size"] == pytest.approx(CLIP_NORM, rel=1e-3)


def test_each_replica_drops_its_own_units_in_mixed_precision(findings):
    # One text twice, once on each replica: equal noise would give the loss of one copy alone.
    noise = findings["dropout"]
    assert noise["twice"] != pytest.approx(noise["once"], rel=1e-6)
    assert noise["copies_agree"]


def awkward_batches(passages):
    """Unequal aspect counts, a replica with no aspect where there is such a text, and one text."""
    few, *_, many = sorted(passages, key=lambda passage: len(passage.scored))
    others = [one for one in passages if len(one.scored) == 1]
    assert len(many.scored) > 1
    return [[many, *others[:4]], [many, few], [others[4]]]


def compare(config, inputs, strategies):
    from absa_tf.training.stepper import Stepper

    passages = inputs.passages(config)
    batches = awkward_batches(passages)
    steppers = [Stepper(inputs.models.start(config), config, one) for one in strategies]
    runs = [one.run(batches, np.random.default_rng(0), 1, [1.0] * len(batches)) for one in steppers]
    for _ in batches:
        losses = [next(run) for run in runs]
        # The momentum is the update itself, without the rounding of adding it to a weight.
        one, two = (flat(stepper, "momentum/") for stepper in steppers)
        states = [flat(stepper) for stepper in steppers]
        errors = (relative_error(one, two), relative_error(*states))
        yield {
            "size": float(np.linalg.norm(one)),
            "error": max(errors),
            "losses": losses,
            "copies_agree": copies_agree(steppers[1]),
        }


def flat(stepper, prefix=""):
    state = stepper.optimizer.weights | stepper.optimizer.slots
    return np.concatenate(
        [state[name].numpy().ravel() for name in state if name.startswith(prefix)]
    )


def relative_error(expected, found):
    return float(np.linalg.norm(found - expected) / np.linalg.norm(expected))


def copies_agree(stepper):
    return all(np.array_equal(*variable.values) for variable in stepper.state().values())


def compare_noise(config, inputs, strategy):
    from absa_tf.training.stepper import Stepper

    passage = inputs.passages(config)[0]
    stepper = Stepper(inputs.models.start(config), config, strategy)
    start = {name: variable.numpy() for name, variable in stepper.state().items()}
    losses = {}
    for name, batch in (("once", [passage]), ("twice", [passage, passage])):
        for path, variable in stepper.state().items():
            variable.assign(start[path])
        [losses[name]] = stepper.run([batch], np.random.default_rng(0), 1, [1.0])
    return losses | {"copies_agree": copies_agree(stepper)}


def main():
    from absa_tf.cli import start_tensorflow

    start_tensorflow()
    import tensorflow as tf

    from absa_tf.data.corpora.corpus import load_documents, load_examples
    from absa_tf.training.devices import default_strategy
    from absa_tf.training.inputs import TrainingInputs

    two = default_strategy(cpu_replicas=2)
    assert two.num_replicas_in_sync == 2
    found = {}
    for case, settings in json.load(sys.stdin).items():
        config = override(Config(), settings)
        load = load_documents if Path(config.data.train[0]).stem == "documents" else load_examples
        inputs = TrainingInputs(load(config.data))
        if case == "dropout":
            found[case] = compare_noise(config, inputs, two)
        else:
            found[case] = list(compare(config, inputs, [tf.distribute.get_strategy(), two]))
    json.dump(found, sys.stdout)


if __name__ == "__main__":
    main()
