"""Fixing the int8 scales of a network's activations.

A dynamic scale is taken from a whole call, so a text's result would depend on the others in it.
A fixed scale lets texts share a call, and with it the time spent fetching weights from memory.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto, helper, numpy_helper

from deadpan.models.runner import open_session

Inputs = Mapping[str, NDArray[np.int64]]

_TOP_CODE = 255
_UNCLIPPED = 0.9
"""The share of samples whose largest value fits. Fitting all would coarsen every other value."""


def fix_scales(model: ModelProto, samples: Sequence[Inputs]) -> None:
    """Turn each `DynamicQuantizeLinear` into a `QuantizeLinear` for the range seen on `samples`."""
    graph = model.graph
    nodes = [node for node in graph.node if node.op_type == "DynamicQuantizeLinear"]
    if not nodes:
        return
    names = [name for node in nodes for name in node.output[1:]]
    graph.output.extend(map(helper.make_empty_tensor_value_info, names))
    session = open_session(model.SerializeToString())
    del graph.output[-len(names) :]
    seen = np.array([session.run(names, dict(sample)) for sample in samples])
    scales, zeros = seen[:, ::2], seen[:, 1::2]
    below, above = (np.quantile(scales * n, _UNCLIPPED, 0) for n in (zeros, _TOP_CODE - zeros))
    for node, low, step in zip(nodes, below, (below + above) / _TOP_CODE, strict=True):
        codes, scale, zero = node.output
        node.CopyFrom(helper.make_node("QuantizeLinear", [node.input[0], scale, zero], [codes]))
        graph.initializer.append(numpy_helper.from_array(np.array(step, np.float32), scale))
        graph.initializer.append(numpy_helper.from_array(np.array(round(low / step), "B"), zero))
