"""A detector's figures on labelled texts, beside those of always answering "no"."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import tee
from typing import Any, NamedTuple

from deadpan.detection.detector import Detector
from deadpan.errors import DeadpanError
from deadpan.evaluation.metrics import Figure, values
from deadpan.evaluation.predictions import Prediction, prediction_figures
from deadpan.text.escapes import unescaped
from deadpan.text.inputs import checked
from deadpan.text.normalise import without_markers


@dataclass(frozen=True)
class Evaluation:
    """`skipped` rows had no usable text; `marked` ones lost an explicit marker before scoring.

    `threshold` is None where a predictions file made the decisions.
    """

    rows: int
    sarcastic: int
    skipped: int
    marked: int
    threshold: float | None
    figures: dict[str, Figure]
    always_no: dict[str, float | None]

    def to_dict(self) -> dict[str, Any]:
        """The record that `deadpan evaluate --json` prints."""
        return {**vars(self), "figures": {k: v._asdict() for k, v in self.figures.items()}}


class Run(NamedTuple):
    """Predictions for the rows that could be scored, and how they came about: see `Evaluation`."""

    rows: Sequence[Prediction]
    threshold: float | None = None
    skipped: int = 0
    marked: int = 0

    def evaluation(self) -> Evaluation:
        """The figures, with their intervals."""
        labels = [row.label for row in self.rows]
        measured = prediction_figures(self.rows)
        always_no = {
            name: None if measured[name].value is None else round(value, 4)
            for name, value in values(labels, [0.0] * len(labels), 0.5).items()
        }
        counts = len(labels), sum(labels), self.skipped, self.marked
        return Evaluation(*counts, self.threshold, measured, always_no)


def evaluate(
    detector: Detector,
    examples: Iterable[tuple[object, int]],
    *,
    threshold: float | None = None,
    workers: int | None = None,
) -> Evaluation:
    """Score (text, label) pairs. Markers are removed first, since they give the label away."""
    rows = (("", text, label) for text, label in examples)
    return predict(detector, rows, threshold=threshold, workers=workers).evaluation()


def predict(
    detector: Detector,
    rows: Iterable[tuple[str, object, int]],
    *,
    threshold: float | None = None,
    workers: int | None = None,
    advance: Callable[[], None] = lambda: None,
) -> Run:
    """Run the detector on (id, text, label) rows, less their markers. Calls `advance` for each."""
    marked = skipped = 0

    def unmarked(value: object) -> str | None:
        nonlocal marked
        text, error = checked(value)
        if text is None or error:
            return None
        bare = without_markers(unescaped(text))
        if len(bare) == len(text):
            return text
        marked += 1
        return bare

    for_texts, for_labels = tee(rows)
    texts = (unmarked(text) for _, text, _ in for_texts)
    verdicts = detector.detect_many(texts, threshold=threshold, workers=workers)
    found = []
    for verdict, (name, _, label) in zip(verdicts, for_labels, strict=True):
        if verdict.probability is None:
            skipped += 1
        else:
            found.append(Prediction(name, label, verdict.probability, int(bool(verdict.sarcastic))))
        advance()
    if not found:
        raise DeadpanError("No row has a text to score. Check the file and --text-column.")
    return Run(found, detector.threshold if threshold is None else threshold, skipped, marked)
