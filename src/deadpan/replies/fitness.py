"""The chance that a reply is fit to send, from named signs. It is fitted to graded replies."""

from collections.abc import Mapping

import numpy as np
from msgspec import Struct

from deadpan.detection.judge import sigmoid


class Layer(Struct, frozen=True):
    """A linear map, with one row of `weights` for each input."""

    weights: list[list[float]]
    bias: list[float]


class Network(Struct, frozen=True):
    """Layers with a ReLU between them. The first reads the `signs`, in that order."""

    signs: list[str]
    layers: list[Layer]


class Fitness:
    """A network, ready to run. A sign that is not given counts as 0."""

    def __init__(self, network: Network) -> None:
        self._signs = network.signs
        self._layers = [(np.array(each.weights), np.array(each.bias)) for each in network.layers]

    def odds(self, signs: Mapping[str, float]) -> float:
        """The log-odds."""
        values = np.array([signs.get(name, 0.0) for name in self._signs])
        *hidden, (weights, bias) = self._layers
        for inner, offset in hidden:
            values = np.maximum(values @ inner + offset, 0)
        return float((values @ weights + bias)[0])

    def chance(self, signs: Mapping[str, float]) -> float:
        """From 0 to 1, rounded as records give it."""
        return round(sigmoid(self.odds(signs)), 4)
