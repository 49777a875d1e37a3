"""`deadpan train`: from labelled rows to a calibrated model folder."""

import hashlib
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from deadpan.detection.detector import Detector
from deadpan.evaluation.datasets import Example, Splits
from deadpan.evaluation.metrics import figures
from deadpan.models.folder import write_manifest
from deadpan.training.calibration import calibrate
from deadpan.training.epochs import best_of, train_epochs
from deadpan.training.output import DRAFT, data_hash, working_in
from deadpan.training.run import TrainingRun
from deadpan.training.settings import Settings

Scores = dict[str, dict[str, Any]]
"""For `dev` and, if there is one, `test`: each figure's value and interval."""


def train_model(
    settings: Settings, data: Splits, name: str, output: Path, report: Callable[[str], None]
) -> dict[str, Scores]:
    """Train and write a model, or go on with that job. Gives its scores `after`, and any `before`.

    `name` is what the manifest calls the data. An old model stays until the new one is whole.
    """
    with working_in(output) as work:
        return _train(settings, data, name, work, report)


def _train(
    settings: Settings, data: Splits, name: str, work: Path, report: Callable[[str], None]
) -> dict[str, Scores]:
    training = TrainingRun(settings, data.train)
    scores = {}
    if settings.architecture is None:
        scores["before"] = _scores(Detector(settings.base_folder()), data)
    model, details = training.augmenter.model, training.start.details
    job = settings, data_hash(data.train), data_hash(data.dev), model and model.fingerprint, details
    checkpoints = work / hashlib.sha256(ascii(job).encode()).hexdigest()[:16]
    report(f"Training on {len(data.train):,} rows, with {len(data.dev):,} held out as dev.")
    train, dev = training.items(data.train), training.items(data.dev)
    history = train_epochs(
        training.network, train, dev, training.start.schedule, settings.seed, checkpoints, report
    )
    best = best_of(history).epoch
    report(f"Keeping epoch {best}." if best else "No epoch beat the start: only recalibrating it.")

    draft = work / DRAFT
    shutil.rmtree(draft, ignore_errors=True)
    trained_on = {**details.get("trained_on", {}), name: data_hash(data.train)}
    training.save(
        draft, data.train, {"trained_on": trained_on, "seed": settings.seed, "epochs": best}
    )
    raw = Detector.load(draft)
    calibration, threshold = calibrate(*_answers(raw, data.dev), raw.manifest["calibration"])
    manifest = {**raw.manifest, "calibration": calibration, "threshold": threshold}
    write_manifest(draft, manifest)
    scores["after"] = _scores(Detector.load(draft), data)
    write_manifest(draft, {**manifest, "scores": scores["after"]})
    return scores


def _answers(detector: Detector, examples: Sequence[Example]) -> tuple[list[int], list[float]]:
    verdicts = detector.detect_many(example.text for example in examples)
    return [row.label for row in examples], [verdict.probability or 0.0 for verdict in verdicts]


def _scores(detector: Detector, data: Splits) -> Scores:
    return {
        part: {
            name: figure._asdict()
            for name, figure in figures(*_answers(detector, examples), detector.threshold).items()
        }
        for part, examples in (("dev", data.dev), ("test", data.test))
        if examples
    }
