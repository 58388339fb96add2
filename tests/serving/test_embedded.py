"""What only the embedded server does. test_end_to_end.py has what it shares with TF Serving."""

import shutil
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import grpc
import pytest
import tensorflow as tf
from tensorflow_serving.apis.predict_pb2 import PredictRequest
from tensorflow_serving.apis.prediction_service_pb2_grpc import PredictionServiceStub

from absa_tf import InputError
from absa_tf.serving import Client
from absa_tf.serving.embedded import batching, stalls

ROW = {"text": "Good tea", "aspect": "Good"}
SPAN = {"signature_name": "classify_span"}


def rest(bound):
    return bound.address(bound.rest_port)


def states(http, bound):
    statuses = http(rest(bound), "demo")[1]["model_version_status"]
    return {int(status["version"]): status["state"] for status in statuses}


def strings(rows, **fields):
    return {"dtype": "DT_STRING", "tensor_shape": {"dim": [{"size": rows}]}, **fields}


@pytest.mark.parametrize(
    ("tensor", "code"),
    [
        (strings(10**12, string_val=[b"a"]), "INVALID_ARGUMENT"),
        (strings(-1), "INVALID_ARGUMENT"),
        (strings(1, string_val=[b"a", b"b"]), "INVALID_ARGUMENT"),
        (strings(1, tensor_content=b"12345678"), "INVALID_ARGUMENT"),
        (tf.make_tensor_proto("scalar"), "INVALID_ARGUMENT"),
        (tf.make_tensor_proto([["column"]]), "INVALID_ARGUMENT"),
        (strings(1, string_val=[b"a" * batching.MAX_REQUEST_BYTES]), "RESOURCE_EXHAUSTED"),
        (strings(1024, string_val=[b"a" * 2**20]), "RESOURCE_EXHAUSTED"),
        (strings(1, string_val=[b"crash"]), "INTERNAL"),
    ],
)
def test_a_malformed_or_oversized_tensor_is_refused(mock_server, tensor, code):
    request = PredictRequest(model_spec={"name": "demo"}, inputs={"text": tensor, "aspect": tensor})
    with (
        grpc.insecure_channel(mock_server.address(mock_server.port)) as channel,
        pytest.raises(grpc.RpcError) as refused,
    ):
        PredictionServiceStub(channel).Predict(request, 60)
    assert refused.value.code().name == code


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"{", "not JSON"),
        (b"\xff\xfe\xfd", "not JSON"),
        pytest.param(b"[" * 100_000, "not JSON", id="deep"),
        ([], "either"),
        ({"instances": [ROW], "inputs": ROW}, "either"),
        ({"instances": []}, "must be a list"),
        ({"inputs": ROW}, "must be a list"),
        ({"instances": ["Good tea"]}, "name the inputs"),
        ({"instances": [ROW, {"text": "a"}]}, "takes the inputs"),
        ({"instances": [{**ROW, "text": None}]}, "of type string"),
        ({"instances": [{**ROW, "text": ["nested"]}]}, "of type string"),
        ({"instances": [{**ROW, "text": {"b64": "!"}}]}, "of type string"),
        ({"instances": [ROW], "signature_name": 1}, "must be text"),
        ({"inputs": {"text": ["a"], "aspect": ["a", "b"]}}, "same number of rows"),
        ({**SPAN, "instances": [{"text": "a", "start": 0.5, "end": 1}]}, "of type int64"),
        ({**SPAN, "instances": [{"text": "a", "start": 0, "end": 2**70}]}, "of type int64"),
    ],
)
def test_a_malformed_body_gets_400_and_its_cause(mock_server, http, body, cause):
    status, answer = http(rest(mock_server), "demo:predict", body)
    assert status == 400
    assert cause in answer["error"]


def test_an_oversized_body_is_refused_before_it_is_sent(mock_server):
    with socket.create_connection((mock_server.host, mock_server.rest_port), 60) as connection:
        connection.sendall(
            b"POST /v1/models/demo:predict HTTP/1.1\r\nHost: x\r\nContent-Length: 99999999\r\n\r\n"
        )
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


def test_grpc_sent_to_the_rest_port_is_explained_on_both_sides(mock_server, caplog):
    with (
        Client(rest(mock_server), "demo", retries=0) as client,
        pytest.raises(InputError, match="gRPC, not REST"),
    ):
        client.predict(["tea"], ["tea"])
    assert "gRPC has its own port" in caplog.text
    assert "Traceback" not in caplog.text


def test_a_full_queue_gets_503(mock_server, http, monkeypatch):
    monkeypatch.setattr(batching, "MAX_WAITING_ROWS", 0)
    assert http(rest(mock_server), "demo:predict", {"instances": [ROW]})[0] == 503


