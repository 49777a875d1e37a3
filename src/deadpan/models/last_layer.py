"""Reading and changing the last layer of an ONNX detector, without the `onnx` package."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from deadpan.models.onnx_schema import Model

FEATURES = "features"
"""The output that `with_features` adds."""

_WEIGHTS = "classifier.weight"


def with_features(network: bytes) -> bytes:
    """The network, with what its last layer reads as one more output."""
    model = Model.FromString(network)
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
        model = Model.FromString(network)
        added = {_WEIGHTS: self.weights, "classifier.bias": self.bias}
        for stored in model.graph.initializer:
            if stored.name.removeprefix("graph.") in added:
                new = self.keep * np.frombuffer(stored.raw_data, "<f4") + added.get(stored.name, 0)
                stored.raw_data = new.astype("<f4").tobytes()
        return bytes(model.SerializeToString())
