"""Writing int8 ONNX graphs with onnxruntime's fused operators.

A traced export has to be pattern-matched back into fused attention, which breaks as libraries
change. Writing the few operators directly always gives the fast graph. Activations are
(texts, length, width) throughout, and a call's texts all have the same length.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper
from torch import nn
from transformers import PretrainedConfig

from deadpan.models.quantise import Array, joined, matrix_in_int8, positions, table_in_int8
from deadpan.training import four_bits
from deadpan.training.scales import Inputs, fix_scales

Outputs = dict[str, tuple[str, int]]
"""Each output's name, with its value and type."""

FLOAT, INT64 = TensorProto.FLOAT, TensorProto.INT64
_FUSED = {"Gelu", "MatMulIntegerToFloat", "QAttention"}


class Graph:
    """A graph under construction. Methods take and return the names of values."""

    def __init__(self, network: nn.Module) -> None:
        self.weights = {k: v.detach().cpu().numpy() for k, v in network.state_dict().items()}
        self._nodes: list[Any] = []
        self._constants: dict[str, TensorProto] = {}

    def constant(self, value: Array | Sequence[int] | int, name: str = "") -> str:
        """Store a value; Python integers become int64."""
        name = name or f"c{len(self._constants)}"
        array = np.asarray(value, dtype=getattr(value, "dtype", np.int64))
        self._constants[name] = numpy_helper.from_array(array, name)
        return name

    def weight(self, name: str) -> str:
        """Store one of the network's parameters as it is."""
        return self.constant(self.weights[name], name)

    def ops(self, kind: str, count: int, *inputs: str, **attributes: Any) -> list[str]:  # noqa: ANN401
        """Add an operator with `count` outputs."""
        outputs = [f"v{len(self._nodes)}.{index}" for index in range(count)]
        domain = "com.microsoft" if kind in _FUSED else None
        self._nodes.append(helper.make_node(kind, inputs, outputs, domain=domain, **attributes))
        return outputs

    def op(self, kind: str, *inputs: str, **attributes: object) -> str:
        """Add an operator with one output."""
        return self.ops(kind, 1, *inputs, **attributes)[0]

    def axis(self, x: str, place: int) -> str:
        """`x` with a new axis of length 1."""
        return self.op("Unsqueeze", x, self.constant([place]))

    def transposed(self, x: str) -> str:
        """`x` with its last two axes, of three, swapped."""
        return self.op("Transpose", x, perm=[0, 2, 1])

    def as_float(self, x: str) -> str:
        """`x` in 32-bit floats."""
        return self.op("Cast", x, to=FLOAT)

    def product(self, x: str, matrix: Array, bias: Array | None = None, name: str = "") -> str:
        """x @ matrix.T + bias in int8, for an (out, in) matrix."""
        offset = [] if bias is None else ["", self.constant(bias, name and f"{name}.bias")]
        stored, scales = self._quantised(matrix, name)
        codes, scale, zero = self.ops("DynamicQuantizeLinear", 3, x)
        return self.op("MatMulIntegerToFloat", codes, stored, scale, scales, zero, *offset)

    def linear(self, x: str, name: str) -> str:
        """One of the network's linear layers, in int8."""
        bias = self.weights.get(f"{name}.bias")
        return self.product(x, self.weights[f"{name}.weight"], bias, name)

    def exact_linear(self, x: str, name: str) -> str:
        """A linear layer with few outputs, in float.

        A matrix product would pick its kernel, and so its rounding, by the number of texts.
        """
        rows = self.axis(x, -2)
        terms = self.op("Mul", rows, self.weight(f"{name}.weight"))
        total = self.op("ReduceSum", terms, self.constant([-1]), keepdims=0)
        return self.op("Add", total, self.weight(f"{name}.bias"))

    def total(self, x: str) -> str:
        """The sum over each text's positions, (texts, width), added in the same order always."""
        running = self.op("CumSum", x, self.constant(1))
        return self.op("Gather", running, self.constant(-1), axis=1)

    def lookup(self, ids: str, name: str) -> str:
        """Rows of an embedding table: in four bits if that loses nothing, and else in int8."""
        table = self.weights[f"{name}.weight"]
        packed, steps = four_bits.pack(table)
        if np.array_equal(four_bits.unpack(packed, steps), table):
            return self._unpacked(ids, packed, steps, name)
        codes, scales = table_in_int8(table)
        stored = self.constant(codes, f"{name}.weight")
        rows = self.as_float(self.op("Gather", stored, ids))
        return self.op("Mul", rows, self.op("Gather", self.constant(scales, f"{name}.scale"), ids))

    def encoder(self, pieces: str, name: str, config: PretrainedConfig) -> list[str]:
        """The hidden states of a BERT or RoBERTa encoder, from its embeddings to its last layer."""
        return self.stack(self.lookup(pieces, f"{name}.embeddings.word_embeddings"), name, config)

    def stack(self, x: str, name: str, config: PretrainedConfig, lengths: str = "") -> list[str]:
        """`encoder`, for input that is already embedded, and is padding beyond `lengths`."""
        embeddings = f"{name}.embeddings"
        table = positions(
            self.weights.__getitem__, embeddings, config.model_type, config.pad_token_id
        )
        places = self.op(
            "Slice",
            self.constant(table, f"{embeddings}.positions"),
            self.constant([0]),
            self.op("Shape", x, start=1, end=2),
            self.constant([1]),
        )
        states = [self._add_and_norm(x, places, embeddings, config)]
        for index in range(config.num_hidden_layers):
            states.append(self._layer(states[-1], f"{name}.encoder.layer.{index}", config, lengths))
        return states

    def serialise(
        self, inputs: Sequence[str], outputs: Outputs, samples: Sequence[Inputs]
    ) -> bytes:
        """The finished model. The activations' scales are fixed on any `samples`, one text each."""
        renames = [helper.make_node("Identity", [v], [name]) for name, (v, _) in outputs.items()]
        graph = helper.make_graph(
            self._nodes + renames,
            "deadpan",
            [helper.make_tensor_value_info(n, INT64, ["texts", None]) for n in inputs],
            [helper.make_tensor_value_info(n, kind, None) for n, (_, kind) in outputs.items()],
            list(self._constants.values()),
        )
        versions = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        model = helper.make_model(graph, opset_imports=versions, ir_version=8)
        if samples:
            fix_scales(model, samples)
        return bytes(model.SerializeToString())

    def _unpacked(self, ids: str, packed: Array, steps: Array, name: str) -> str:
        """`four_bits.unpack`, for the rows that are looked up."""
        pairs, scales = (
            self.as_float(self.op("Gather", stored, ids))
            for stored in (
                self.constant(packed, f"{name}.weight"),
                self.constant(steps, f"{name}.scale"),
            )
        )
        sixteen, zero = (self.constant(np.array(n, np.float32)) for n in (16, four_bits.ZERO))
        high = self.op("Floor", self.op("Div", pairs, sixteen))
        low = self.op("Sub", pairs, self.op("Mul", high, sixteen))
        codes = self.op("Sub", self.op("Concat", high, low, axis=-1), zero)
        return self.op("Reshape", self.op("Mul", codes, scales), self.constant([0, 0, -1]))

    def _quantised(self, matrix: Array, name: str) -> tuple[str, str]:
        codes, scales = matrix_in_int8(matrix)
        return (
            self.constant(codes, name and f"{name}.weight"),
            self.constant(scales, name and f"{name}.scale"),
        )

    def _add_and_norm(self, x: str, skip: str, name: str, config: PretrainedConfig) -> str:
        gain, offset = (self.weight(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        # onnxruntime's fused SkipLayerNormalization is four times slower than these two.
        both = self.op("Add", x, skip)
        return self.op("LayerNormalization", both, gain, offset, epsilon=config.layer_norm_eps)

    def _layer(self, x: str, name: str, config: PretrainedConfig, lengths: str) -> str:
        attention = f"{name}.attention.self"
        matrix, bias = (
            joined(self.weights.__getitem__, attention, part) for part in ("weight", "bias")
        )
        stored, scales = self._quantised(matrix, attention)
        codes, scale, zero = self.ops("DynamicQuantizeLinear", 3, x)
        offset = self.constant(bias, f"{attention}.bias")
        heads = config.num_attention_heads
        mixed = self.op(
            "QAttention", codes, stored, offset, scale, scales, lengths, zero, num_heads=heads
        )
        mixed = self.linear(mixed, f"{name}.attention.output.dense")
        x = self._add_and_norm(mixed, x, f"{name}.attention.output", config)
        wide = self.op("Gelu", self.linear(x, f"{name}.intermediate.dense"))
        return self._add_and_norm(
            self.linear(wide, f"{name}.output.dense"), x, f"{name}.output", config
        )