def test_versions_swap_under_load_with_no_failed_or_mixed_answer(
    serving, add_mock, tmp_path, http, eventually
):
    stop, seen = threading.Event(), set()

    def ask(caller):
        while not stop.is_set():
            (aspect,) = client.predict(["x" * 20], ["x" * caller])[0].aspects
            assert (aspect.end, aspect.scores[aspect.polarity]) == (caller, 1.0)
            seen.add(tuple(aspect.scores))

    add_mock(tmp_path / "9")
    with (
        serving(tmp_path) as bound,
        Client(bound.address(bound.port), "demo", retries=0) as client,
        ThreadPoolExecutor(4) as pool,
    ):
        callers = [pool.submit(ask, caller) for caller in range(1, 5)]
        try:
            eventually(lambda: seen)
            add_mock(tmp_path / "10", ("up", "flat", "down"))
            eventually(lambda: len(seen) > 1 or any(caller.done() for caller in callers))
        finally:
            stop.set()
        for caller in callers:
            caller.result()
        assert seen == {("good", "bad"), ("up", "flat", "down")}
        assert states(http, bound) == {10: "AVAILABLE"}


def test_a_broken_version_is_skipped_until_mended_and_removal_rolls_back(
    serving, add_mock, tmp_path, http, eventually
):
    models, whole = add_mock(tmp_path / "demo/1").parent, add_mock(tmp_path / "whole")
    with serving(models) as bound:
        shutil.copytree(whole, models / "2", ignore=shutil.ignore_patterns("variables.data*"))
        eventually(lambda: states(http, bound) == {1: "AVAILABLE", 2: "END"})
        assert http(rest(bound), "demo:predict", {"instances": [ROW]})[0] == 200
        shutil.copytree(whole, models / "2", dirs_exist_ok=True)
        eventually(lambda: states(http, bound) == {2: "AVAILABLE"})
        (models / "2").rename(tmp_path / "withdrawn")
        eventually(lambda: states(http, bound) == {1: "AVAILABLE"})


def test_it_starts_on_the_newest_version_that_loads(serving, add_mock, tmp_path, http):
    (tmp_path / "2").mkdir()
    with pytest.raises(InputError, match="no version .* loads"), serving(tmp_path):
        pass
    add_mock(tmp_path / "1")
    with serving(tmp_path) as bound:
        assert states(http, bound) == {1: "AVAILABLE", 2: "END"}


@pytest.mark.parametrize("option", ["port", "rest_port"])
def test_a_taken_port_is_named(serving, mock_server, option):
    port = getattr(mock_server, option)
    with (
        pytest.raises(InputError, match=f"{port}.*--{option.replace('_', '-')}"),
        serving(mock_server.folder, **{option: port}),
    ):
        pass


@pytest.mark.parametrize("protocol", ["grpc", "rest"])
def test_stopping_finishes_the_request_in_hand(
    serving, mock_server, held_model, http, eventually, protocol
):
    entered, release = held_model

    def ask():
        if protocol == "rest":
            return http(rest(bound), "demo:predict", {"instances": [ROW]})[1]["predictions"][0]
        with Client(bound.address(bound.port), "demo", retries=0) as client:
            inputs = {name: tf.constant([value]).numpy() for name, value in ROW.items()}
            return client.run_signature("serving_default", inputs)

    def is_closed():
        with socket.socket() as probe:
            return probe.connect_ex((bound.host, bound.rest_port)) != 0

    with ThreadPoolExecutor(2) as pool:
        with serving(mock_server.folder) as bound:
            answer = pool.submit(ask)
            assert entered.wait(60)
            pool.submit(lambda: (eventually(is_closed), release.set()))
        assert answer.result()["end"] == 4


def test_another_model_under_the_same_number_is_served_and_the_client_notices(
    serving, add_mock, tmp_path, http, eventually
):
    def labels():
        body = {"signature_name": "labels", "instances": [""]}
        return http(rest(bound), "demo:predict", body)[1]["predictions"][0]

    version = add_mock(tmp_path / "1")
    with serving(tmp_path) as bound, Client(bound.address(bound.port), "demo") as client:
        assert client.predict(["tea"], ["tea"])[0].aspects[0].scores == {"good": 1, "bad": 0}
        shutil.rmtree(version)
        add_mock(version, ("up", "down"))
        eventually(lambda: labels() == ["up", "down"])
        assert client.predict(["tea"], ["tea"])[0].aspects[0].scores == {"up": 1, "down": 0}


def test_stalled_connections_are_closed_and_one_that_waits_for_the_model_is_not(
    serving, mock_server, held_model, http, monkeypatch
):
    monkeypatch.setattr(stalls, "STALL_SECONDS", 0.5)
    head = b"POST /v1/models/demo:predict HTTP/1.1\r\nHost: x\r\n"
    entered, release = held_model
    with serving(mock_server.folder) as bound, ThreadPoolExecutor(1) as pool, ExitStack() as stack:
        answer = pool.submit(http, rest(bound), "demo:predict", {"instances": [ROW]})
        assert entered.wait(60)
        stalled = []
        for port, sent in [
            (bound.rest_port, b""),
            (bound.rest_port, head),
            (bound.rest_port, head + b"Content-Length: 99\r\n\r\n{"),
            (bound.port, b""),
            (bound.port, b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"),
        ]:
            stalled.append(stack.enter_context(socket.create_connection((bound.host, port), 60)))
            stalled[-1].sendall(sent)
        for connection in stalled:
            with suppress(ConnectionResetError):
                while connection.recv(1_000):  # It times out if the server keeps it open.
                    pass
        release.set()
        assert answer.result()[0] == 200
