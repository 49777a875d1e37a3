"""Fitting the networks that turn a reply's signs into the chance that it is fit to send."""

from collections.abc import Mapping, Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler

from deadpan.replies.fitness import Fitness, Layer, Network

Graded = tuple[Mapping[str, float], bool]
"""A reply's signs, and whether it was graded fit to send."""


def fitted(graded: Sequence[Graded], hidden: tuple[int, ...]) -> Network:
    """A network with these `hidden` widths. With none, it is logistic regression."""
    names = sorted({name for signs, _ in graded for name in signs})
    table = np.array([[signs.get(name, 0.0) for name in names] for signs, _ in graded])
    scaler = StandardScaler().fit(table)
    model = MLPClassifier(hidden, alpha=0.03, learning_rate_init=0.005, random_state=0)
    model.fit(scaler.transform(table), [fit for _, fit in graded])
    weights, biases = list(model.coefs_), list(model.intercepts_)
    weights[0] = weights[0] / scaler.scale_[:, None]
    biases[0] = biases[0] - scaler.mean_ @ weights[0]
    pairs = zip(weights, biases, strict=True)
    return Network(names, [Layer(w.round(5).tolist(), b.round(5).tolist()) for w, b in pairs])


def calibrated(network: Network, graded: Sequence[Graded]) -> Network:
    """The network with its last layer rescaled to other graded replies, by Platt's method."""
    fitness = Fitness(network)
    odds = [[fitness.odds(signs)] for signs, _ in graded]
    platt = LogisticRegression(C=100).fit(odds, [fit for _, fit in graded])
    slope, intercept = platt.coef_.item(), platt.intercept_.item()
    *hidden, last = network.layers
    weights = (slope * np.array(last.weights)).round(5).tolist()
    bias = [round(slope * last.bias[0] + intercept, 5)]
    return Network(network.signs, [*hidden, Layer(weights, bias)])
