import functools
import os
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import settings

import absa_tf
from absa_tf.config import load_config, override
from tests import tiny

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")  # The kernels that the commands use.
settings.register_profile("quick", max_examples=40, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")

SLOWEST_GROUPS = {"predictors", "test_manual", "test_workers", "test_replicas"}


@pytest.hookimpl(tryfirst=True)  # xdist reads the marks in this hook too.
def pytest_collection_modifyitems(items):
    """Trace each tiny predictor in one process only, and leave short work for the end."""

    def group(item):
        return "predictors" if "tiny_predictor" in item.fixturenames else item.path.stem

    for item in items:
        item.add_marker(pytest.mark.xdist_group(group(item)))
    items.sort(key=lambda item: group(item) not in SLOWEST_GROUPS)


@pytest.fixture(scope="session")
def real_data():
    """The folder of public benchmark data."""
    if not os.environ.get("ABSA_TF_DATA"):
        pytest.skip("set ABSA_TF_DATA to a folder with the public data sets")
    return Path(os.environ["ABSA_TF_DATA"]).resolve()


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    os.environ["ABSA_TF_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """`tiny_encoder(family)` is a folder with a random encoder in Hugging Face's format."""
    return functools.cache(
        lambda family: tiny.write_encoder(family, tmp_path_factory.mktemp(family))
    )


@pytest.fixture(scope="session")
def tiny_config(tiny_encoder, tmp_path_factory, request):
    """`tiny_config(name, overrides)` is the config of one of `tiny.MODELS`, on a few sentences."""
    folder = tmp_path_factory.mktemp("tiny-data")
    tiny.write_data(folder)

    def make(name, overrides=None):
        preset, settings = tiny.MODELS[name]
        file = {"teacher": "documents.csv", "opinions": "opinions.jsonl"}.get(name, "aspects.jsonl")
        settings = tiny.SMALL | settings | {"data.train": [str(folder / file)]}
        if preset.startswith("encoder-"):
            family = "bert" if name == "opinions" else name.removeprefix("encoder-")
            settings["model.transformer.name"] = str(tiny_encoder(family))
        config = load_config(preset, settings | (overrides or {}))
        if config.model.needs_teacher and not config.data.init:
            teacher = request.getfixturevalue("tiny_run")("teacher")
            config = override(config, {"data.teacher": str(teacher)})
        return config

    return make


@pytest.fixture(scope="session")
def tiny_run(tiny_config, tmp_path_factory):
    """`tiny_run(name)` is the folder of a trained run of one of `tiny.MODELS`. Do not change it."""
    base = tmp_path_factory.getbasetemp()
    # Parallel test processes share the runs, which take seconds each.
    folder = (base.parent if os.environ.get("PYTEST_XDIST_WORKER") else base) / "tiny-runs"
    folder.mkdir(exist_ok=True)

    def run(name):
        from absa_tf import training

        with FileLock(folder / f"{name}.lock"):
            if not (folder / name).exists():
                train = training.pretrain if name == "teacher" else training.train
                train(tiny_config(name), folder / name)
        return folder / name

    return run


@pytest.fixture(scope="session")
def tiny_predictor(tiny_run):
    """`tiny_predictor(name)` is that run, loaded once."""
    return functools.cache(lambda name: absa_tf.load(tiny_run(name)))
