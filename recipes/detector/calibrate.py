"""Calibrate on the customers' dev texts: `python -m recipes.detector.calibrate NAME...`.

This is the last step of training. It rewrites the manifests of folders under the runs folder, each
once its figures are known, and never a bundled model's. Name `default` before `fast`, whose limit
for screening is chosen to keep the default's flags.
"""

import sys
from dataclasses import replace
from statistics import mean

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score

from deadpan import Detector
from deadpan.evaluation.metrics import values
from deadpan.models.folder import BUNDLED, ModelFolder, write_manifest
from deadpan.text.message import read_message
from deadpan.text.normalise import NORMALISATION
from deadpan.text.windows import passages
from deadpan.training.export import UNCALIBRATED
from recipes import KITS, RUNS
from recipes.detector.held_out import long_and_sincere, rated

MOST_LONG_FLAGGED = 0.02
FLAGS_KEPT = 0.97
_LOWEST_THRESHOLD = 0.1
_PENALTIES = [step / 5 for step in range(16)]


def raw_scores(detector: Detector, texts: list[str]) -> tuple[NDArray, NDArray]:
    """Each text's uncalibrated logit, and what the length penalty is multiplied by."""
    chances = [verdict.probability or 0.0 for verdict in detector.detect_many(texts)]
    messages = (read_message(text, NORMALISATION) for text in texts)
    windows = [len(passages(message.layout, message.words)) for message in messages]
    return logit(np.clip(chances, 5e-5, 1 - 5e-5)), np.sqrt(np.log(windows))


def calibrate(detector: Detector) -> tuple[dict[str, object], NDArray]:
    """New entries for an uncalibrated detector's manifest, and its dev probabilities under them.

    The length penalty is the lightest that leaves long sincere texts alone.
    """
    texts, labels = map(list, zip(*rated("dev"), strict=True))
    logits, tries = raw_scores(detector, texts)
    long, long_tries = raw_scores(detector, list(map(" ".join, long_and_sincere("dev", 100))))
    for penalty in _PENALTIES:
        scores = logits - penalty * tries
        platt = LogisticRegression(C=100).fit(scores[:, None], labels)
        slope, intercept = platt.coef_[0, 0], platt.intercept_[0]
        chances = expit(slope * scores + intercept)
        threshold = _best_threshold(labels, chances)
        long_chances = expit(slope * (long - penalty * long_tries) + intercept)
        if (long_chances >= threshold).mean() <= MOST_LONG_FLAGGED:
            break
    numbers = slope, intercept, mean(labels), slope * penalty
    sarcastic, flagged = np.array(labels, bool), chances >= threshold
    return {
        "calibration": {k: round(float(x), 4) for k, x in zip(UNCALIBRATED, numbers, strict=True)},
        "threshold": threshold,
        "error_rates": {
            "recall": round(float(flagged[sarcastic].mean()), 3),
            "false_flags": round(float(flagged[~sarcastic].mean()), 3),
            "measured_on": "model-labelled support tweets and airline reviews",
        },
    }, chances


def _best_threshold(labels: list[int], chances: NDArray) -> float:
    """Half of the best F1, which is where F1 peaks for calibrated probabilities.

    With so few sarcastic texts, the place of the measured peak is mostly noise.
    """
    best = max(values(labels, chances, step / 100)["f1"] for step in range(1, 100))
    return max(_LOWEST_THRESHOLD, round(best / 2, 2))


def main(*names: str) -> None:
    """Calibrate each folder in turn."""
    flags = None
    for name in names:
        folder = ModelFolder.open(RUNS / name, "detector", {})
        if folder.path.resolve().is_relative_to(BUNDLED.resolve()):
            raise SystemExit(f"{folder.path} is a bundled model. Calibrate a copy under {RUNS}.")
        raw = replace(folder, manifest=folder.manifest | {"calibration": UNCALIBRATED})
        found, chances = calibrate(Detector(raw))
        if name == "default":
            flags = chances >= found["threshold"]
        if name == "fast" and flags is not None:
            found["clears_below"] = round(float(np.quantile(chances[flags], 1 - FLAGS_KEPT)), 4)
        write_manifest(folder.path, folder.manifest | found)
        if (kit := KITS / name).exists():
            write_manifest(kit, ModelFolder.open(kit, "kit", {}).manifest | found)
        precision = average_precision_score([label for _, label in rated("dev")], chances)
        print(f"{name}: average precision {precision:.3f}, {found}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
