"""Fitting a detector's last layer to a few hundred texts, on NumPy alone."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from deadpan.evaluation.metrics import Floats
from deadpan.models.last_layer import LastLayer

Ints = NDArray[np.int64]

_PENALTY = 1000.0  # 1 / C. On the dev sources, a weaker one gained less
_FOLDS, _REPEATS = 5, 4
_FLATTEST = 1e-3
_THRESHOLDS = 0.05, 0.5


class Passages(NamedTuple):
    """What the network made of one text: for each passage, its logit and then its features."""

    values: Floats
    old_probability: float


class Fit(NamedTuple):
    """A calibrated layer, its threshold, and average precision on texts that it had not seen."""

    layer: LastLayer
    threshold: float
    before: float
    after: float

    @property
    def improved(self) -> bool:
        """Whether it beats the old layer by enough to show in three decimals."""
        return round(self.after, 3) > round(self.before, 3)


def fit_last_layer(texts: Sequence[Passages], labels: Ints, weights: Floats, seed: int) -> Fit:
    """A logistic regression on the standardised features and old logit of each deciding passage.

    Cross-validation gives each text a score from layers that did not learn from it. Those scores
    judge the fit, and give the calibration and the threshold. For these last two, each text counts
    as many times as its weight.
    """
    deciding = np.array([text.values[text.values[:, 0].argmax()] for text in texts], dtype=float)
    mean, spread = deciding.mean(0), deciding.std(0) + 1e-6
    standard = (deciding - mean) / spread
    axes = np.linalg.svd(standard, full_matrices=False)[2]  # no more of them than texts
    turned = standard @ axes.T

    def fitted(rows: Ints) -> tuple[Floats, float]:
        penalty = _PENALTY * len(rows) / len(texts)  # so that every fold's scores have one scale
        slopes, bias = _regression(turned[rows], labels[rows], np.ones(len(rows)), penalty)
        slopes = slopes @ axes / spread
        return slopes, bias - slopes @ mean

    unseen = np.zeros(len(texts))
    for learnt, held_out in _folds(labels, seed):
        slopes, bias = fitted(learnt)
        unseen[held_out] += [((texts[n].values @ slopes).max() + bias) / _REPEATS for n in held_out]
    scale, shift = _platt(unseen, labels, weights)
    slopes, bias = fitted(np.arange(len(texts)))
    old = np.array([text.old_probability for text in texts])
    return Fit(
        LastLayer(float(scale * slopes[0]), scale * slopes[1:], float(scale * bias + shift)),
        _threshold(unseen, labels, weights),
        average_precision(old, labels),
        average_precision(unseen, labels),
    )


def average_precision(scores: Floats, labels: Ints) -> float:
    """The precision at each sarcastic text's own score, averaged over those texts."""
    precision, recall = _curve(scores, labels, np.ones(len(labels)))
    return float(precision @ np.diff(recall, prepend=0))


def _curve(scores: Floats, labels: Ints, weights: Floats) -> tuple[Floats, Floats]:
    """Precision and recall at each distinct score, from the highest."""
    places = np.unique(-scores, return_inverse=True)[1]
    found, flagged = (np.bincount(places, each).cumsum() for each in (weights * labels, weights))
    return found / flagged, found / found[-1]


def _threshold(scores: Floats, labels: Ints, weights: Floats) -> float:
    """On calibrated probabilities, F1 is highest at half its own best value (Lipton et al. 2014).

    With few sarcastic texts, that is steadier than the score at which the best F1 was seen.
    """
    precision, recall = _curve(scores, labels, weights)
    best = (2 * precision * recall / (precision + recall + 1e-12)).max()
    return round(float(np.clip(best / 2, *_THRESHOLDS)), 2)


def _platt(scores: Floats, labels: Ints, weights: Floats) -> tuple[float, float]:
    """A scale above 0, and a shift. Platt's smoothed targets stay finite on separable data."""
    sarcastic, sincere = labels.sum(), len(labels) - labels.sum()
    targets = np.where(labels, (sarcastic + 1) / (sarcastic + 2), 1 / (sincere + 2))
    mean, spread = scores.mean(), scores.std() + 1e-9
    standard = (scores - mean)[:, None] / spread
    (slope,), bias = _regression(standard, targets, weights / weights.mean(), penalty=0.1)
    scale = max(slope, _FLATTEST) / spread
    return scale, bias - scale * mean


def _folds(labels: Ints, seed: int) -> list[tuple[Ints, Ints]]:
    """The rows to learn from and to hold out, with each class dealt evenly among the folds."""
    rng, folds = np.random.default_rng(seed), []
    for _ in range(_REPEATS):
        dealt = np.lexsort((rng.random(len(labels)), labels))
        for fold in range(_FOLDS):
            held_out = dealt[fold::_FOLDS]
            folds.append((np.setdiff1d(dealt, held_out), held_out))
    return folds


def _regression(
    x: Floats, targets: Floats | Ints, weights: Floats, penalty: float
) -> tuple[Floats, float]:
    """Logistic regression by Newton's method. The penalty is on the slopes, not the bias."""
    x = np.column_stack([x, np.ones(len(x))])
    penalties = np.append(np.full(x.shape[1] - 1, penalty), 1e-6)
    share = np.average(targets, weights=weights)
    line = np.append(np.zeros(x.shape[1] - 1), np.log(share / (1 - share)))
    for _ in range(100):
        chances = 1 / (1 + np.exp(-np.clip(x @ line, -30, 30)))
        slope = x.T @ (weights * (targets - chances)) - penalties * line
        curvature = (x.T * (weights * chances * (1 - chances))) @ x + np.diag(penalties)
        step = np.linalg.solve(curvature, slope)
        move = np.abs(x @ step).max()
        line += step / max(1, move / 2)  # a full step can overshoot when one class is rare
        if move < 1e-4:
            break
    return line[:-1], float(line[-1])
