from pathlib import Path

import pytest

from absa_tf import InputError
from absa_tf.config import PRESETS, Config, dump_config, load_config, parse_override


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


def test_the_manual_names_every_setting():
    manual = (Path(__file__).parents[2] / "docs/settings.md").read_text(encoding="utf-8")

    def keys(settings, prefix=""):
        for key, value in settings.items():
            yield from keys(value, f"{prefix}{key}.") if isinstance(value, dict) else [prefix + key]

    assert [key for key in keys(Config().model_dump()) if f"`{key}`" not in manual] == []


def test_a_data_sets_defaults_outrank_a_saved_config_that_did_not_name_it(tmp_path):
    (tmp_path / "saved.yaml").write_text(dump_config(load_config("encoder-small")))
    assert not load_config(tmp_path / "saved.yaml", {"data.name": "twitter"}).model.extract
