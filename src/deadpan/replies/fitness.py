"""The chance that a reply is fit to send, from named signs. It is fitted to graded replies."""

from collections.abc import Mapping

from msgspec import Struct

from deadpan.detection.judge import sigmoid


class Fitness(Struct, frozen=True):
    """A logistic regression. A sign that is not given counts as 0."""

    weights: dict[str, float]
    bias: float

    def odds(self, signs: Mapping[str, float]) -> float:
        """The log-odds."""
        return self.bias + sum(self.weights.get(name, 0.0) * value for name, value in signs.items())

    def chance(self, signs: Mapping[str, float]) -> float:
        """From 0 to 1, rounded as records give it."""
        return round(sigmoid(self.odds(signs)), 4)
