"""The Predictor's `predict`, over gRPC."""

import random
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import grpc
import numpy as np
from tensorflow_serving.apis import get_model_metadata_pb2, model_pb2, predict_pb2
from tensorflow_serving.apis.prediction_service_pb2_grpc import PredictionServiceStub

from absa_tf.errors import InputError
from absa_tf.inference.answers import WITH_QUESTION, Arrays, SignatureAnalyzer
from absa_tf.records import AspectQueries, Prediction
from absa_tf.serving.tensors import read_tensors, write_tensors

_FIRST_PAUSE_SECONDS = 0.2
_LONGEST_PAUSE_SECONDS = 5.0
_CHANNEL_OPTIONS = [
    ("grpc.max_receive_message_length", -1),  # An answer can pass the default of 4 MiB.
    ("grpc.lb_policy_name", "round_robin"),  # A host name may stand for several replicas.
    ("grpc.initial_reconnect_backoff_ms", 100),  # The default, 1 s, outlasts the first retries.
    ("grpc.max_reconnect_backoff_ms", 2_000),
]
_REMEDIES = {
    grpc.StatusCode.UNAVAILABLE: "Check the address (gRPC, not REST) and that `absa-tf serve` runs",
    grpc.StatusCode.NOT_FOUND: "Check the version and the name: the last part of MODELS/NAME",
    grpc.StatusCode.DEADLINE_EXCEEDED: "Raise the timeout, or send less at a time",
    grpc.StatusCode.RESOURCE_EXHAUSTED: "Send less at once, or raise TF Serving's grpc_max_threads",
    grpc.StatusCode.FAILED_PRECONDITION: "Serve an `absa-tf export`; callers' inputs are [batch]",
}
# TF Serving's answers when its queue is full, and when all of its gRPC threads are taken.
_BUSY = (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.RESOURCE_EXHAUSTED)
# It says this to every caller in a batch that holds one wrongly shaped request.
_SPOILED_BATCH = "from different tasks have different shapes"


class ServerError(InputError):
    """The server could not be reached, or refused a request. `code` is the gRPC status."""

    def __init__(self, message: str, code: grpc.StatusCode = grpc.StatusCode.UNKNOWN) -> None:
        super().__init__(message)
        self.code = code


@dataclass(frozen=True)
class _Description:
    labels: tuple[str, ...]
    extracts: bool
    finds_opinions: bool
    has_topics: bool
    reads_questions: bool
    languages: tuple[str, ...]
    version: int = field(compare=False)


