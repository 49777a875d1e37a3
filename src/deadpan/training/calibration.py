"""Turning a network's scores on dev data into probabilities and a threshold."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit

from deadpan.evaluation.metrics import Floats, values

_FLATTEST = 0.05
"""A slope that stays above 0 keeps the evidence pointing the way that the verdict does."""


def calibrate(
    labels: Sequence[int], probabilities: Sequence[float], before: Mapping[str, float]
) -> tuple[dict[str, float], float]:
    """A manifest's calibration and threshold, from the probabilities given under `before`.

    This is Platt's scaling with his smoothed targets, which stay finite on separable data.
    The threshold is the one with the best macro-F1, and of several the nearest to 0.5.
    """
    scores = logit(np.clip(probabilities, 5e-5, 1 - 5e-5))
    sarcastic, sincere = sum(labels), len(labels) - sum(labels)
    targets = np.where(labels, (sarcastic + 1) / (sarcastic + 2), 1 / (sincere + 2))

    def loss(line: Floats) -> float:
        scaled = line[0] * scores + line[1]
        return float((np.logaddexp(0, scaled) - targets * scaled).mean())

    slope, intercept = minimize(loss, [1.0, 0.0], bounds=[(_FLATTEST, None), (None, None)]).x
    chances = expit(slope * scores + intercept)
    threshold = max(
        (step / 20 for step in range(2, 19)),
        key=lambda level: (values(labels, chances, level)["macro_f1"], -abs(level - 0.5)),
    )
    calibration = {
        "slope": slope * before["slope"],
        "intercept": slope * before["intercept"] + intercept,
        "base_rate": sarcastic / len(labels),
        "length_penalty": slope * before["length_penalty"],
    }
    return {name: round(float(value), 4) for name, value in calibration.items()}, threshold
