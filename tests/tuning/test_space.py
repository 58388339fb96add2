from pathlib import Path

import pytest

from absa_tf import InputError
from absa_tf.config import PRESETS, load_config
from absa_tf.tuning import space as spaces
from absa_tf.tuning.plan import Plan, default_algorithm
from absa_tf.tuning.space import load_space

EXAMPLES = Path(__file__).parents[2] / "tuning"


@pytest.fixture
def load(tmp_path):
    def from_text(text, preset="iacapsnet"):
        (tmp_path / "space.yaml").write_text(text)
        return load_space(tmp_path / "space.yaml", load_config(preset))

    return from_text


@pytest.fixture
def as_if_taught(monkeypatch):
    monkeypatch.setattr(spaces, "check_prerequisites", lambda config: None)


@pytest.mark.parametrize("preset", PRESETS)
def test_each_preset_searches_only_what_it_uses(preset, as_if_taught):
    config = load_config(preset)
    keys = load_space(None, config).keys()
    assert {"model.dropout", "train.learning_rate"} < keys
    assert ("model.capsules.iterations" in keys) == (config.model.head == "capsules")
    assert ("model.transfer.guidance_weight" in keys) == (preset == "atn-ag")
    assert ("train.encoder_learning_rate" in keys) == preset.startswith("encoder-")


@pytest.mark.parametrize(
    ("name", "preset"),
    [("iacapsnet", "iacapsnet"), ("attention-transfer", "atn-ag"), ("encoder", "encoder-small")],
)
def test_the_examples_load_whole(name, preset, as_if_taught, caplog):
    assert len(load_space(EXAMPLES / f"{name}.yaml", load_config(preset))) >= 8
    assert "not searched" not in caplog.text


def test_values_take_their_settings_type(load):
    space = load(
        "train.learning_rate: {min: 1e-4, max: 1, log: true}\n"
        "model.capsules.types: {min: 2, max: 4}\n"
        "train.l2: {min: 0, max: 1}\ntrain.clip_norm: [null, 1e-1, 0.1]"
    )
    assert space["train.learning_rate"].min == 1e-4
    assert [space[key].is_whole for key in ("model.capsules.types", "train.l2")] == [True, False]
    assert space["train.clip_norm"].choices == [None, 0.1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("model.dropuot: [0.1]", "model.dropuot is not a setting"),
        ("model.dropout: [0.1, 1.5]", "model.dropout: Input should be less than 1"),
        ("model.dropout: {min: 0.5, max: 0.1}", "model.dropout: min must be below max"),
        ("model.dropout: {min: 0, max: 0.5, log: true}", "model.dropout: a log scale"),
        ("model.dropout: {min: 0}", "model.dropout: write a list"),
        ("model.dropout: 0.3", "model.dropout: write a list"),
        ("model.dropout: []", "model.dropout: choices"),
        ("model.dropout: {choices: [0], max: 1}", "model.dropout: choices cannot go with"),
        ("model: {dropout: [0.1]}", "model: dropout is not one of .* with dots"),
        ("model.bilstm: [{units: 3}]", "model.bilstm is a section"),
        ("model.capsules.types: {min: 1, max: 2.5}", "model.capsules.types: .*integer"),
        ("model.capsules.pose_dim: {min: 4, max: 16}", "model.capsules.pose_dim: .*4, 9"),
        ("model.distance_bias: {min: 0, max: 1}", "model.distance_bias: is not a number"),
        ("seed: [1, 2]", "seed: cannot be searched.*--seeds"),
        ("data.dev_fraction: [0.1, 0.2]", "data.dev_fraction: cannot be searched"),
        ("train.l2: {choices: [0], when: {model.haed: fused}}", "train.l2: model.haed is not a"),
        ("train.l2: {choices: [0], when: {model.head: capsule}}", "train.l2: model.head: "),
        ("train.l2: {choices: [0], when: {train.ema: 0}}\ntrain.ema: [0]", "train.l2: `when`"),
        ("train.l2: {choices: [0], when: {model.head: fused}}", "nothing to search"),
        ("model.head: [attention, guided]", "model.head=guided cannot run: .*teacher"),
        ("[model.dropout]", "must hold config keys"),
        ("a: [", "not valid YAML"),
    ],
)
def test_a_bad_space_is_refused_by_key(load, text, message):
    with pytest.raises(InputError, match=message):
        load(text)


def test_hyperband_is_the_default_only_where_it_works(load, tmp_path):
    assert default_algorithm(load("model.dropout: {min: 0, max: 0.5}")) == "hyperband"
    assert default_algorithm(load("model.dropout: [0, 0.5]")) == "random"
    epochs = load("train.epochs: {min: 1, max: 100}")
    assert default_algorithm(epochs) == "random"
    with pytest.raises(InputError, match="train.epochs cannot be searched by Hyperband"):
        Plan(load_config("base-asc"), epochs, tmp_path, "hyperband", 5)
