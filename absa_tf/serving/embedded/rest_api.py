"""TF Serving's REST routes for status, metadata and predict."""

import base64
import json
from typing import Any

import numpy as np
import tensorflow as tf
from aiohttp import web
from aiohttp.typedefs import Handler
from google.protobuf import json_format
from grpc import StatusCode
from tensorflow_serving.apis.model_pb2 import ModelSpec

from absa_tf.inference.answers import Arrays
from absa_tf.serving.embedded.batching import MAX_REQUEST_BYTES
from absa_tf.serving.embedded.refusal import Refusal
from absa_tf.serving.embedded.service import Service, check_input_names, check_row_count
from absa_tf.serving.embedded.stalls import waiting_for_model

_MODEL = "/v1/models/{name:[^/:]+}"
_ROUTES = (_MODEL, _MODEL + "/versions/{version:[0-9]{1,18}}", _MODEL + "/labels/{label:[^/:]+}")
_HTTP_STATUS = {
    StatusCode.INVALID_ARGUMENT: 400,
    StatusCode.FAILED_PRECONDITION: 400,
    StatusCode.NOT_FOUND: 404,
    StatusCode.RESOURCE_EXHAUSTED: 413,
    StatusCode.INTERNAL: 500,
    StatusCode.UNAVAILABLE: 503,
}


def rest_application(service: Service) -> web.Application:
    async def status(request: web.Request) -> web.Response:
        return web.json_response(_as_json(service.status(_spec(request))))

    async def metadata(request: web.Request) -> web.Response:
        answer = _as_json(service.metadata(_spec(request)))
        del answer["metadata"]["signature_def"]["@type"]
        return web.json_response(answer)

    async def predict(request: web.Request) -> web.Response:
        body = _parse(await request.read())
        spec = _spec(request, body.get("signature_name", ""))
        with waiting_for_model(request.transport):
            _, outputs = await service.predict(spec, _inputs(service.signature(spec), body))
        return web.json_response(_answer(outputs, by_row="instances" in body), dumps=_dumps)

    application = web.Application(client_max_size=MAX_REQUEST_BYTES, middlewares=[_json_errors])
    for route in _ROUTES:
        application.router.add_get(route, status)
        application.router.add_get(f"{route}/metadata", metadata)
        application.router.add_post(f"{route}:predict", predict)
    return application


@web.middleware
async def _json_errors(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        if (request.content_length or 0) > MAX_REQUEST_BYTES:  # No need to read it first.
            raise web.HTTPRequestEntityTooLarge(MAX_REQUEST_BYTES, request.content_length or 0)
        return await handler(request)
    except Refusal as refusal:
        return web.json_response({"error": str(refusal)}, status=_HTTP_STATUS[refusal.code])
    except web.HTTPClientError as error:
        return web.json_response({"error": error.text}, status=error.status)


def _spec(request: web.Request, signature: str = "") -> ModelSpec:
    path = request.match_info
    version = {"value": int(path["version"])} if "version" in path else None
    try:
        return ModelSpec(
            name=path["name"],
            version=version,
            version_label=path.get("label"),
            signature_name=signature,
        )
    except (TypeError, ValueError):
        raise Refusal("the model name, the label and signature_name must be text") from None


def _as_json(message: Any) -> dict[str, Any]:
    return json_format.MessageToDict(
        message, always_print_fields_with_no_presence=True, preserving_proto_field_name=True
    )


def _parse(content: bytes) -> dict[str, Any]:
    try:
        body = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise Refusal(f"the body is not JSON: {error}") from None
    if not isinstance(body, dict) or ("instances" in body) == ("inputs" in body):
        raise Refusal('the body must be an object with either "instances" or "inputs"')
    return body


def _inputs(signature: Any, body: dict[str, Any]) -> Arrays:
    def named(value: Any) -> dict[str, Any]:
        """A signature's only input needs no name."""
        if not isinstance(value, dict) or _is_base64(value):
            if len(signature.inputs) > 1:
                raise Refusal(f"name the inputs: {sorted(signature.inputs)}")
            return dict.fromkeys(signature.inputs, value)
        check_input_names(signature, value)
        return value

    if "inputs" in body:
        columns = named(body["inputs"])
    else:
        rows = [named(row) for row in _rows("instances", body["instances"])]
        columns = {name: [row[name] for row in rows] for name in signature.inputs}
    return {
        name: _array(name, tf.as_dtype(signature.inputs[name].dtype), _rows(name, values))
        for name, values in columns.items()
    }


def _rows(name: str, values: Any) -> list[Any]:
    if not isinstance(values, list) or not values:
        raise Refusal(f"{name!r} must be a list with one entry for each row")
    check_row_count(len(values))
    return values


def _array(name: str, dtype: tf.DType, values: list[Any]) -> np.ndarray:
    try:
        convert = _bytes if dtype == tf.string else _integer
        return np.array([convert(value) for value in values], dtype.as_numpy_dtype)
    except (TypeError, ValueError, OverflowError):
        raise Refusal(f"every value of input {name!r} must be of type {dtype.name}") from None


def _bytes(value: Any) -> bytes:
    if _is_base64(value):
        return base64.b64decode(value["b64"], validate=True)
    # A lone surrogate becomes invalid UTF-8, which the graph reports for that row alone.
    return str.encode(value, "utf-8", "surrogatepass")


def _integer(value: Any) -> int:
    if type(value) is not int:  # NumPy would quietly take 1.5, "1" and true.
        raise TypeError
    return value


def _is_base64(value: Any) -> bool:
    return isinstance(value, dict) and value.keys() == {"b64"}


def _answer(outputs: Arrays, by_row: bool) -> dict[str, Any]:
    columns = {name: array.tolist() for name, array in outputs.items()}
    key = "predictions" if by_row else "outputs"
    if len(columns) == 1:  # An only output goes without its name.
        return {key: columns.popitem()[1]}
    if not by_row:
        return {key: columns}
    rows = zip(*columns.values(), strict=True)
    return {key: [dict(zip(columns, row, strict=True)) for row in rows]}


def _dumps(answer: Any) -> str:
    return json.dumps(answer, default=lambda text: text.decode(errors="replace"))
