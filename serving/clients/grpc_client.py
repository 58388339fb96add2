"""Ask a served model about a text. Needs only `pip install tensorflow-serving-api`.

    python grpc_client.py localhost:8500 demo "Great pizza, slow service." pizza service

With no aspects, a model that extracts finds them itself.
"""

import json
import sys
from collections.abc import Iterator
from typing import Any

import grpc
import tensorflow as tf
from tensorflow_serving.apis import predict_pb2, prediction_service_pb2_grpc


def call(address: str, name: str, signature: str, **inputs: list[str]) -> dict[str, Any]:
    request = predict_pb2.PredictRequest()
    request.model_spec.name = name
    request.model_spec.signature_name = signature
    for key, values in inputs.items():
        request.inputs[key].CopyFrom(tf.make_tensor_proto(values, tf.string))
    with grpc.insecure_channel(address) as channel:
        response = prediction_service_pb2_grpc.PredictionServiceStub(channel).Predict(request, 30)
    return {key: tf.make_ndarray(tensor).tolist() for key, tensor in response.outputs.items()}


def classify(address: str, name: str, text: str, aspects: list[str]) -> Iterator[dict[str, Any]]:
    answer = call(address, name, "serving_default", text=[text] * len(aspects), aspect=aspects)
    for row, aspect in enumerate(aspects):
        if answer["status"][row] == b"ok":
            yield {"term": aspect, "polarity": answer["polarity"][row].decode()}
        else:
            yield {"term": aspect, "error": answer["status"][row].decode()}


def analyze(address: str, name: str, text: str) -> Iterator[dict[str, Any]]:
    record = json.loads(call(address, name, "records", text=[text])["record"][0])
    if record["error"]:
        yield {"error": record["error"]}
    for aspect in record["aspects"]:
        yield {"term": aspect["term"], "polarity": aspect["polarity"]}


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    address, name, text, *aspects = sys.argv[1:]
    for found in (
        classify(address, name, text, aspects) if aspects else analyze(address, name, text)
    ):
        print(json.dumps(found))
