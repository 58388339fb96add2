"""TF Serving's Predict, GetModelMetadata and GetModelStatus."""

import functools
from collections.abc import Awaitable, Callable
from typing import Any

import grpc
import tensorflow as tf
from tensorflow_serving.apis import model_service_pb2_grpc, prediction_service_pb2_grpc
from tensorflow_serving.apis.predict_pb2 import PredictResponse

from absa_tf.inference.answers import Arrays
from absa_tf.serving.embedded import stalls
from absa_tf.serving.embedded.batching import MAX_REQUEST_BYTES
from absa_tf.serving.embedded.refusal import Refusal
from absa_tf.serving.embedded.service import Service, check_input_names, check_row_count
from absa_tf.serving.tensors import read_tensors, write_tensors


def grpc_server(service: Service) -> grpc.aio.Server:
    stall_ms = int(1000 * stalls.STALL_SECONDS)
    server = grpc.aio.server(
        options=[
            ("grpc.max_receive_message_length", MAX_REQUEST_BYTES),
            ("grpc.so_reuseport", 0),  # Or a second server would silently share the port.
            ("grpc.server_handshake_timeout_ms", stall_ms),
            ("grpc.max_connection_idle_ms", stall_ms),  # Clients connect again by themselves.
            ("grpc.keepalive_time_ms", stall_ms),  # Pings find a caller who froze in a call.
            ("grpc.keepalive_timeout_ms", stall_ms),
            ("grpc.http2.ping_timeout_ms", stall_ms),
        ]
    )
    methods = _Methods(service)
    prediction_service_pb2_grpc.add_PredictionServiceServicer_to_server(methods, server)
    model_service_pb2_grpc.add_ModelServiceServicer_to_server(methods, server)
    return server


def _rpc(method: Callable[[Any, Any], Awaitable[Any]]) -> Callable[..., Awaitable[Any]]:
    @functools.wraps(method)
    async def answer(self: Any, request: Any, context: grpc.aio.ServicerContext) -> Any:
        try:
            return await method(self, request)
        except Refusal as refusal:
            await context.abort(refusal.code, str(refusal))

    return answer


class _Methods(
    prediction_service_pb2_grpc.PredictionServiceServicer,
    model_service_pb2_grpc.ModelServiceServicer,
):
    def __init__(self, service: Service) -> None:
        self._service = service

    @_rpc
    async def Predict(self, request: Any) -> Any:
        signature = self._service.signature(request.model_spec)
        wanted = set(request.output_filter or signature.outputs)
        if not wanted.issubset(signature.outputs):
            raise Refusal(f"output_filter may name only {sorted(signature.outputs)}")
        inputs = _inputs(signature, request.inputs)
        answered, outputs = await self._service.predict(request.model_spec, inputs)
        response = PredictResponse(model_spec=answered)
        write_tensors({name: outputs[name] for name in wanted}, response.outputs)
        return response

    @_rpc
    async def GetModelMetadata(self, request: Any) -> Any:
        if set(request.metadata_field) != {"signature_def"}:
            raise Refusal('metadata_field must be "signature_def"')
        return self._service.metadata(request.model_spec)

    @_rpc
    async def GetModelStatus(self, request: Any) -> Any:
        return self._service.status(request.model_spec)


def _inputs(signature: Any, tensors: Any) -> Arrays:
    check_input_names(signature, tensors)
    for name, tensor in tensors.items():
        dtype = signature.inputs[name].dtype
        if tensor.dtype != dtype or len(tensor.tensor_shape.dim) != 1:
            raise Refusal(f"input {name!r} must be {tf.as_dtype(dtype).name} with shape [batch]")
        # Before decoding, which allocates whatever the shape claims.
        check_row_count(tensor.tensor_shape.dim[0].size)
        if dtype == tf.string.as_datatype_enum and tensor.tensor_content:
            raise Refusal(f"the strings of input {name!r} belong in string_val")
    try:
        return read_tensors(tensors)
    except ValueError:
        raise Refusal("an input's values do not fit its shape") from None
