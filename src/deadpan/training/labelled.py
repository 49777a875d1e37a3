"""Labelled texts from any table that holds them: a plain one, a review's, or a scored one."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from deadpan.analysis.estimates import weights
from deadpan.analysis.labels import Label, is_review, labels_in
from deadpan.analysis.scored import VERDICT, context_column_of
from deadpan.errors import DeadpanError
from deadpan.evaluation.labels import LABEL_COLUMNS, label_of, labelled_columns, parse_label
from deadpan.tables.cells import cell_text
from deadpan.tables.table import Table, named

_ONLY_MISTAKES = 0.9


class LabelledText(NamedTuple):
    """`label` is 1 for sarcasm. `weight` is the number of texts that a sampled one stands for."""

    text: object
    label: int
    weight: float = 1.0
    context: str | None = None


def examples_of(labels: Sequence[Label]) -> list[LabelledText]:
    """A review's answers, less its skips."""
    answered = [label for label in labels if label.sarcastic is not None]
    pairs = zip(answered, weights(answered), strict=True)
    return [
        LabelledText(each.text, int(bool(each.sarcastic)), weight, each.context or None)
        for each, weight in pairs
    ]


def labelled_texts(
    table: Table,
    text_column: str | None,
    label_column: str | None,
    context_column: str | None,
    report: Callable[[str], None],
) -> list[LabelledText]:
    """A row without a label is left out of a review or a scored table, and refused elsewhere."""
    if is_review(table) and label_column in (None, "label"):
        return examples_of(labels_in(table))
    context = context_column_of(table, context_column, report)
    if named(table.columns, [VERDICT]):
        texts, labels = _corrected(table, text_column, label_column, report)
        needed = [labels]
    else:
        texts, labels = labelled_columns(table, text_column, label_column)
        needed = [texts, labels]
    return [
        LabelledText(
            row[texts],
            parse_label(row[labels], number),
            context=None if context is None else cell_text(row[context]),
        )
        for number, row in enumerate(table.rows(), 1)
        if any(cell_text(row[column]).strip() for column in needed)
    ]


def _corrected(
    table: Table, text_column: str | None, label_column: str | None, report: Callable[[str], None]
) -> tuple[int, int]:
    """The columns of texts and labels: one that the user added, or else that of the verdicts."""
    verdicts = named(table.columns, [VERDICT])[0]
    if label_column is None:
        added = (each for each in named(table.columns, LABEL_COLUMNS) if _holds_labels(table, each))
        labels = next(added, verdicts)
    else:
        labels = table.find_column(label_column, option="--label-column")
    texts = table.text_column(text_column, besides=[labels])
    found = contrary = 0
    for number, row in enumerate(table.rows(), 1):
        if cell_text(row[labels]).strip():
            found += 1
            contrary += label_of(row[verdicts]) == 1 - parse_label(row[labels], number)
    column = table.columns[labels]
    if contrary > _ONLY_MISTAKES * found:
        raise DeadpanError(
            f"Nearly every label in {column!r} goes against the verdict, and a model would learn "
            "to say the opposite. Also label the rows that you checked and found right."
        )
    report(f"Taking the {found:,} labels in the column {column!r} as checked by you.")
    return texts, labels


def _holds_labels(table: Table, column: int) -> bool:
    """A column called `class` or `label` may as well hold a ticket's category."""
    filled = (row[column] for row in table.rows() if cell_text(row[column]).strip())
    return sum(-1 if label_of(cell) is None else 1 for cell in filled) > 0
