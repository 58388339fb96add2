"""The Predictor's `predict`, over gRPC."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import grpc
import numpy as np

from absa_tf.data.topics import TopicSource
from absa_tf.errors import InputError
from absa_tf.inference.abilities import Abilities
from absa_tf.inference.answers import NAME_VECTORS, WITH_QUESTION, Arrays, SignatureAnalyzer
from absa_tf.records import AspectQueries, Prediction
from absa_tf.serving import messages
from absa_tf.serving.connection import Connection, ServerError
from absa_tf.serving.tensors import read_tensors, write_tensors
from absa_tf.serving.versions import IDENTITY

__all__ = ["Client", "ServerError"]

_TOPIC_BYTES_PER_CALL = 4 * 2**20
_NO_SUCH_SIGNATURE = grpc.StatusCode.FAILED_PRECONDITION


@dataclass(frozen=True)
class _Description:
    abilities: Abilities
    version: int = field(compare=False)
    identity: tuple[str, ...] = field(compare=False)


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
    repeat_cost = 1.0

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
        self._connection = Connection(address, name, timeout, retries, tls)
        self._spec: dict[str, Any] = {"name": name, "version_label": label}
        self._spec["version"] = None if version is None else {"value": version}
        self._known: _Description | None = None
        self._last_encoded: tuple[tuple[str, ...], bytes | None] = (), None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._connection.close()

    @property
    def abilities(self) -> Abilities:  # type: ignore[override]
        return (self._known or self._describe()).abilities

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
            answers = SignatureAnalyzer.predict(self._matching(before), texts, aspects, **options)
            # A new export can take the number of one that was removed.
            if (known := self._known or before).identity and known.identity != self._identity():
                self._describe()
            # Topics' vectors from the version before would mean nothing to this one.
            if self._known == before and (not self._topics or self._known is before):
                return answers
        except ValueError as error:
            is_lasting = isinstance(error, ServerError) and error.code != _NO_SUCH_SIGNATURE
            if is_lasting or self._describe() == before:
                raise
        # A version with other labels or abilities took over, so what we knew no longer fits.
        current = self._matching(self._known or before)
        return SignatureAnalyzer.predict(current, texts, aspects, **options)

    def _matching(self, known: _Description) -> Self:
        """This client, or a copy whose topics' vectors are those of the version `known`."""
        if not self._topics:
            return self
        identity, encoded = self._last_encoded
        if identity != known.identity:
            encoded = self.topics_input(self._topics)
            self._last_encoded = known.identity, encoded
        other = copy.copy(self)  # Another thread may meet another version meanwhile.
        other._encoded_topics = encoded
        return other

    def with_topics(self, topics: TopicSource) -> Self:
        """A client with these topics in place of the export's. The two share one connection."""
        known, other = self._known or self._describe(), super().with_topics(topics)
        other._last_encoded = known.identity, other._encoded_topics
        rows = _TOPIC_BYTES_PER_CALL // len(other._encoded_topics or b"-")
        other.rows_per_call = max(min(rows, Client.rows_per_call), 1)
        return other

    def run_signature(self, name: str, inputs: Arrays) -> Arrays:
        if "topics" in inputs:  # A server batches callers by row, so every row needs its own.
            inputs = inputs | {"topics": inputs["topics"].repeat(len(inputs["text"]))}
        response = self._predict(name, inputs)
        if self._known and self._known.version != response.model_spec.version.value:
            self._describe()
        return read_tensors(response.outputs)

    def _describe(self) -> _Description:
        request = messages.MetadataRequest(model_spec=self._spec, metadata_field=["signature_def"])
        metadata = self._connection.call("GetModelMetadata", request, messages.MetadataResponse)
        signatures = metadata.metadata["signature_def"].value.signature_def
        identity = self._identity() if IDENTITY in signatures else ()
        outputs = {*signatures["serving_default"].outputs}
        outputs |= {*signatures["analyze"].outputs} if "analyze" in signatures else set()
        abilities = Abilities(
            labels=self._listed("labels"),
            extracts="analyze" in signatures,
            finds_opinions="opinion_count" in outputs,
            reads_questions="serving_default" + WITH_QUESTION in signatures,
            takes_topics=NAME_VECTORS in signatures,
            has_topics="topic" in outputs,
            embeds="embed" in signatures,
            languages=self._listed("languages") if "languages" in signatures else (),
            uses_records="records" in signatures,
        )
        version = metadata.model_spec.version.value
        self._known = description = _Description(abilities, version, identity)
        return description

    def _identity(self) -> tuple[str, ...]:
        try:
            return self._listed(IDENTITY)
        except ServerError as error:
            if error.code != _NO_SUCH_SIGNATURE:
                raise
            return ()

    def _listed(self, signature: str) -> tuple[str, ...]:
        answer = self._predict(signature, {"text": np.array([b""], dtype=object)})
        return tuple(value.decode() for value in answer.outputs[signature].string_val)

    def _predict(self, signature: str, inputs: Arrays) -> Any:
        request = messages.PredictRequest(model_spec=self._spec | {"signature_name": signature})
        write_tensors(inputs, request.inputs)
        return self._connection.call("Predict", request, messages.PredictResponse)
