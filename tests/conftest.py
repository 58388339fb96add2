import functools
import os
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import settings

from absa_tf.config import load_config, override
from absa_tf.data.corpora.corpus import load_examples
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
def private_cache(made_once):
    """The test processes share it, so that each run's SavedModel is made once."""
    os.environ["ABSA_TF_CACHE"] = str(made_once("cache", Path.mkdir))


@pytest.fixture(scope="session")
def made_once(tmp_path_factory):
    """`made_once(name, write)` is a folder that `write` filled, the same in every test process.

    A run names its encoder and its data, so processes that share runs must share those too.
    """
    base = tmp_path_factory.getbasetemp()
    shared = (base.parent if os.environ.get("PYTEST_XDIST_WORKER") else base) / "shared"
    shared.mkdir(exist_ok=True)

    def folder(name, write):
        with FileLock(shared / f"{name}.lock"):
            if not (shared / name).exists():
                write(shared / name)
        return shared / name

    return folder


@pytest.fixture(scope="session")
def tiny_encoder(made_once):
    """`tiny_encoder(family)` is a folder with a random encoder in Hugging Face's format."""
    return lambda family: made_once(family, functools.partial(tiny.write_encoder, family))


@pytest.fixture(scope="session")
def tiny_config(tiny_encoder, made_once, request):
    """`tiny_config(name, overrides)` is the config of one of `tiny.MODELS`, on a few sentences."""
    folder = made_once("data", tiny.write_data)

    def make(name, overrides=None):
        preset, settings = tiny.MODELS[name]
        finds_opinions = name in ("opinions", "survey")
        file = "opinions.jsonl" if finds_opinions else "aspects.jsonl"
        file = "documents.csv" if name == "teacher" else file
        settings = tiny.SMALL | settings | {"data.train": [str(folder / file)]}
        if preset.startswith("encoder-"):
            family = "bert" if finds_opinions else name.removeprefix("encoder-")
            settings["model.transformer.name"] = str(tiny_encoder(family))
        config = load_config(preset, settings | (overrides or {}))
        if config.model.needs_teacher and not config.data.init:
            teacher = request.getfixturevalue("tiny_run")("teacher")
            config = override(config, {"data.teacher": str(teacher)})
        return config

    return make


@pytest.fixture(scope="session")
def tiny_run(tiny_config, made_once):
    """`tiny_run(name)` is the folder of a trained run of one of `tiny.MODELS`. Do not change it."""

    def run(name):
        from absa_tf import training

        def write(out):
            config = tiny_config(name)
            corpus = tiny.survey_corpus(load_examples(config.data)) if name == "survey" else None
            (training.pretrain if name == "teacher" else training.train)(config, out, corpus=corpus)

        return made_once(name, write)

    return run


@pytest.fixture(scope="session")
def tiny_predictor(tiny_run):
    """`tiny_predictor(name)` is that run's Keras model behind the signatures, loaded once."""
    from absa_tf.inference.keras_predictor import KerasPredictor

    return functools.cache(lambda name: KerasPredictor.load(tiny_run(name)))
