"""Per-row predictions of any method: their file, their figures, and comparing two sets."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from deadpan.errors import DeadpanError
from deadpan.evaluation.labels import label_of
from deadpan.evaluation.metrics import RESAMPLES, Figure, Floats, figures, measure
from deadpan.evaluation.saving import write_table
from deadpan.tables.cells import cell_text
from deadpan.tables.destination import Inputs
from deadpan.tables.reading import open_table
from deadpan.tables.table import Table, named

THRESHOLD = 0.5
"""Decides the rows of a file that has no `prediction` column."""

_OF_PROBABILITIES = ("roc_auc", "calibration_error")


class Prediction(NamedTuple):
    """One row. `label` is the truth and `prediction` the method's decision; 1 is sarcastic."""

    id: str
    label: int
    probability: float
    prediction: int


class Difference(NamedTuple):
    """One figure for two methods, and first minus second with its 95% interval.

    `p_value` is two-sided. All are None where the figure is undefined.
    """

    first: float | None = None
    second: float | None = None
    difference: float | None = None
    low: float | None = None
    high: float | None = None
    p_value: float | None = None


def row_id(dataset: str, split: str, index: int) -> str:
    """The id of `load_dataset(dataset).SPLIT[index]`."""
    return f"{dataset}-{split}-{index}"


def decided(rows: Iterable[Prediction], threshold: float) -> list[Prediction]:
    """The rows, flagged from another probability."""
    return [row._replace(prediction=int(row.probability >= threshold)) for row in rows]


def write_predictions(
    path: str | os.PathLike[str], rows: Iterable[Prediction], *, inputs: Inputs = ()
) -> None:
    """Write a predictions file, in the table format that its name ends in."""
    plain = [(str(name), int(y), float(p), int(flag)) for name, y, p, flag in rows]
    write_table(Path(path), Prediction._fields, plain, inputs=inputs)


def read_predictions(
    path: str | os.PathLike[str],
    *,
    encoding: str | None = None,
    sheet: str | None = None,
    header_row: int | None = None,
) -> list[Prediction]:
    """Read any table with the columns id, label, probability and, optionally, prediction."""
    with open_table(
        path, text_column="probability", encoding=encoding, sheet=sheet, header_row=header_row
    ) as table:
        columns = _columns(table)
        found: dict[str, Prediction] = {}
        for number, cells in enumerate(table.rows(), 1):
            try:
                row = _parse(*(cell_text(cells[column]).strip() for column in columns))
            except ValueError as error:
                raise DeadpanError(f"{table.name}, data row {number:,}, {error}") from error
            if found.setdefault(row.id, row) is not row:
                raise DeadpanError(
                    f"{table.name} has the id {row.id[:60]!r} twice. Give each row its own."
                )
        if not found:
            raise DeadpanError(f"{table.name} has no rows. Give at least one prediction.")
    return list(found.values())


def prediction_figures(rows: Sequence[Prediction]) -> dict[str, Figure]:
    """`metrics.figures`, with each row's own decision in place of a threshold."""
    labels = [row.label for row in rows]
    of_decisions = figures(labels, [row.prediction for row in rows], THRESHOLD)
    of_probabilities = figures(labels, [row.probability for row in rows], THRESHOLD)
    return of_decisions | {name: of_probabilities[name] for name in _OF_PROBABILITIES}


def paired_bootstrap(
    first: Sequence[Prediction], second: Sequence[Prediction]
) -> dict[str, Difference]:
    """Compare two methods on every figure. Rows are matched by id, and their order is ignored.

    Both methods are scored on each resample of the rows, so the luck that they share cancels.
    """
    pairs = [(*a[1:], *b[2:]) for a, b in zip(first, aligned(first, second), strict=True)]
    kinds, counts = np.unique(np.array(pairs, dtype=float), axis=0, return_counts=True)
    one, other = _Method(*kinds.T[[0, 1, 2]]), _Method(*kinds.T[[0, 3, 4]])
    observed, against = one.values(counts), other.values(counts)

    rng = np.random.default_rng(0)
    gaps: dict[str, list[float]] = {name: [] for name in observed}
    for _ in range(RESAMPLES):
        drawn = rng.multinomial(len(pairs), counts / len(pairs))
        subtracted = other.values(drawn)
        for name, value in one.values(drawn).items():
            gaps[name].append(value - subtracted[name])
    return {name: _difference(observed[name], against[name], np.array(gaps[name])) for name in gaps}


