import contextlib
import shutil
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import grpc
import numpy as np
import pytest
from tensorflow_serving.apis import predict_pb2, prediction_service_pb2_grpc

from absa_tf import InputError
from absa_tf.serving import Client, ServerError

TEXT = {"text": np.array([b"tea"], dtype=object)}


class Scripted(prediction_service_pb2_grpc.PredictionServiceServicer):
    """Fails with each of `codes` in turn, and then answers."""

    def __init__(self, *codes, details="as scripted"):
        self.codes, self.details, self.requests = list(codes), details, []

    def Predict(self, request, context):
        self.requests.append(request)
        if self.codes:
            context.abort(self.codes.pop(0), self.details)
        return predict_pb2.PredictResponse(outputs=request.inputs)

    @contextlib.contextmanager
    def listening(self, credentials=None):
        server = grpc.server(ThreadPoolExecutor(1))
        prediction_service_pb2_grpc.add_PredictionServiceServicer_to_server(self, server)
        port = server.add_secure_port(
            "127.0.0.1:0", credentials or grpc.insecure_server_credentials()
        )
        server.start()
        try:
            yield f"127.0.0.1:{port}"
        finally:
            server.stop(None)


@pytest.fixture
def address(mock_server):
    return mock_server.address(mock_server.port)


def test_more_rows_than_a_request_holds_come_back_in_order(address):
    lengths = [1 + row % 7 for row in range(2_500)]
    with Client(address, "demo") as client:
        answers = client.predict(["abcdefg"] * len(lengths), ["x" * size for size in lengths])
        assert (client.labels, client.extracts) == (["good", "bad"], False)
    assert [answer.aspects[0].end for answer in answers] == lengths


def test_a_client_needs_no_tensorflow_and_pickles_and_a_fork_is_told_to_spawn(address):
    program = f"""
import multiprocessing, pickle, sys
sys.modules["tensorflow"] = None
from absa_tf.serving import Client
client, asked = Client({address!r}, "demo"), (["tea time"], ["tea"])
def ask_in_a_fork():
    with multiprocessing.get_context("fork").Pool(1) as pool:
        try:
            print(pool.apply_async(client.predict, asked).get(60)[0].aspects[0].term)
        except ValueError as error:
            print("spawn" in str(error))
ask_in_a_fork()
client.predict(*asked)
print(pickle.loads(pickle.dumps(client)).predict(*asked)[0].aspects[0].term)
ask_in_a_fork()
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout.split() == ["tea", "tea", "True"], done.stderr


def test_a_wrong_name_is_told_the_right_one(address):
    with Client(address, "dmeo") as client, pytest.raises(InputError, match="has 'demo'"):
        client.predict(["tea"], ["tea"])


def test_a_missing_server_is_named():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{reserved.getsockname()[1]}"
        with (
            Client(address, "demo", retries=1) as client,
            pytest.raises(InputError, match=f"{address}.*absa-tf serve"),
        ):
            client.predict(["tea"])


def test_the_deadline_ends_a_request(address, held_model):
    with Client(address, "demo", timeout=0.2) as client, pytest.raises(ServerError) as failure:
        client.run_signature("labels", TEXT)
    assert failure.value.code == grpc.StatusCode.DEADLINE_EXCEEDED


@pytest.mark.parametrize(
    ("code", "details"),
    [
        ("UNAVAILABLE", "The batch scheduling queue is full"),
        ("RESOURCE_EXHAUSTED", "Server Threadpool Exhausted"),
        ("FAILED_PRECONDITION", "Tensors with name 'x' from different tasks have different shapes"),
    ],
)
def test_a_failure_that_other_callers_caused_is_retried(code, details):
    server = Scripted(*[grpc.StatusCode[code]] * 2, details=details)
    with server.listening() as address, Client(address, "demo", retries=2) as client:
        assert client.run_signature("echo", TEXT)["text"].tolist() == [b"tea"]


@pytest.mark.parametrize(
    ("code", "attempts"), [("UNAVAILABLE", 2), ("INVALID_ARGUMENT", 1), ("FAILED_PRECONDITION", 1)]
)
def test_retries_are_bounded_and_never_for_a_wrong_request(code, attempts):
    server = Scripted(*[grpc.StatusCode[code]] * 5)
    with (
        server.listening() as address,
        Client(address, "demo", retries=1) as client,
        pytest.raises(ServerError, match=code),
    ):
        client.run_signature("echo", TEXT)
    assert len(server.requests) == attempts


def test_the_version_or_label_is_sent():
    server = Scripted()
    with server.listening() as address:
        for choice in ({}, {"version": 0}, {"label": "canary"}):
            with Client(address, "demo", **choice) as client:
                client.run_signature("echo", TEXT)
    specs = [request.model_spec for request in server.requests]
    assert [one.WhichOneof("version_choice") for one in specs] == [None, "version", "version_label"]
    assert specs[2].version_label == "canary"


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make a certificate")
def test_tls_checks_the_servers_certificate(tmp_path):
    request = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key -out certificate"
    subject = ["-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([*request.split(), *subject], cwd=tmp_path, check=True, capture_output=True)
    key, certificate = ((tmp_path / name).read_bytes() for name in ("key", "certificate"))
    with Scripted().listening(grpc.ssl_server_credentials([(key, certificate)])) as address:
        with Client(address, "demo", tls=grpc.ssl_channel_credentials(certificate)) as trusting:
            assert trusting.run_signature("echo", TEXT)["text"].tolist() == [b"tea"]
        with Client(address, "demo", tls=True, retries=0) as wary, pytest.raises(ServerError):
            wary.run_signature("echo", TEXT)


@pytest.mark.parametrize(
    "options",
    [
        {"address": "http://127.0.0.1:8501"},
        {"version": 1, "label": "canary"},
        {"timeout": 0},
        {"retries": -1},
    ],
)
def test_bad_options_are_refused(options):
    with pytest.raises(InputError):
        Client(**{"address": "127.0.0.1:8500", "name": "demo", **options})
