"""Classification figures with bootstrap intervals, on NumPy alone.

Rows are first tallied by probability and label, so a resample costs the same for a million rows
as for ten thousand.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

RESAMPLES = 1000
CALIBRATION_BINS = 10

Floats = NDArray[np.float64]


class Figure(NamedTuple):
    """A value and its 95% interval. None where it is undefined, as ROC-AUC is for one class."""

    value: float | None
    low: float | None = None
    high: float | None = None


def figures(
    labels: Sequence[int], probabilities: Sequence[float], threshold: float
) -> dict[str, Figure]:
    """Every figure for some predictions. Precision, recall and F1 are the sarcastic class's."""
    levels, counts = tally(labels, probabilities)
    rng = np.random.default_rng(0)
    chances = counts.ravel() / len(labels)
    resamples = [
        measure(levels, rng.multinomial(len(labels), chances).reshape(2, -1), threshold)
        for _ in range(RESAMPLES)
    ]
    found = {}
    for name, value in measure(levels, counts, threshold).items():
        if np.isnan(value):
            found[name] = Figure(None)
        else:
            low, high = np.nanpercentile([sample[name] for sample in resamples], [2.5, 97.5])
            found[name] = Figure(*(round(float(x), 4) for x in (value, low, high)))
    return found


def values(
    labels: Sequence[int], probabilities: Sequence[float], threshold: float
) -> dict[str, float]:
    """`figures` without the intervals, and with NaN for what is undefined."""
    return measure(*tally(labels, probabilities), threshold)


def tally(
    labels: Sequence[int], probabilities: Sequence[float]
) -> tuple[Floats, NDArray[np.int64]]:
    """The distinct probabilities in rising order, and (2, levels) counts of each label at each."""
    levels, level_of = np.unique(np.asarray(probabilities, dtype=float), return_inverse=True)
    counts = np.zeros((2, len(levels)), dtype=np.int64)
    np.add.at(counts, (np.asarray(labels, dtype=int), level_of), 1)
    return levels, counts


def measure(levels: Floats, counts: NDArray[np.int64], threshold: float) -> dict[str, float]:
    """Every figure's value, from a `tally`."""
    sincere, sarcastic = counts
    flagged = levels >= threshold
    hits, false_flags = sarcastic[flagged].sum(), sincere[flagged].sum()
    misses, passes = sarcastic.sum() - hits, sincere.sum() - false_flags
    errors, total = false_flags + misses, counts.sum()
    f1, sincere_f1 = (_ratio(2 * right, 2 * right + errors) for right in (hits, passes))
    pairs = float(sarcastic.sum()) * sincere.sum()
    ordered_pairs = sarcastic @ (sincere.cumsum() - sincere / 2)
    gaps = np.bincount(bins_of(levels), weights=sarcastic - levels * (sincere + sarcastic))
    return {
        "accuracy": float(1 - errors / total),
        "macro_f1": (f1 + sincere_f1) / 2,
        "precision": _ratio(hits, hits + false_flags),
        "recall": _ratio(hits, hits + misses),
        "f1": f1,
        "roc_auc": float(ordered_pairs / pairs) if pairs else float("nan"),
        "calibration_error": float(np.abs(gaps).sum() / total),
    }


def bins_of(probabilities: Floats) -> NDArray[np.int64]:
    """Which of the equally wide calibration bins each probability falls in."""
    return np.minimum((probabilities * CALIBRATION_BINS).astype(np.int64), CALIBRATION_BINS - 1)


def _ratio(part: float, whole: float) -> float:
    return float(part / whole) if whole else 0.0
