"""Reading and changing the last layer of an ONNX detector, without the `onnx` package."""

import numpy as np
from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
from numpy.typing import NDArray

FEATURES = "features"
"""The output that `with_features` adds."""

_WEIGHTS = "classifier.weight"
_Field = descriptor_pb2.FieldDescriptorProto
# The fields of onnx.proto that are needed here, by number. Protobuf carries the others through.
_SCHEMA: dict[str, dict[str, tuple[int, str]]] = {
    "Model": {"graph": (7, "Graph")},
    "Graph": {"node": (1, "Node[]"), "initializer": (5, "Tensor[]"), "output": (12, "Value[]")},
    "Node": {"input": (1, "string[]"), "output": (2, "string[]"), "op_type": (4, "string")},
    "Tensor": {"name": (8, "string"), "raw_data": (9, "bytes")},
    "Value": {"name": (1, "string")},
}


def with_features(network: bytes) -> bytes:
    """The network, with what its last layer reads as one more output."""
    model = _Model.FromString(network)
    product = next(node for node in model.graph.node if _WEIGHTS in node.input)
    model.graph.node.add(op_type="Identity", input=product.input[:1], output=[FEATURES])
    model.graph.output.add(name=FEATURES)
    return bytes(model.SerializeToString())


def with_weights_moved(network: bytes, change: NDArray[np.float64]) -> bytes:
    """The network, with `change` added to its last layer's weights, which are stored in float."""
    model = _Model.FromString(network)
    stored = next(each for each in model.graph.initializer if each.name == _WEIGHTS)
    stored.raw_data = (np.frombuffer(stored.raw_data, "<f4") + change).astype("<f4").tobytes()
    return bytes(model.SerializeToString())


def _schema() -> descriptor_pool.DescriptorPool:
    file = descriptor_pb2.FileDescriptorProto(name="onnx-in-part.proto")
    for message, fields in _SCHEMA.items():
        described = file.message_type.add(name=message)
        for name, (number, kind) in fields.items():
            label = _Field.LABEL_REPEATED if kind.endswith("[]") else _Field.LABEL_OPTIONAL
            field = described.field.add(name=name, number=number, label=label)
            kind = kind.removesuffix("[]")
            if kind in _SCHEMA:
                field.type, field.type_name = _Field.TYPE_MESSAGE, kind
            else:
                field.type = _Field.TYPE_STRING if kind == "string" else _Field.TYPE_BYTES
    pool = descriptor_pool.DescriptorPool()
    pool.Add(file)
    return pool


_Model = message_factory.GetMessageClass(_schema().FindMessageTypeByName("Model"))
