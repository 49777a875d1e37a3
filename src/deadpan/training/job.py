"""`deadpan train`: from labelled rows to a calibrated model folder."""

import hashlib
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from deadpan.detection.detector import Detector
from deadpan.errors import DeadpanError
from deadpan.evaluation.datasets import Example, Splits
from deadpan.evaluation.metrics import figures
from deadpan.models.folder import MANIFEST, NETWORK, ModelFolder, write_manifest
from deadpan.networks.architectures import WEIGHTS
from deadpan.training.calibration import calibrate
from deadpan.training.epochs import best_of, train_epochs
from deadpan.training.run import RANKER, TrainingRun, data_hash
from deadpan.training.settings import Settings

WORK = ".deadpan-unfinished"
"""The folder, inside the output, that holds checkpoints until the model is whole."""

Scores = dict[str, dict[str, Any]]
"""For `dev` and, if there is one, `test`: each figure's value and interval."""


def check_output(output: Path, *, force: bool) -> None:
    """Refuse a place where a model would overwrite something."""
    if output.exists() and not output.is_dir():
        raise DeadpanError(f"{output} is a file. Give -o a folder.")
    if (output / MANIFEST).exists():
        ModelFolder.open(output, "detector", {})
        if not force:
            raise DeadpanError(f"{output} holds a model. Pass --force to replace it.")
    elif not (output / WORK).is_dir() and any(output.glob("*")):
        raise DeadpanError(f"{output} holds other files. Give -o a new or empty folder.")


def train_model(
    settings: Settings, data: Splits, name: str, output: Path, report: Callable[[str], None]
) -> dict[str, Scores]:
    """Train and write a model, or go on with that job. Gives its scores `after`, and any `before`.

    `name` is what the manifest calls the data. An old model stays until the new one is whole.
    """
    work = output / WORK
    work.mkdir(parents=True, exist_ok=True)
    lock = FileLock(work / "lock", blocking=False)
    try:
        lock.acquire()
    except Timeout as error:
        raise DeadpanError(
            f"Another run is training in {output}. Wait, or give another -o."
        ) from error
    try:
        scores = _train(settings, data, name, work, report)
        _publish(work / "model", output)
    finally:
        lock.release()
    shutil.rmtree(work)
    return scores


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

    draft = work / "model"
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


def _publish(draft: Path, output: Path) -> None:
    """The manifest goes first and comes last, so a broken folder never passes for whole."""
    for name in (MANIFEST, NETWORK, WEIGHTS):
        (output / name).unlink(missing_ok=True)
    shutil.rmtree(output / RANKER, ignore_errors=True)
    for path in sorted(draft.iterdir(), key=lambda path: path.name == MANIFEST):
        path.replace(output / path.name)
