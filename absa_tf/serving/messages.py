"""The parts of TF Serving's messages that the client uses. Its own classes import TensorFlow.

Only numbers and types go over the wire, and protobuf skips the fields that are not listed here.
"""

from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

SERVICE = "/tensorflow.serving.PredictionService"

# By field name: its number and its type. A list is a repeated field, and a dict a map.
_MESSAGES: dict[str, dict[str, tuple[int, Any]]] = {
    "Int64Value": {"value": (1, "int64")},
    "ModelSpec": {
        "name": (1, "string"),
        "version": (2, "Int64Value"),
        "signature_name": (3, "string"),
        "version_label": (4, "string"),
    },
    "Dim": {"size": (1, "int64")},
    "TensorShape": {"dim": (2, ["Dim"])},
    "Tensor": {
        "dtype": (1, "int32"),
        "tensor_shape": (2, "TensorShape"),
        "tensor_content": (4, "bytes"),
        "float_val": (5, ["float"]),
        "double_val": (6, ["double"]),
        "int_val": (7, ["int32"]),
        "string_val": (8, ["bytes"]),
        "int64_val": (10, ["int64"]),
        "bool_val": (11, ["bool"]),
    },
    "PredictRequest": {"model_spec": (1, "ModelSpec"), "inputs": (2, {"string": "Tensor"})},
    "PredictResponse": {"outputs": (1, {"string": "Tensor"}), "model_spec": (2, "ModelSpec")},
    "TensorInfo": {},
    "SignatureDef": {"outputs": (2, {"string": "TensorInfo"})},
    "SignatureDefMap": {"signature_def": (1, {"string": "SignatureDef"})},
    "PackedSignatures": {"value": (2, "SignatureDefMap")},  # A `google.protobuf.Any`.
    "MetadataRequest": {"model_spec": (1, "ModelSpec"), "metadata_field": (2, ["string"])},
    "MetadataResponse": {
        "model_spec": (1, "ModelSpec"),
        "metadata": (2, {"string": "PackedSignatures"}),
    },
}


def _add_field(message: Any, name: str, number: int, kind: Any) -> None:
    field = message.field.add(name=name, number=number)
    field.label = field.LABEL_OPTIONAL if isinstance(kind, str) else field.LABEL_REPEATED
    if isinstance(kind, dict):
        entry = message.nested_type.add(name=f"{name.title().replace('_', '')}Entry")
        entry.options.map_entry = True
        ((key, value),) = kind.items()
        _add_field(entry, "key", 1, key)
        _add_field(entry, "value", 2, value)
        field.type, field.type_name = field.TYPE_MESSAGE, f".{message.name}.{entry.name}"
        return
    kind = kind[0] if isinstance(kind, list) else kind
    if kind in _MESSAGES:
        field.type, field.type_name = field.TYPE_MESSAGE, f".{kind}"
    else:
        field.type = getattr(field, f"TYPE_{kind.upper()}")


def _classes() -> dict[str, Any]:
    file = descriptor_pb2.FileDescriptorProto(name="client.proto", syntax="proto3")
    for name, fields in _MESSAGES.items():
        message = file.message_type.add(name=name)
        for field, (number, kind) in fields.items():
            _add_field(message, field, number, kind)
    # A pool of its own, so that the host program can still import the real classes.
    return message_factory.GetMessages([file], descriptor_pool.DescriptorPool())


_CLASSES = _classes()
ModelSpec = _CLASSES["ModelSpec"]
PredictRequest, PredictResponse = _CLASSES["PredictRequest"], _CLASSES["PredictResponse"]
MetadataRequest, MetadataResponse = _CLASSES["MetadataRequest"], _CLASSES["MetadataResponse"]
