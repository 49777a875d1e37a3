"""Fitting the regressions that turn a reply's signs into the chance that it is fit to send."""

from collections.abc import Mapping, Sequence

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from deadpan.replies.fitness import Fitness

Graded = tuple[Mapping[str, float], bool]
"""A reply's signs, and whether it was graded fit to send."""


def fitted(graded: Sequence[Graded]) -> Fitness:
    """A logistic regression on the signs."""
    table = DictVectorizer(sparse=False)
    signs, fit = zip(*graded, strict=True)
    model = LogisticRegression(C=10, max_iter=2000).fit(table.fit_transform(signs), fit)
    weights = dict(zip(table.feature_names_, model.coef_[0].tolist(), strict=True))
    return Fitness(weights, model.intercept_.item())


def calibrated(fitness: Fitness, graded: Sequence[Graded]) -> Fitness:
    """The regression rescaled to other graded replies, by Platt's method."""
    platt = fitted([({"odds": fitness.odds(signs)}, fit) for signs, fit in graded])
    slope = platt.weights["odds"]
    weights = {name: slope * weight for name, weight in fitness.weights.items()}
    return Fitness(weights, slope * fitness.bias + platt.bias)
