"""What gRPC and REST share: which version answers, and which requests are refused."""

from collections.abc import Collection, Iterable
from typing import Any

from grpc import StatusCode
from tensorflow.core.protobuf import error_codes_pb2
from tensorflow_serving.apis.get_model_metadata_pb2 import GetModelMetadataResponse, SignatureDefMap
from tensorflow_serving.apis.get_model_status_pb2 import GetModelStatusResponse, ModelVersionStatus
from tensorflow_serving.apis.model_pb2 import ModelSpec

from absa_tf.inference.answers import Arrays
from absa_tf.inference.padding import TOO_WIDE, fits_padded, is_padded
from absa_tf.records import MAX_REQUEST_ROWS, MAX_TEXT_CHARACTERS
from absa_tf.serving.embedded.batching import Batcher
from absa_tf.serving.embedded.refusal import Refusal
from absa_tf.serving.embedded.watcher import Version, Watcher


class Service:
    def __init__(self, name: str, watcher: Watcher, batcher: Batcher) -> None:
        self._name, self._watcher, self._batcher = name, watcher, batcher

    def signature(self, spec: ModelSpec) -> Any:
        """The `SignatureDef` that a request names.

        Await nothing between this and `predict`, or the version could change in between.
        """
        signatures = self._version(spec).model.signatures
        if (name := _signature_name(spec)) not in signatures:
            message = f"no signature {name[:100]!r}; the model has {sorted(signatures)}"
            raise Refusal(message, StatusCode.FAILED_PRECONDITION)
        return signatures[name]

    async def predict(self, spec: ModelSpec, inputs: Arrays) -> tuple[ModelSpec, Arrays]:
        """The version and signature that answered, and the outputs."""
        if len({len(array) for array in inputs.values()}) > 1:
            raise Refusal("every input needs the same number of rows")
        (number, model, _), signature = self._version(spec), _signature_name(spec)
        if is_padded(signature):
            _check_padded_size(inputs["text"])
        outputs = await self._batcher.submit(model, signature, inputs)
        answered = ModelSpec(name=self._name, version={"value": number}, signature_name=signature)
        return answered, outputs

    def metadata(self, spec: ModelSpec) -> GetModelMetadataResponse:
        number, model, _ = self._version(spec)
        response = GetModelMetadataResponse(
            model_spec=ModelSpec(name=self._name, version={"value": number})
        )
        response.metadata["signature_def"].Pack(SignatureDefMap(signature_def=model.signatures))
        return response

    def status(self, spec: ModelSpec) -> GetModelStatusResponse:
        self._check_name(spec)
        current = self._watcher.current.number
        states = [
            ModelVersionStatus(version=current, state="AVAILABLE", status={}),
            *(
                ModelVersionStatus(
                    version=number,
                    state="END",
                    status={"error_code": error_codes_pb2.UNKNOWN, "error_message": why.reason},
                )
                for number, why in self._watcher.failures.items()
                if number != current
            ),
        ]
        if spec.HasField("version"):
            states = [state for state in states if state.version == spec.version.value]
        if not states:
            raise _no_such_version(spec, current)
        return GetModelStatusResponse(model_version_status=states)

    def _version(self, spec: ModelSpec) -> Version:
        self._check_name(spec)
        if spec.version_label:
            raise Refusal("unknown version label: labels need TF Serving and its model config")
        current = self._watcher.current
        if spec.HasField("version") and spec.version.value != current.number:
            raise _no_such_version(spec, current.number)
        return current

    def _check_name(self, spec: ModelSpec) -> None:
        if not spec.name:
            raise Refusal(f"the request names no model; this server has {self._name!r}")
        if spec.name != self._name:
            message = f"no model {spec.name[:100]!r}; this server has {self._name!r}"
            raise Refusal(message, StatusCode.NOT_FOUND)


def check_input_names(signature: Any, names: Collection[str]) -> None:
    if set(names) != set(signature.inputs):
        got = str(sorted(names))[:200]
        raise Refusal(f"the signature takes the inputs {sorted(signature.inputs)}; got {got}")


def check_row_count(rows: int) -> None:
    if not 0 <= rows <= MAX_REQUEST_ROWS:
        raise Refusal(f"a request may hold {MAX_REQUEST_ROWS:,} rows; got {rows:,}")


def _check_padded_size(texts: Iterable[bytes]) -> None:
    """The graph sees a large request only in parts, so it cannot refuse the whole."""
    lengths = [len(text.decode(errors="replace")) for text in texts]
    read = [length for length in lengths if length <= MAX_TEXT_CHARACTERS]
    if read and not fits_padded(len(lengths), max(read), sum(read)):
        raise Refusal(f"row {lengths.index(max(read))}: {TOO_WIDE}")


def _signature_name(spec: ModelSpec) -> str:
    return spec.signature_name or "serving_default"


def _no_such_version(spec: ModelSpec, current: int) -> Refusal:
    message = f"version {spec.version.value} is not being served; version {current} is"
    return Refusal(message, StatusCode.NOT_FOUND)
