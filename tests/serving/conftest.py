import asyncio
import contextlib
import functools
import json
import shutil
import threading
import time
import urllib.error
import urllib.request

import numpy as np
import pytest
import tensorflow as tf

from absa_tf.inference.saved_model import SavedModel
from absa_tf.serving import warming
from absa_tf.serving.embedded import watcher
from absa_tf.serving.embedded.server import running
from absa_tf.serving.engines import Deployment
from absa_tf.serving.exporting import identity_signature
from tests.serving.sessions import keeping_sessions, open_export


def write_mock(folder, labels):
    """A model with our interface whose answers show their row: `end` is the aspect's length."""
    strings = functools.partial(tf.TensorSpec, [None], tf.string)
    integers = functools.partial(tf.TensorSpec, [None], tf.int64)
    module = tf.Module()
    module.scores = tf.Variable(np.eye(len(labels), dtype="float32")[0])

    def answer(text, start, end):
        tf.debugging.Assert(tf.reduce_all(text != "crash"), ["asked to crash"])
        rows = tf.size(text)
        return {
            "status": tf.where(text == "", "empty text", "ok"),
            "start": tf.identity(start),
            "end": tf.identity(end),
            "polarity": tf.fill([rows], labels[0]),
            "confidence": tf.ones([rows]),
            "scores": tf.tile(module.scores[None], [rows, 1]),
        }

    @tf.function(input_signature=[strings("text"), strings("aspect")], autograph=False)
    def by_term(text, aspect):
        end = tf.cast(tf.strings.length(aspect), tf.int64)
        return answer(text, 0 * end, end)

    @tf.function(input_signature=[strings("text")], autograph=False)
    def names(text):
        return {"labels": tf.tile([labels], [tf.size(text), 1])}

    span = [strings("text"), integers("start"), integers("end")]
    by_span = tf.function(answer, input_signature=span, autograph=False)
    signatures = {"serving_default": by_term, "classify_span": by_span, "labels": names}
    signatures["identity"] = identity_signature()
    tf.saved_model.save(module, str(folder), signatures)


@pytest.fixture(scope="session")
def add_mock(tmp_path_factory):
    """`add_mock(folder / "2", labels)` makes a mock version appear, by rename."""

    @functools.cache
    def original(labels):
        folder = tmp_path_factory.mktemp("mock")
        write_mock(folder, labels)
        return folder

    def add(version, labels=("good", "bad")):
        shutil.copytree(original(labels), version.with_name("draft")).rename(version)
        return version

    return add


@pytest.fixture(scope="session")
def serving():
    """`with serving(folder) as bound:` runs the embedded server on free loopback ports."""
    loop = asyncio.new_event_loop()  # grpc.aio wants one loop a process.
    threading.Thread(target=loop.run_forever, daemon=True).start()

    @contextlib.contextmanager
    def serve(folder, **options):
        server = running(Deployment(folder, "demo", **{"port": 0, "rest_port": 0, **options}))
        bound = asyncio.run_coroutine_threadsafe(server.__aenter__(), loop).result()
        try:
            yield bound
        finally:
            asyncio.run_coroutine_threadsafe(server.__aexit__(None, None, None), loop).result()

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(watcher, "POLL_SECONDS", 0.05)
        patch.setattr(warming, "SavedModel", open_export)
        yield serve
    loop.call_soon_threadsafe(loop.stop)


@pytest.fixture(scope="module")
def mock_server(serving, add_mock, tmp_path_factory):
    with serving(add_mock(tmp_path_factory.mktemp("demo") / "1").parent) as bound:
        yield bound


@pytest.fixture
def held_model(monkeypatch):
    """Model calls set `entered`, and then wait for `release`."""
    entered, release, run = threading.Event(), threading.Event(), SavedModel.run

    def held(self, signature, inputs):
        entered.set()
        assert release.wait(60)
        return run(self, signature, inputs)

    monkeypatch.setattr(SavedModel, "run", held)
    yield entered, release
    release.set()


@pytest.fixture(scope="session")
def http():
    """`http(address, path, body)` gives the status and the JSON of a route under /v1/models/."""
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def ask(address, path, body=None):
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        try:
            response = opener.open(f"http://{address}/v1/models/{path}", data, timeout=60)
        except urllib.error.HTTPError as error:
            response = error
        with response:
            return response.status, json.load(response)

    return ask


@pytest.fixture(scope="session")
def eventually():
    def wait(condition):
        deadline = time.monotonic() + 120
        while not condition():
            assert time.monotonic() < deadline, "the condition never held"
            time.sleep(0.02)

    return wait


@pytest.fixture(scope="session")
def exported(tiny_run, tiny_predictor, tmp_path_factory):
    """`exported(name)` is the version folder of a tiny run's export, made once."""
    from absa_tf.serving import exporting

    @functools.cache
    def export(name):
        traced = tiny_predictor(name)  # Loading another would trace every signature again.
        with pytest.MonkeyPatch.context() as patch, keeping_sessions():
            patch.setattr(exporting.KerasPredictor, "load", lambda *_: traced)
            return exporting.export_run(tiny_run(name), tmp_path_factory.mktemp(name))

    return export
