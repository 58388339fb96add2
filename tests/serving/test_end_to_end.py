"""Real exports behind a real socket: the embedded server's, or any TF Serving's.

To test another server, set ABSA_TF_SERVER and ABSA_TF_REST_SERVER to its two addresses, and
ABSA_TF_SERVER_FOLDER to the folder it serves as "demo". The tests add versions to that folder.
"""

import base64
import contextlib
import dataclasses
import json
import os
import runpy
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import grpc
import pytest
import tensorflow as tf
from tensorflow_serving.apis import get_model_status_pb2, predict_pb2
from tensorflow_serving.apis.model_service_pb2_grpc import ModelServiceStub
from tensorflow_serving.apis.prediction_service_pb2_grpc import PredictionServiceStub

from absa_tf.records import MAX_REQUEST_ROWS, MAX_TEXT_CHARACTERS
from absa_tf.serving import Client
from absa_tf.serving.versions import version_folders

CLIENTS = Path(__file__).parents[2] / "serving/clients"
TEXT = "Great pizza, slow service."
ROW = {"text": TEXT, "aspect": "pizza"}


@pytest.fixture(scope="module", params=["base-asc", "iacapsnet", "encoder-bert"])
def server(request, exported, tiny_predictor, serving, http, eventually):
    def is_ready():
        with contextlib.suppress(OSError):  # TF Serving may not listen before it has a version.
            metadata = http(rest, "demo/metadata")[1]
            return metadata.get("model_spec", {}).get("version") == str(version)
        return False

    export = exported(request.param)
    with contextlib.ExitStack() as stack:
        if address := os.environ.get("ABSA_TF_SERVER"):
            rest = os.environ["ABSA_TF_REST_SERVER"]
            folder = Path(os.environ["ABSA_TF_SERVER_FOLDER"])
            version = max(version_folders(folder), default=0) + 1
            shutil.copytree(export, folder / "draft").rename(folder / str(version))
        else:
            bound = stack.enter_context(serving(export.parent))
            address, rest, version = bound.address(bound.port), bound.address(bound.rest_port), 1
        eventually(is_ready)
        yield SimpleNamespace(
            address=address,
            rest=rest,
            version=version,
            predictor=tiny_predictor(request.param),
            client=stack.enter_context(Client(address, "demo")),
            channel=stack.enter_context(grpc.insecure_channel(address)),
        )


def leaves(predictions):
    return tf.nest.flatten([dataclasses.asdict(prediction) for prediction in predictions])


def assert_same(got, expected):
    assert leaves(got) == pytest.approx(leaves(expected), abs=1e-4)


def predict(server, inputs, **spec):
    tensors = {name: tf.make_tensor_proto(values) for name, values in inputs.items()}
    request = predict_pb2.PredictRequest(model_spec={"name": "demo", **spec}, inputs=tensors)
    return PredictionServiceStub(server.channel).Predict(request, 60)


def test_the_client_gives_the_predictors_records(server):
    texts = [TEXT, "😍 Crème brûlée was divine", "The staff ignored us."]
    aspects = [["pizza", (18, 25)], "crème brûlée", None if server.client.extracts else "staff"]
    got = server.client.predict(texts, aspects, explain=True)
    assert [aspect.term for aspect in got[0].aspects] == ["pizza", "service"]
    assert_same(got, server.predictor.predict(texts, aspects, explain=True))


