"""Whether a part of a model helps: a paired bootstrap over test rows and over seeds."""

from collections.abc import Sequence

import numpy as np

from deadpan.errors import DeadpanError
from deadpan.evaluation.metrics import RESAMPLES, Floats
from deadpan.evaluation.predictions import Prediction

Runs = Sequence[Sequence[Prediction]]


def gain(full: Runs, ablated: Runs) -> tuple[float, float, float]:
    """Mean macro-F1 of the `full` runs less that of the `ablated`, and its 95% interval.

    `paired_bootstrap` compares one run with one. Here each resample also redraws either side's
    seeds, since seeds often differ by more than an ablation does.
    """
    if len({tuple(row[:2] for row in run) for run in (*full, *ablated)}) > 1:
        raise DeadpanError("Runs on one data set have different test rows. Delete the older ones.")
    rows, rng = len(full[0]), np.random.default_rng(0)
    counts = np.vstack([np.ones(rows), rng.multinomial(rows, [1 / rows] * rows, RESAMPLES)])
    means = []
    for runs in (full, ablated):
        seeds = len(runs)
        drawn = np.vstack([np.ones(seeds), rng.multinomial(seeds, [1 / seeds] * seeds, RESAMPLES)])
        scores = np.stack([_macro_f1(run, counts) for run in runs], 1)
        means.append((scores * drawn).sum(1) / seeds)
    observed, *resampled = means[0] - means[1]
    low, high = np.percentile(resampled, [2.5, 97.5])
    return float(observed), float(low), float(high)


def _macro_f1(run: Sequence[Prediction], counts: Floats) -> Floats:
    """For each row of `counts`, which says how often each prediction is drawn."""
    labels, flags = np.array([(row.label, row.prediction) for row in run]).T
    errors = counts @ (labels != flags)
    right = np.stack([counts @ ((labels == kind) & (flags == kind)) for kind in (0, 1)])
    scores: Floats = (2 * right / np.maximum(2 * right + errors, 1)).mean(0)
    return scores
