import functools
import gc
import os
from pathlib import Path
from types import SimpleNamespace

import pytest
from filelock import FileLock
from hypothesis import settings

from absa_tf.config import load_config, override
from absa_tf.data.corpora.corpus import load_examples
from absa_tf.inference.cached_model import CachedModel
from absa_tf.runs.run_folder import files_digest
from tests import tiny

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")  # The kernels that the commands use.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # A test compares with ONNX Runtime.
settings.register_profile("quick", max_examples=40, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")

# Tracing makes millions of objects that live long, and the default would scan them again and again.
gc.set_threshold(50_000, 20, 20)

# Modules that share the traced graphs of the tiny models that find opinions.
OPINION_MODULES = {
    "test_records",
    "test_beam",
    "test_questions_and_requests",
    "test_correcting",
    "test_topics_input",
}
SLOWEST_FIRST = [
    "aspect models",
    "opinion models",
    "test_learning",
    "test_workers",
    "test_stored_runs",
    "test_opinions_and_topics",
    "test_default_model",
    "test_replicas",
    "test_runs",
    "test_outside_task",
    "test_recipes",
    "test_adapters",
    "test_distill",
    "test_tune_command",
]


def group_of(item):
    """Tests of one group run in one process, and so trace each tiny predictor only once."""
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    if item.path.stem in OPINION_MODULES or parameters.get("name") == "survey":
        return "opinion models"
    return "aspect models" if "tiny_predictor" in item.fixturenames else item.path.stem


@pytest.hookimpl(tryfirst=True)  # xdist reads the marks in this hook too.
def pytest_collection_modifyitems(items):
    """Leave short work for the end, so that the processes finish together."""
    for item in items:
        item.add_marker(pytest.mark.xdist_group(group_of(item)))
    ranks = {group: rank for rank, group in enumerate(SLOWEST_FIRST)}
    items.sort(key=lambda item: ranks.get(group_of(item), len(ranks)))


@pytest.fixture(scope="module", autouse=True)
def earlier_objects_frozen():
    """The server and the search collect garbage often; spare them the other modules' graphs."""
    gc.collect()
    gc.freeze()


@pytest.fixture(scope="session")
def real_data():
    """The folder of public benchmark data."""
    if not os.environ.get("ABSA_TF_DATA"):
        pytest.skip("set ABSA_TF_DATA to a folder with the public data sets")
    return Path(os.environ["ABSA_TF_DATA"]).resolve()


@pytest.fixture(scope="session")
def shared(tmp_path_factory):
    """A folder that is the same in every test process."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if os.environ.get("PYTEST_XDIST_WORKER") else base) / "shared"
    folder.mkdir(exist_ok=True)
    return folder


@pytest.fixture(scope="session", autouse=True)
def shared_cache(shared):
    """Not the user's own cache. What one test process has traced, the others can load."""
    os.environ["ABSA_TF_CACHE"] = str(shared / "cache")


@pytest.fixture(scope="session")
def made_once(shared):
    """`made_once(name, write)` is a folder that `write` filled, the same in every test process.

    A run names its encoder and its data, so processes that share runs must share those too.
    """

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
def keras_predictor():
    """`keras_predictor(run)` is one Keras model for all copies of a run, and so is traced once."""
    from absa_tf.inference.keras_predictor import KerasPredictor

    loaded = {}

    def load(run):
        if (digest := files_digest(run)) not in loaded:
            loaded[digest] = KerasPredictor.load(run)
        return loaded[digest]

    return load


@pytest.fixture(scope="session")
def tiny_predictor(tiny_run, keras_predictor):
    """`tiny_predictor(name)` is that run's Keras model behind the signatures."""
    return lambda name: keras_predictor(tiny_run(name))


@pytest.fixture
def without_saved_models(keras_predictor, monkeypatch):
    """`absa_tf.load` answers from the Keras model, for tests that are about something else.

    A run's SavedModel needs every signature traced, and such a test calls only one or two.
    """
    plain = CachedModel._open

    def open_unsaved(model):
        if model._precision in ("int8", "bfloat16"):
            return plain(model)
        return SimpleNamespace(run=keras_predictor(model._source).run_signature, is_int8=False)

    monkeypatch.setattr(CachedModel, "_open", open_unsaved)