def test_each_bad_row_gets_an_error_and_the_others_an_answer(server):
    too_long = "tea " * (MAX_TEXT_CHARACTERS // 4) + "!"
    texts = ["", TEXT, TEXT, "tea \ud800", too_long, TEXT]
    aspects = ["tea", "soup", (20, 99), "tea", "tea", "pizza"]
    got = server.client.predict(texts, aspects)
    assert [bool(prediction.error) for prediction in got] == [True] * 5 + [False]
    assert_same(got[-1:], server.predictor.predict([TEXT], ["pizza"]))


def test_concurrent_callers_get_their_own_answers(server):
    def ask(model, caller):
        text = "very " * caller + "good soup" + ", bad wine" * (caller % 3) if caller % 8 else ""
        return model.predict([text], None if model.extracts else ["soup"], explain=True)

    with ThreadPoolExecutor(16) as pool:
        answers = list(pool.map(ask, [server.client] * 32, range(32)))
    for caller, got in enumerate(answers):
        assert_same(got, ask(server.predictor, caller))


def test_a_stock_grpc_client_finds_values_in_the_typed_fields(server):
    response = predict(server, {"text": [TEXT], "aspect": ["pizza"]})
    (expected,) = server.predictor.predict([TEXT], ["pizza"])[0].aspects
    assert response.model_spec.version.value == server.version
    assert response.outputs["end"].int64_val == [11]
    scores = list(response.outputs["scores"].float_val)
    assert scores == pytest.approx(list(expected.scores.values()), abs=1e-4)


def test_the_status_names_the_available_version(server, http):
    spec = {"name": "demo", "version": {"value": server.version}}
    request = get_model_status_pb2.GetModelStatusRequest(model_spec=spec)
    (status,) = ModelServiceStub(server.channel).GetModelStatus(request, 60).model_version_status
    assert (status.version, status.state) == (server.version, status.AVAILABLE)
    (status,) = http(server.rest, f"demo/versions/{server.version}")[1]["model_version_status"]
    assert (status["state"], status["status"]["error_code"]) == ("AVAILABLE", "OK")


def test_rest_takes_rows_columns_and_base64(server, http):
    (expected,) = server.predictor.predict([TEXT], ["pizza"])[0].aspects
    encoded = {**ROW, "text": {"b64": base64.b64encode(b"pizza \xff").decode()}}
    good, bad = http(server.rest, "demo:predict", {"instances": [ROW, encoded]})[1]["predictions"]
    assert (good["status"], good["polarity"], good["start"]) == ("ok", expected.polarity, 6)
    assert bad["status"] != "ok"
    body = {
        "signature_name": "classify_span",
        "inputs": {"text": [TEXT], "start": [6], "end": [11]},
    }
    outputs = http(server.rest, f"demo/versions/{server.version}:predict", body)[1]["outputs"]
    assert outputs["confidence"] == pytest.approx([expected.confidence], abs=1e-4)
    labels = http(server.rest, "demo:predict", {"signature_name": "labels", "instances": [""]})[1]
    assert labels == {"predictions": [server.predictor.labels]}
    signatures = http(server.rest, "demo/metadata")[1]["metadata"]["signature_def"]["signature_def"]
    assert signatures["serving_default"]["inputs"]["text"]["dtype"] == "DT_STRING"


def test_mistakes_get_tf_servings_grpc_codes(server):
    def code(inputs, **spec):
        with pytest.raises(grpc.RpcError) as refused:
            predict(server, inputs, **spec)
        return refused.value.code().name

    good = {"text": [TEXT], "aspect": ["pizza"]}
    assert code(good, name="other") == "NOT_FOUND"
    assert code(good, version={"value": 999}) == "NOT_FOUND"
    assert code(good, signature_name="other") == "FAILED_PRECONDITION"
    assert code(good, version_label="other") == "INVALID_ARGUMENT"
    assert code({"text": [TEXT]}) == "INVALID_ARGUMENT"
    assert code({**good, "other": [1]}) == "INVALID_ARGUMENT"
    assert code({**good, "aspect": [1]}) == "INVALID_ARGUMENT"
    assert code(dict.fromkeys(good, [""] * (MAX_REQUEST_ROWS + 1))) == "INVALID_ARGUMENT"
    assert predict(server, dict.fromkeys(good, [""] * MAX_REQUEST_ROWS)).outputs["status"]


def test_mistakes_get_tf_servings_http_codes(server, http):
    for path, body, expected in [
        ("other:predict", {"instances": [ROW]}, 404),
        ("demo/versions/999:predict", {"instances": [ROW]}, 404),
        ("demo/labels/other:predict", {"instances": [ROW]}, 400),
        ("demo:predict", {"instances": [ROW], "signature_name": "other"}, 400),
        ("demo:predict", {"instances": [{"text": TEXT}]}, 400),
        ("demo:predict", {"instances": [ROW] * (MAX_REQUEST_ROWS + 1)}, 400),
    ]:
        status, answer = http(server.rest, path, body)
        assert (status, list(answer)) == (expected, ["error"]), path


def test_the_example_grpc_client(server, monkeypatch, capsys):
    script = CLIENTS / "grpc_client.py"
    assert "absa_tf" not in script.read_text()
    aspects = [] if server.predictor.extracts else ["pizza", "service"]
    monkeypatch.setattr(sys, "argv", [str(script), server.address, "demo", TEXT, *aspects])
    runpy.run_path(str(script), run_name="__main__")
    expected = server.predictor.predict([TEXT], [aspects or None])[0].aspects
    assert [json.loads(line) for line in capsys.readouterr().out.splitlines()] == [
        {"term": aspect.term, "polarity": aspect.polarity} for aspect in expected
    ]


@pytest.mark.skipif(not shutil.which("curl"), reason="needs curl")
def test_the_example_curl_client(server):
    answer = json.loads(subprocess.check_output(["sh", CLIENTS / "rest_client.sh", server.rest]))
    assert [(row["status"], row["start"]) for row in answer["predictions"]] == [
        ("ok", 6),
        ("ok", 18),
    ]
