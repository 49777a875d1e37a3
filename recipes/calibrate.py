"""Calibrate trained detectors on dev data: `python -m recipes.calibrate NAME...`."""

import sys
from collections.abc import Callable
from itertools import chain
from statistics import mean

import numpy as np
from scipy.special import expit, logit

from deadpan import Detector
from deadpan.evaluation.metrics import values
from deadpan.models.folder import write_manifest
from deadpan.training.calibration import calibrate as platt
from deadpan.training.export import UNCALIBRATED
from recipes import RUNS
from recipes.held_out import MIXTURE, mixture_part

THRESHOLD_SETS = ("isarcasmeval", "contrast", "singles", "posts", "ptacek")
PLAIN_SETS = ("happydb", "plain-clinc150")  # the threshold flags at most 1% of them
LENGTH_PENALTY = 0.8
"""Times the root of the log of the number of windows, off the logit. Chosen on joined dev texts."""

Scorer = Callable[[list[str]], list[float]]


def scorer(detector: Detector) -> Scorer:
    """A detector as a function from texts to probabilities."""
    return lambda texts: [verdict.probability or 0.0 for verdict in detector.detect_many(texts)]


def rescaled(probabilities: list[float], calibration: dict[str, float]) -> np.ndarray:
    """Raw probabilities under a calibration."""
    logits = logit(np.clip(probabilities, 1e-4, 1 - 1e-4))
    return expit(calibration["slope"] * logits + calibration["intercept"])


def calibrate(score: Scorer) -> tuple[dict[str, float], float]:
    """Platt scaling on the dev mixture, and the threshold with the best mean macro-F1 there."""
    parts = {name: mixture_part(name, "dev") for name in MIXTURE}
    raw = {name: score([row.text for row in rows]) for name, rows in parts.items()}
    labels = {name: np.array([row.label for row in rows]) for name, rows in parts.items()}
    found, _ = platt(list(chain(*labels.values())), list(chain(*raw.values())), UNCALIBRATED)
    chances = {name: rescaled(scores, found) for name, scores in raw.items()}

    def merit(threshold: float) -> float:
        # Neighbouring thresholds vote too, since the dev sets are small.
        scores = (
            values(labels[name], chances[name], threshold + shift)["macro_f1"]
            for name in THRESHOLD_SETS
            for shift in (-0.04, -0.02, 0, 0.02, 0.04)
        )
        return mean(scores)

    lowest = np.quantile(np.concatenate([chances[name] for name in PLAIN_SETS]), 0.99)
    threshold = max((step / 100 for step in range(20, 100) if step / 100 > lowest), key=merit)
    return found, threshold


def main(name: str) -> None:
    """Rewrite the manifest of a folder under the runs folder."""
    path = RUNS / name
    manifest = {**Detector.load(path).manifest, "calibration": UNCALIBRATED}
    write_manifest(path, manifest)
    calibration, threshold = calibrate(scorer(Detector.load(path)))
    calibration["length_penalty"] = LENGTH_PENALTY
    write_manifest(path, {**manifest, "calibration": calibration, "threshold": threshold})
    print(name, calibration, threshold)


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        main(argument)
