"""The four ways to an `Evaluation`: from pairs, a file, a benchmark or earlier predictions."""

import logging
import os
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from deadpan.detection.detector import Detector
from deadpan.errors import DeadpanError
from deadpan.evaluation.curves import reach_precision
from deadpan.evaluation.datasets import Splits, load_dataset
from deadpan.evaluation.labels import label_of, labelled_rows
from deadpan.evaluation.predictions import aligned, decided, read_predictions, row_id
from deadpan.evaluation.results import Evaluation, require_ids
from deadpan.evaluation.scoring import LabelledRow, Progress, predict
from deadpan.models.folder import ModelName
from deadpan.tables.reading import Location, open_table

_log = logging.getLogger(__name__)


def evaluate(
    examples: Iterable[tuple[object, object]],
    *,
    model: Detector | ModelName = "default",
    threshold: float | None = None,
    target_precision: float | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
) -> Evaluation:
    """Score pairs of a text and a label, such as 1 or "yes" for sarcasm.

    Args:
        model: a `Detector`, or what `Detector.load` takes.
        threshold: flag from this probability, and not from the model's own.
        target_precision: find and use the threshold that reaches this precision.
        progress: called with the number of rows that are done, and the number in all.

    Example:
        >>> evaluate([("Love being on hold.", 1), ("It came on Monday.", 0)], model="fast").rows
        2
    """
    choice = _Choice(threshold, target_precision)
    rows = [_labelled_row(number, pair) for number, pair in enumerate(examples, 1)]
    return choice.applied(_scored(model, rows, len(rows), "the examples", workers, progress))


def evaluate_file(
    path: Location | Sequence[Location],
    *,
    text_column: str | None = None,
    label_column: str | None = None,
    model: Detector | ModelName = "default",
    threshold: float | None = None,
    target_precision: float | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
    unique_ids: bool = False,
    report: Callable[[str], None] = _log.warning,
    **reading: Any,  # noqa: ANN401 - those of open_table
) -> Evaluation:
    """`evaluate` for a table of texts and labels, or several. Every label is checked first.

    Args:
        unique_ids: refuse, before scoring, ids that `save_predictions` would refuse after it.
        report: gets a sentence for each choice made in reading, such as that of an encoding.
        reading: `format`, `encoding`, `sheet` and `header_row`, as on the command line.
    """
    choice = _Choice(threshold, target_precision)
    with open_table(path, text_column=text_column, **reading) as table:
        for note in table.notes:
            report(note)
        ids = [name for name, _, _ in labelled_rows(table, text_column, label_column)]
        if unique_ids:
            require_ids(ids, table.name)
        rows = labelled_rows(table, text_column, label_column)
        found = _scored(model, rows, len(ids), table.name, workers, progress)
    return choice.applied(replace(found, inputs=table.inputs))


def evaluate_benchmark(
    name: str,
    split: str = "test",
    *,
    model: Detector | ModelName = "default",
    threshold: float | None = None,
    target_precision: float | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
) -> Evaluation:
    """`evaluate` for a benchmark's `train`, `dev` or `test` part. It is downloaded on first use."""
    choice = _Choice(threshold, target_precision)
    if split not in Splits._fields:
        raise DeadpanError(
            f"There is no split '{split}'. Choose from: {', '.join(Splits._fields)}."
        )
    examples = getattr(load_dataset(name), split)
    rows = [(row_id(name, split, i), text, label) for i, (text, label) in enumerate(examples)]
    found = _scored(model, rows, len(rows), f"{name} {split}", workers, progress, benchmark=name)
    return choice.applied(replace(found, split=split))


def evaluate_predictions(
    path: Location,
    *,
    against: Location | None = None,
    threshold: float | None = None,
    target_precision: float | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    header_row: int | None = None,
) -> Evaluation:
    """Score any method's table of `id`, `label`, `probability` and, optionally, `prediction`.

    `against` is another such table for the same rows, to compare it with.
    """
    choice = _Choice(threshold, target_precision)
    if against is not None and (threshold, target_precision) != (None, None):
        raise DeadpanError(
            "--against compares each file's own decisions. Leave out --threshold and "
            "--target-precision, or put the decisions in a column called prediction."
        )

    def read(file: Location) -> Evaluation:
        rows = read_predictions(file, encoding=encoding, sheet=sheet, header_row=header_row)
        return Evaluation(rows, os.fspath(file), inputs=[os.fspath(file)])

    found = read(path)
    if against is None:
        return choice.applied(found)
    rival = read(against)
    aligned(found.predictions, rival.predictions)  # rows that differ are refused now
    return replace(found, against=rival, inputs=[*found.inputs, *rival.inputs])


@dataclass(frozen=True)
class _Choice:
    """How to choose the threshold. Making one refuses a wrong choice, before any work."""

    threshold: float | None
    precision: float | None

    def __post_init__(self) -> None:
        if self.threshold is not None and not 0 <= self.threshold <= 1:
            raise DeadpanError(
                f"The threshold is {self.threshold}. Give a probability from 0 to 1."
            )
        if self.precision is not None and not 0 < self.precision <= 1:
            raise DeadpanError(
                f"The target precision is {self.precision}. "
                "Give a share above 0 and up to 1, such as 0.9."
            )
        if self.threshold is not None and self.precision is not None:
            raise DeadpanError("--target-precision finds a threshold. Leave out --threshold.")

    def applied(self, found: Evaluation) -> Evaluation:
        threshold = self.threshold
        if self.precision is not None:
            target = reach_precision(found.predictions, self.precision)
            found, threshold = replace(found, target=target), target.threshold
        if threshold is None:
            return found
        return replace(
            found, predictions=decided(found.predictions, threshold), threshold=threshold
        )


def _labelled_row(number: int, pair: tuple[object, object]) -> LabelledRow:
    if isinstance(pair, str) or not isinstance(pair, Collection) or len(pair) != 2:
        raise DeadpanError(
            f"Example {number:,} is not a text and a label. Pass zip(texts, labels)."
        )
    text, given = pair
    if (label := label_of(given)) is None:
        raise DeadpanError(
            f"Example {number:,} has the label {str(given)[:40]!r}. "
            "Give 1 for sarcastic and 0 for not."
        )
    return str(number), text, label


def _scored(
    model: Detector | ModelName,
    rows: Iterable[LabelledRow],
    count: int,
    data: str,
    workers: int | None,
    progress: Progress | None,
    benchmark: str | None = None,
) -> Evaluation:
    if isinstance(model, Detector):
        detector, name = model, model.fingerprint
    else:
        detector, name = Detector.load(model), os.fspath(model)
    predictions, marked = predict(detector, rows, count, workers, progress)
    return Evaluation(
        predictions,
        data,
        model=name,
        threshold=detector.threshold,
        skipped=count - len(predictions),
        marked=marked,
        trained_on=benchmark in detector.manifest.get("trained_on", {}) if benchmark else None,
    )
