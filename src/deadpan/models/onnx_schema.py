"""As much of ONNX's file format as is edited without the `onnx` package."""

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

_Field = descriptor_pb2.FieldDescriptorProto
# The fields of onnx.proto that are needed, by number. Protobuf carries the others through.
_SCHEMA: dict[str, dict[str, tuple[int, str]]] = {
    "Model": {"graph": (7, "Graph")},
    "Graph": {"node": (1, "Node[]"), "initializer": (5, "Tensor[]"), "output": (12, "Value[]")},
    "Node": {"input": (1, "string[]"), "output": (2, "string[]"), "op_type": (4, "string")},
    "Tensor": {
        "dims": (1, "int64[]"),
        "data_type": (2, "int32"),
        "name": (8, "string"),
        "raw_data": (9, "bytes"),
    },
    "Value": {"name": (1, "string")},
}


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
                field.type = getattr(_Field, f"TYPE_{kind.upper()}")
    pool = descriptor_pool.DescriptorPool()
    pool.Add(file)
    return pool


Model = message_factory.GetMessageClass(_schema().FindMessageTypeByName("Model"))
