"""Every layer in its main settings, and padded batches to call it on."""

from collections.abc import Callable
from dataclasses import dataclass

import keras
import numpy as np

from absa_tf import layers
from tests.layers import reference

# The batch's entries that have a word axis, and the mask that belongs to each.
MASK_OF = {"aspect": "aspect_words"} | dict.fromkeys(
    ["words", "aspect_mask", "bias", "poses", "activations", "attention", "teacher"], "mask"
)


def make_batch(lengths=(7, 4, 1), aspect_lengths=(2, 3, 1), seed=0):
    """Random inputs for all layers; the padding is as random as the words."""
    rng = np.random.default_rng(seed)
    rows, width, aspect_width = len(lengths), max(lengths), max(aspect_lengths)
    position = np.arange(width)
    mask = position < np.array(lengths)[:, None]
    start = rng.integers(np.maximum(lengths, 1))[:, None]
    floats = {
        "words": rng.normal(size=(rows, width, 6)),
        "aspect": rng.normal(size=(rows, aspect_width, 5)),
        "query": rng.normal(size=(rows, 5)),
        "bias": rng.normal(size=(rows, width)),
        "poses": rng.normal(size=(rows, width, 2, 4), scale=0.7),
        "activations": rng.uniform(0.1, 1, (rows, width, 2)),
        "attention": rng.uniform(0.05, 1, (rows, width)),
        "teacher": rng.uniform(0.05, 1, (rows, width)),
    }
    return {name: values.astype("float32") for name, values in floats.items()} | {
        "mask": mask,
        "aspect_words": np.arange(aspect_width) < np.array(aspect_lengths)[:, None],
        "aspect_mask": (position >= start) & (position < start + np.array(aspect_lengths)[:, None]),
    }


def unpadded_row(batch, row):
    return {
        name: values[row][batch[MASK_OF[name]][row]] if name in MASK_OF else values[row]
        for name, values in batch.items()
        if name not in MASK_OF.values()
    }


def with_garbage(batch, garbage, before=0, after=0):
    """The same sentences with more padding, and `garbage` in all of it."""

    def widen(values):
        return np.pad(values, [(0, 0), (before, after)] + [(0, 0)] * (values.ndim - 2))

    padded = batch | {name: widen(batch[name]) for name in {*MASK_OF, *MASK_OF.values()}}
    for name, mask in MASK_OF.items():
        padded[name][~padded[mask]] = garbage
    return padded


def symbolic_inputs():
    """Inputs like a batch's, with no fixed length."""
    return {
        name: keras.Input(
            values.shape[1:] if name == "query" else (None, *values.shape[2:]),
            dtype=values.dtype.name,
            name=name,
        )
        for name, values in make_batch().items()
    }


def to_numpy(outputs):
    flat = keras.tree.flatten(outputs)
    return [keras.ops.convert_to_numpy(keras.ops.cast(output, "float32")) for output in flat]


def assert_close(got, expected, tolerance=2e-4):
    for left, right in zip(got, expected, strict=True):
        assert left.shape == right.shape
        np.testing.assert_allclose(left, right, tolerance, tolerance, equal_nan=False)


def assert_row(outputs, row, expected):
    """The row starts with `expected`, and is zero in the padding after it."""
    for output, wanted in zip(outputs, expected, strict=True):
        got = output[row]
        if got.ndim:
            assert not got[len(wanted) :].any()
            got = got[: len(wanted)]
        assert_close([got], [wanted])


def randomize(layer):
    """No weight stays at zero, so that a forgotten bias shows."""
    rng = np.random.default_rng(1)
    for weight in layer.weights:
        weight.assign(rng.normal(size=weight.shape, scale=0.5))
    return layer


@dataclass(frozen=True)
class Case:
    kind: type
    equations: Callable
    arguments: dict  # The layer's call arguments, and the batch's entry for each.
    options: dict

    def __str__(self):
        return "-".join([self.kind.__name__, *map(str, self.options.values())])

    def call(self, layer, batch):
        return layer(**{name: batch[key] for name, key in self.arguments.items() if key in batch})

    def run(self, layer, batch):
        return to_numpy(self.call(layer, batch))

    def build(self, **options):
        layer = self.kind(**self.options | options)
        self.call(layer, make_batch())
        return randomize(layer)

    def expected(self, layer, batch, row):
        weights = {weight.name: weight.numpy().astype("float64") for weight in layer.weights}
        sentence = unpadded_row(batch, row)
        inputs = {
            name: sentence[key].astype("float64")
            for name, key in self.arguments.items()
            if key in sentence
        }
        return self.equations(weights, **inputs, **self.options)


def cases(kind, equations, arguments, *settings):
    return [Case(kind, equations, arguments, options) for options in settings]


def same(*names):
    return {name: name for name in names}


ROUTING = same("poses", "activations", "mask", "attention")
TRANSFER = same("attention", "mask") | {"teacher_attention": "teacher"}
INTERACTIVE = {
    "context": "words",
    "aspect": "aspect",
    "context_mask": "mask",
    "aspect_mask": "aspect_words",
    "context_bias": "bias",
}
CASES = [
    *cases(
        layers.AspectPositionEmbedding,
        reference.position_embedding,
        same("aspect_mask", "mask"),
        {"output_dim": 3, "max_distance": 2},
    ),
    *cases(
        layers.BilinearAttention,
        reference.bilinear_attention,
        same("words", "query", "mask", "bias"),
        {},
    ),
    *cases(
        layers.InteractiveAttention, reference.interactive_attention, INTERACTIVE, {"key_dim": 7}
    ),
    *cases(
        layers.PrimaryCapsules,
        reference.primary_capsules,
        same("words", "mask"),
        *({"num_types": 3, "pose_dim": 4, "kernel_size": size} for size in (1, 2, 3)),
    ),
    *cases(
        layers.EMRouting,
        reference.em_routing,
        ROUTING,
        {"num_capsules": 2, "iterations": 1},
        {
            "num_capsules": 3,
            "iterations": 3,
            "inverse_temperature": 0.5,
            "learn_temperature": True,
            "variance_floor": 0.2,
        },
    ),
    *cases(
        layers.CosineRouting,
        reference.cosine_routing,
        ROUTING,
        {"num_capsules": 3, "iterations": 4},
    ),
    *cases(
        layers.AttentionGuidance,
        reference.guidance,
        TRANSFER | same("aspect_mask"),
        {"normalization": "sum", "decay": "linear"},
        {"normalization": "softmax", "decay": "exponential"},
    ),
    *cases(
        layers.AttentionFusion,
        reference.fusion,
        TRANSFER,
        {"normalization": "sum"},
        {"normalization": "softmax"},
    ),
]


@keras.saving.register_keras_serializable(package="tests")
class AllLayers(keras.Model):
    """A subclassed model that calls every case side by side."""

    def __init__(self, **kwargs):
        super().__init__(**kwargs)
        self.parts = [case.kind(**case.options, dtype=self.dtype_policy) for case in CASES]

    def call(self, batch):
        return call_all(self.parts, batch)


def call_all(parts, batch):
    outputs = [case.call(layer, batch) for case, layer in zip(CASES, parts, strict=True)]
    return keras.tree.flatten(outputs)