class _Method:
    """One method's answers on each kind of row, to be scored for any count of each kind."""

    def __init__(self, labels: Floats, probabilities: Floats, decisions: Floats) -> None:
        self._tallies = []
        for scores in (decisions, probabilities):
            levels, level_of = np.unique(scores, return_inverse=True)
            self._tallies.append((levels, labels.astype(int) * len(levels) + level_of))

    def values(self, counts: NDArray[np.int64]) -> dict[str, float]:
        of_decisions, of_probabilities = (
            measure(
                levels,
                np.bincount(cells, counts, 2 * len(levels)).astype(np.int64).reshape(2, -1),
                THRESHOLD,
            )
            for levels, cells in self._tallies
        )
        return of_decisions | {name: of_probabilities[name] for name in _OF_PROBABILITIES}


def _difference(first: float, second: float, gaps: Floats) -> Difference:
    if np.isnan(first):
        return Difference()
    gaps = gaps[~np.isnan(gaps)].round(12)  # a tie must not be broken by rounding error
    rarer_side = min((gaps <= 0).sum(), (gaps >= 0).sum())
    p_value = min(1.0, 2 * (rarer_side + 1) / (len(gaps) + 1))
    found = (first, second, first - second, *np.percentile(gaps, [2.5, 97.5]), p_value)
    return Difference(*(round(float(value), 4) for value in found))


def aligned(first: Sequence[Prediction], second: Sequence[Prediction]) -> list[Prediction]:
    """`second` in the order of `first`."""
    by_id = {row.id: row for row in second}
    ids = {row.id for row in first}
    if lone := ids ^ by_id.keys():
        raise DeadpanError(
            f"Only one of the two has the id {min(lone)[:60]!r} ({len(lone):,} such in all). "
            "A paired comparison needs predictions for the same rows."
        )
    if not ids or len(first) + len(second) != 2 * len(ids):
        raise DeadpanError("There are no rows, or an id repeats. Give each row its own id.")
    for row in first:
        if row.label != by_id[row.id].label:
            raise DeadpanError(
                f"The two disagree on the label of {row.id[:60]!r}. The column `label` holds "
                "the truth; put a method's decision in `prediction`."
            )
    return [by_id[row.id] for row in first]


def _columns(table: Table) -> list[int]:
    found = {name: named(table.columns, [name]) for name in Prediction._fields}
    for name, indices in found.items():
        if len(indices) > 1 or (not indices and name != "prediction"):
            raise DeadpanError(
                f"{table.name} has {'more than one' if indices else 'no'} column {name!r}. "
                "A predictions file has id, label, probability and, optionally, prediction."
            )
    return [indices[0] for indices in found.values() if indices]


def _parse(name: str, label: str, probability: str, decision: str | None = None) -> Prediction:
    if not name:
        raise ValueError("has no id. Give each row its own.")
    try:
        chance = float(probability)
    except ValueError:
        chance = float("nan")
    if not 0 <= chance <= 1:
        raise ValueError(f"has the probability {probability[:40]!r}. Give a number from 0 to 1.")
    flag = int(chance >= THRESHOLD) if decision is None else _binary("prediction", decision)
    return Prediction(name, _binary("label", label), chance, flag)


def _binary(column: str, cell: str) -> int:
    if (value := label_of(cell)) is None:
        raise ValueError(f"has the {column} {cell[:40]!r}. Give 1 for sarcastic and 0 for not.")
    return value
