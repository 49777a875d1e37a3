"""A detector's figures on labelled texts, beside those of always answering "no"."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import tee
from typing import Any

from deadpan.detection.detector import Detector
from deadpan.errors import DeadpanError
from deadpan.evaluation.metrics import Figure, figures, values
from deadpan.text.inputs import checked
from deadpan.text.normalise import split_words, without_markers


@dataclass(frozen=True)
class Evaluation:
    """`skipped` rows had no usable text; `marked` ones lost an explicit marker before scoring."""

    rows: int
    sarcastic: int
    skipped: int
    marked: int
    threshold: float
    figures: dict[str, Figure]
    always_no: dict[str, float | None]

    def to_dict(self) -> dict[str, Any]:
        """The record that `deadpan evaluate --json` prints."""
        return {**vars(self), "figures": {k: v._asdict() for k, v in self.figures.items()}}


def evaluate(
    detector: Detector,
    examples: Iterable[tuple[object, int]],
    *,
    threshold: float | None = None,
    workers: int | None = None,
) -> Evaluation:
    """Score (text, label) pairs. Markers are removed first, since they give the label away."""
    marked = skipped = 0

    def unmarked(value: object) -> str | None:
        nonlocal marked
        text, error = checked(value)
        if text is None or error:
            return None
        if not split_words(text).markers:
            return text
        marked += 1
        return without_markers(text)

    for_texts, for_labels = tee(examples)
    texts = (unmarked(text) for text, _ in for_texts)
    verdicts = detector.detect_many(texts, threshold=threshold, workers=workers)
    labels, probabilities = [], []
    for verdict, (_, label) in zip(verdicts, for_labels, strict=True):
        if verdict.probability is None:
            skipped += 1
        else:
            labels.append(label)
            probabilities.append(verdict.probability)
    if not labels:
        raise DeadpanError("No row has a text to score. Check the file and --text-column.")
    threshold = detector.threshold if threshold is None else threshold
    measured = figures(labels, probabilities, threshold)
    baseline = values(labels, [0.0] * len(labels), 0.5)
    always_no = {k: None if measured[k].value is None else round(v, 4) for k, v in baseline.items()}
    return Evaluation(len(labels), sum(labels), skipped, marked, threshold, measured, always_no)
