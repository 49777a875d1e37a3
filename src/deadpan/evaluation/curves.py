"""What every threshold would give, and how far probabilities are from observed shares."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from deadpan.evaluation.metrics import Floats, bins_of, tally
from deadpan.evaluation.predictions import Prediction


class Target(NamedTuple):
    """The threshold for a wanted `precision`, or None, and the best that any threshold gives."""

    precision: float
    threshold: float | None
    best_precision: float


def precision_recall(rows: Sequence[Prediction]) -> tuple[Floats, Floats, Floats]:
    """Each distinct probability, rising, and the precision and recall of flagging from it."""
    levels, counts = tally([row.label for row in rows], [row.probability for row in rows])
    false_flags, hits = counts[:, ::-1].cumsum(axis=1)[:, ::-1]
    return levels, hits / (hits + false_flags), hits / max(1, hits[0])


def reach_precision(rows: Sequence[Prediction], wanted: float) -> Target:
    """Of the thresholds that reach the precision, the most precise with the highest recall."""
    thresholds, precision, recall = precision_recall(rows)
    best = round(float(precision.max()), 4)
    enough = precision >= wanted
    if not enough.any():
        return Target(wanted, None, best)
    return Target(wanted, float(thresholds[recall == recall[enough].max()].max()), best)


def calibration(rows: Sequence[Prediction]) -> tuple[Floats, Floats, Floats]:
    """For each bin that holds rows: their mean probability, share of sarcasm and number."""
    probabilities = np.array([row.probability for row in rows])
    bins = bins_of(probabilities)
    sizes, expected, observed = (
        np.bincount(bins, weights)[np.unique(bins)].astype(float)
        for weights in (None, probabilities, [row.label for row in rows])
    )
    return expected / sizes, observed / sizes, sizes
