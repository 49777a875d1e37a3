"""Reading and changing the last layer of an ONNX detector, without the `onnx` package."""

from typing import NamedTuple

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


class LastLayer(NamedTuple):
    """A new logit: `keep` times the old one, plus `weights` times the features, plus `bias`."""

    keep: float
    weights: NDArray[np.float64]
    bias: float

    def written_into(self, network: bytes) -> bytes:
        """The network that gives this logit. Its last layer, and its graph's, are in float."""
        model = _Model.FromString(network)
        added = {_WEIGHTS: self.weights, "classifier.bias": self.bias}
        for stored in model.graph.initializer:
            if stored.name.removeprefix("graph.") in added:
                new = self.keep * np.frombuffer(stored.raw_data, "<f4") + added.get(stored.name, 0)
                stored.raw_data = new.astype("<f4").tobytes()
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
