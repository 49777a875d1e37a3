"""A detector's predictions for labelled texts, from which the markers are first removed."""

from collections.abc import Callable, Iterable
from itertools import tee

from deadpan.detection.detector import Detector
from deadpan.errors import DeadpanError
from deadpan.evaluation.predictions import Prediction
from deadpan.text.escapes import unescaped
from deadpan.text.inputs import checked
from deadpan.text.normalise import without_markers

LabelledRow = tuple[str, object, int]
"""An id, a text and a label."""

Progress = Callable[[int, int], None]
"""Called with the number of rows that are done, and the number in all."""


def predict(
    detector: Detector,
    rows: Iterable[LabelledRow],
    count: int,
    workers: int | None,
    progress: Progress | None,
) -> tuple[list[Prediction], int]:
    """The predictions for the rows that have a usable text, and how many texts lost a marker."""
    marked = 0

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

    ahead, behind = tee(rows)
    verdicts = detector.detect_many((unmarked(text) for _, text, _ in ahead), workers=workers)
    found = []
    for done, (verdict, (name, _, label)) in enumerate(zip(verdicts, behind, strict=True), 1):
        if verdict.probability is not None:
            found.append(Prediction(name, label, verdict.probability, int(bool(verdict.sarcastic))))
        if progress:
            progress(done, count)
    if not found:
        raise DeadpanError("No row has a text to score. Check the file and --text-column.")
    return found, marked
