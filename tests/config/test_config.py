import re
from pathlib import Path

import pytest
import yaml

from absa_tf import InputError
from absa_tf.config import PRESETS, Config, dump_config, load_config, loading, parse_override
from absa_tf.config.idle import flattened, idle_changes


@pytest.mark.parametrize("preset", PRESETS)
def test_a_preset_takes_overrides_and_survives_saving(preset, tmp_path):
    config = load_config(preset, dict(map(parse_override, ["train.epochs=2", "train.l2=1e-4"])))
    assert (config.train.epochs, config.train.l2) == (2, 1e-4)
    (tmp_path / "saved.yaml").write_text(dump_config(config))
    assert load_config(tmp_path / "saved.yaml") == config


def test_a_file_extends_a_file_beside_it_and_a_preset(tmp_path):
    (tmp_path / "a.yaml").write_text("extends: iacapsnet\nmodel: {capsules: {iterations: 4}}")
    (tmp_path / "b.yaml").write_text("extends: a.yaml\nmodel.capsules.routing: cosine")
    model = load_config(tmp_path / "b.yaml").model
    assert (model.head, model.capsules.iterations, model.capsules.routing) == (
        "capsules",
        4,
        "cosine",
    )


@pytest.mark.parametrize(
    "cold",
    [{"data.warm_start": False}, {"model.transformer.rank": 8}, {"model.transformer.name": "a/b"}],
)
def test_a_cold_start_has_its_own_defaults_which_a_user_outranks(cold):
    def chosen(changes):
        train = load_config("encoder-small", changes).train
        return train.epochs, train.tag_weight, train.warm_share

    assert chosen({}) == chosen(cold | {"data.init": "run"}) == (5, 12, 0.25)
    assert chosen(cold) == (8, 3, 0)
    assert chosen(cold | {"train.tag_weight": 12, "data.name": "aste-14res"}) == (16, 12, 0)


def test_a_copy_of_a_preset_means_the_same(tmp_path):
    preset = Path(loading.__file__).with_name("presets") / "encoder-small.yaml"
    (copy := tmp_path / "mine.yaml").write_bytes(preset.read_bytes())
    for changes in ({}, {"data.warm_start": False}):
        assert load_config(copy, changes) == load_config("encoder-small", changes)


def test_a_cold_starts_defaults_get_no_warning():
    cold = load_config("encoder-small", {"data.warm_start": False, "data.name": "twitter"})
    assert idle_changes(cold, loading.preset_of("encoder-small", cold)) == []


def test_twitter_turns_extraction_off_unless_the_user_says_otherwise():
    assert not load_config("encoder-small", {"data.name": "twitter"}).model.extract
    assert load_config(
        "encoder-small", {"data.name": "twitter", "model.extract": True}
    ).model.extract


@pytest.mark.parametrize(
    ("assignment", "message"),
    [
        ("train.epoch=2", "train.epoch is not a setting; choose from epochs, "),
        ("train.epochs=0", "train.epochs: .*greater than or equal to 1; got 0"),
        ("model.head=pooling", "model.head: .*'attention', 'guided', 'fused' or 'capsules'"),
        ("model.extract=true", "use an encoder preset"),
        ("train.learning_rate=.nan", "finite"),
        ("train.epochs", "KEY=VALUE"),
        ("train.epochs=[", "not valid YAML"),
    ],
)
def test_a_bad_setting_is_named_with_its_choices(assignment, message):
    with pytest.raises(InputError, match=message):
        load_config("base-asc", dict([parse_override(assignment)]))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("extends: own.yaml", "extends itself"),
        ("extends: bert", "nor a preset"),
        ("- a", "keys and"),
        ("train: {epochs: 2}", "must extend a preset"),
    ],
)
def test_a_bad_file_is_explained(tmp_path, content, message):
    (tmp_path / "own.yaml").write_text(content)
    with pytest.raises(InputError, match=message):
        load_config(tmp_path / "own.yaml")


def test_the_manual_gives_every_setting_with_its_default():
    manual = (Path(__file__).parents[2] / "docs/settings.md").read_text(encoding="utf-8")
    listed = re.findall(r"^\| `([\w.]+)` \| `([^`]*)` \|", manual, re.MULTILINE)
    defaults = dict(flattened(Config().model_dump(mode="json")))
    assert {key: yaml.safe_load(value) for key, value in listed} == defaults


def test_a_data_sets_defaults_outrank_a_saved_config_that_did_not_name_it(tmp_path):
    (tmp_path / "saved.yaml").write_text(dump_config(load_config("encoder-small")))
    assert not load_config(tmp_path / "saved.yaml", {"data.name": "twitter"}).model.extract


@pytest.mark.parametrize(
    ("preset", "assignment", "needs"),
    [
        ("encoder-small", "model.bilstm.units=9", "a BiLSTM preset"),
        ("encoder-small", "model.bilstm.dropout=0", "a BiLSTM preset"),
        ("encoder-multilingual", "model.capsules.margin=0.5", "model.capsules.loss=spread"),
        ("base-asc", "train.encoder_learning_rate=0.5", "an encoder preset"),
        ("base-asc", "model.capsules.iterations=5", "model.head=capsules"),
        ("base-asc", "train.tag_weight=5", "model.extract=true"),
        ("atn-af", "model.transfer.guidance_weight=5", "a guided head"),
        ("atn-ag", "model.transfer.guidance_weight=5", None),
        ("iacapsnet", "model.capsules.iterations=5", None),
        ("encoder-small", "model.head=capsules", None),
        ("encoder-multilingual", "train.warm_share=0.5", "a warm start, so no --init or low rank"),
        ("encoder-small", "train.warm_share=0.5", None),
    ],
)
def test_a_setting_without_effect_gets_a_warning(preset, assignment, needs):
    key, value = parse_override(assignment)
    warnings = idle_changes(load_config(preset, {key: value}), load_config(preset))
    assert warnings == ([f"{key} has no effect: it needs {needs}."] if needs else [])


def test_turning_off_a_setting_with_what_it_needs_gets_no_warning():
    cold = load_config("encoder-small", {"data.warm_start": False, "train.warm_share": 0})
    assert idle_changes(cold, load_config("encoder-small")) == []