class Client(SignatureAnalyzer):
    """A served model. Threads can share one; it connects on first use.

    Example:
        with Client("localhost:8500", "demo") as model:
            model.predict(["Great pizza, slow service."], ["pizza"])

    Args:
        address: `HOST:PORT` of the gRPC port.
        name: The model's name on the server.
        version: A version number to ask for, instead of the newest.
        label: A version label to ask for, such as "canary".
        timeout: Seconds allowed for each request, with its retries.
        retries: How often a request is sent again while the server is away or busy.
        tls: True for TLS with the usual root certificates, or the result of
            `grpc.ssl_channel_credentials` for a private authority or a client certificate.
    """

    rows_per_call = 256  # Leaves room in the server's batches for other callers.
    characters_per_call = 100_000

    def __init__(
        self,
        address: str,
        name: str,
        *,
        version: int | None = None,
        label: str | None = None,
        timeout: float = 120.0,
        retries: int = 4,
        tls: bool | grpc.ChannelCredentials = False,
    ) -> None:
        if not address or address.startswith(("http://", "https://")):
            raise InputError(f"the address is HOST:PORT, such as localhost:8500; got {address!r}")
        if version is not None and label is not None:
            raise InputError("give a version or a label, not both")
        if timeout <= 0 or retries < 0:
            raise InputError("timeout must be above 0, and retries at least 0")
        self._address, self._timeout, self._retries = address, timeout, retries
        self._spec = model_pb2.ModelSpec(name=name, version_label=label)
        if version is not None:
            self._spec.version.value = version
        if tls:
            credentials = grpc.ssl_channel_credentials() if tls is True else tls
            self._channel = grpc.secure_channel(address, credentials, _CHANNEL_OPTIONS)
        else:
            self._channel = grpc.insecure_channel(address, _CHANNEL_OPTIONS)
        self._stub = PredictionServiceStub(self._channel)
        self._known: _Description | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._channel.close()

    @property
    def labels(self) -> list[str]:
        return list((self._known or self._describe()).labels)

    @property
    def extracts(self) -> bool:
        return (self._known or self._describe()).extracts

    @property
    def finds_opinions(self) -> bool:
        return (self._known or self._describe()).finds_opinions

    @property
    def has_topics(self) -> bool:
        return (self._known or self._describe()).has_topics

    @property
    def reads_questions(self) -> bool:
        return (self._known or self._describe()).reads_questions

    @property
    def languages(self) -> tuple[str, ...]:
        return (self._known or self._describe()).languages

    def predict(
        self,
        texts: Sequence[str],
        aspects: AspectQueries | None = None,
        *,
        explain: bool = False,
        opinions: bool = True,
        questions: str | Sequence[str | None] | None = None,
        check_language: bool = True,
    ) -> list[Prediction]:
        """The same as the Predictor's. Raises `ServerError` when the server gives no answer."""
        options: dict[str, Any] = {"explain": explain, "opinions": opinions}
        options |= {"questions": questions, "check_language": check_language}
        before = self._known or self._describe()
        try:
            answers = super().predict(texts, aspects, **options)
            if self._known == before:
                return answers
        except ServerError:
            raise
        except ValueError:
            if self._describe() == before:
                raise
        # A version with other labels or abilities took over, so what we knew no longer fits.
        return super().predict(texts, aspects, **options)

    def run_signature(self, name: str, inputs: Arrays) -> Arrays:
        response = self._predict(name, inputs)
        if self._known and self._known.version != response.model_spec.version.value:
            self._describe()
        return read_tensors(response.outputs)

    def _describe(self) -> _Description:
        request = get_model_metadata_pb2.GetModelMetadataRequest(
            model_spec=self._spec, metadata_field=["signature_def"]
        )
        metadata = self._call(self._stub.GetModelMetadata, request)
        signatures = get_model_metadata_pb2.SignatureDefMap()
        metadata.metadata["signature_def"].Unpack(signatures)
        outputs = {name for one in signatures.signature_def.values() for name in one.outputs}
        names = signatures.signature_def
        self._known = description = _Description(
            labels=self._listed("labels"),
            extracts="analyze" in names,
            reads_questions="serving_default" + WITH_QUESTION in names,
            languages=self._listed("languages") if "languages" in names else (),
            finds_opinions="opinion_count" in outputs,
            has_topics="topic" in outputs,
            version=metadata.model_spec.version.value,
        )
        return description

    def _listed(self, signature: str) -> tuple[str, ...]:
        answer = self._predict(signature, {"text": np.array([b""], dtype=object)})
        return tuple(value.decode() for value in answer.outputs[signature].string_val)

    def _predict(self, signature: str, inputs: Arrays) -> Any:
        request = predict_pb2.PredictRequest(model_spec=self._spec)
        request.model_spec.signature_name = signature
        write_tensors(inputs, request.inputs)
        return self._call(self._stub.Predict, request)

    def _call(self, method: Callable[..., Any], request: Any) -> Any:
        deadline = time.monotonic() + self._timeout
        pause, retries = _FIRST_PAUSE_SECONDS, self._retries
        while True:
            try:
                return method(request, timeout=deadline - time.monotonic())
            except grpc.RpcError as error:
                may_pass = error.code() in _BUSY or _SPOILED_BATCH in (error.details() or "")
                if not (may_pass and retries) or time.monotonic() + pause >= deadline:
                    raise self._explained_error(error) from None
            time.sleep(pause * random.uniform(0.5, 1))  # Refused callers must not return as one.
            pause, retries = min(2 * pause, _LONGEST_PAUSE_SECONDS), retries - 1

    def _explained_error(self, error: grpc.RpcError) -> ServerError:
        code = error.code()
        cause = f"no answer from model {self._spec.name!r} at {self._address}"
        remedy = f". {_REMEDIES[code]}" if code in _REMEDIES else ""
        return ServerError(f"{cause} ({code.name}: {error.details()}){remedy}", code)
