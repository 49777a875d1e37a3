"""`Evaluation`: a method's predictions, their figures, and what to know before trusting them."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from deadpan.errors import DeadpanError
from deadpan.evaluation.curves import Target
from deadpan.evaluation.metrics import Figure, values
from deadpan.evaluation.plots import plot_curves
from deadpan.evaluation.predictions import (
    Difference,
    Prediction,
    paired_bootstrap,
    prediction_figures,
    write_predictions,
)
from deadpan.tables.destination import check_destination

_FEW_FLAGGED = 30


@dataclass(frozen=True)
class Evaluation:
    """How one method did on some labelled rows.

    Attributes:
        predictions: `id`, `label`, `probability` and `prediction` for each row that was scored.
        data, model: what was scored, and by what. `model` is None for a predictions file.
        threshold: the one that decided, or None where a predictions file did.
        skipped: how many rows had no usable text.
        marked: how many lost a marker, such as #sarcasm, before they were scored.
        split, trained_on: a benchmark's part, and whether the model was trained on that benchmark.
        target: the outcome of asking for a precision.
        against: the method that this one is compared with.
        inputs: the files that were read. What is saved is no more readable to others than they are.
    """

    predictions: Sequence[Prediction] = field(repr=False)
    data: str
    model: str | None = None
    threshold: float | None = None
    skipped: int = 0
    marked: int = 0
    split: str | None = None
    trained_on: bool | None = None
    target: Target | None = None
    against: "Evaluation | None" = None
    inputs: Sequence[str] = ()

    @property
    def rows(self) -> int:
        """The number of rows scored."""
        return len(self.predictions)

    @property
    def sarcastic(self) -> int:
        """How many of them are labelled sarcastic."""
        return sum(row.label for row in self.predictions)

    @cached_property
    def figures(self) -> dict[str, Figure]:
        """Each figure's `value`, and the `low` and `high` ends of its 95% interval."""
        return prediction_figures(self.predictions)

    @property
    def always_no(self) -> dict[str, float | None]:
        """Each figure for a method that never flags a text."""
        labels = [row.label for row in self.predictions]
        return {
            name: None if self.figures[name].value is None else round(value, 4)
            for name, value in values(labels, [0.0] * len(labels), 0.5).items()
        }

    @cached_property
    def comparison(self) -> dict[str, Difference] | None:
        """Each figure's difference from that of `against`, by a paired bootstrap."""
        if self.against is None:
            return None
        return paired_bootstrap(self.predictions, self.against.predictions)

    @property
    def notes(self) -> list[str]:
        """What a reader must know before trusting the figures."""
        notes = []
        if self.trained_on:
            notes.append(
                "The model was trained on these rows, so the figures say little about new text."
                if self.split == "train"
                else "The model was trained on this data set. Expect less on text from elsewhere."
            )
        if self.skipped:
            notes.append(f"Rows left out for an empty or unusable text: {self.skipped:,}.")
        if self.marked:
            notes.append(f"Texts scored without their marker, such as #sarcasm: {self.marked:,}.")
        if self.sarcastic in (0, self.rows):
            notes.append(
                "Every row has the same label, so only accuracy and calibration mean much."
            )
        if self.target:
            notes.append(self._note_on(self.target))
        return notes

    def to_dict(self) -> dict[str, Any]:
        """The record that `deadpan evaluate --json` prints."""
        comparison = self.comparison
        return {
            "model": self.model,
            "data": self.data,
            "trained_on": self.trained_on,
            "rows": self.rows,
            "sarcastic": self.sarcastic,
            "skipped": self.skipped,
            "marked": self.marked,
            "threshold": self.threshold,
            "figures": {name: figure._asdict() for name, figure in self.figures.items()},
            "always_no": self.always_no,
            "target": self.target and self.target._asdict(),
            "against": self.against and self.against.data,
            "comparison": comparison and {name: gap._asdict() for name, gap in comparison.items()},
            "notes": self.notes,
        }

    def save_predictions(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Write the predictions, in the table format that the name ends in."""
        require_ids([row.id for row in self.predictions], self.data)
        check_destination(Path(path), force=force, inputs=self.inputs)
        write_predictions(path, self.predictions, inputs=self.inputs)

    def plot(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Draw the precision-recall and calibration curves. Needs the `train` extra."""
        check_destination(Path(path), force=force, inputs=self.inputs)
        methods = [
            (f"{each.model} on {each.data}" if each.model else each.data, each.predictions)
            for each in (self, self.against)
            if each
        ]
        plot_curves(Path(path), methods, inputs=self.inputs)

    def _note_on(self, target: Target) -> str:
        if target.threshold is None:
            best = target.best_precision
            return f"No threshold reaches precision {target.precision}. The best is {best}."
        flagged = sum(row.prediction for row in self.predictions)
        warning = ", too few to rely on" if flagged < _FEW_FLAGGED else ""
        return (
            f"For precision {target.precision}, use --threshold {target.threshold}. It flags "
            f"{flagged:,} of these rows{warning}, and was chosen on them: confirm it on others."
        )


def require_ids(ids: Sequence[str], data: str) -> None:
    """Refuse ids by which saved predictions could not be matched with others."""
    if len(set(ids) - {""}) < len(ids):
        raise DeadpanError(
            f"The column 'id' of {data} has gaps or repeats, and saved predictions need one id "
            "for each row. Correct it, or rename it to have the rows numbered."
        )
