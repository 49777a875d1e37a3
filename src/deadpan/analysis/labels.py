"""A review's answers, and the CSV file that keeps them."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from deadpan.analysis.scored import CONTEXT, probability_in
from deadpan.errors import DeadpanError
from deadpan.evaluation.labels import label_of
from deadpan.tables.cells import cell_text
from deadpan.tables.delimited import write_delimited
from deadpan.tables.destination import Inputs, replacing
from deadpan.tables.reading import open_table
from deadpan.tables.table import Table, named

COLUMNS = ["row", "text", "label", "probability", "band", "band_rows", "file_rows"]
SKIP = "skip"


class Label(NamedTuple):
    """An answer, with all that is needed to weigh it.

    Attributes:
        row: its place among the table's data rows, from 1.
        sarcastic: None if it was skipped.
        probability: the model's, when the row was drawn.
        band: the band of probability that it was drawn from, which held `band_rows` of the
            table's `file_rows` scored rows.
        context: the message that the text answers, if that was shown with it.
    """

    row: int
    text: str
    sarcastic: bool | None
    probability: float
    band: int
    band_rows: int
    file_rows: int
    context: str = ""


def write_labels(path: Path, labels: Sequence[Label], inputs: Inputs = ()) -> None:
    """Replace the file. Whenever the program is killed, it holds the old labels or the new.

    It is no more readable to others than the `inputs` that its texts come from.
    """
    words = {True: "yes", False: "no", None: SKIP}
    columns = COLUMNS + [CONTEXT] * any(label.context for label in labels)
    rows = (
        [each.row, each.text, words[each.sarcastic], *each[3 : len(columns)]] for each in labels
    )
    with (
        replacing(path, inputs=inputs) as draft,
        draft.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as file,
    ):
        write_delimited(file, [columns, *rows], ",", verbatim=False)


def read_labels(path: Path | str) -> list[Label]:
    """The labels in a file that `write_labels` wrote, and a spreadsheet may have saved again."""
    with open_table(path) as table:
        return labels_in(table)


def is_review(table: Table) -> bool:
    """Whether the table has the columns of a review's labels."""
    return all(named(table.columns, [column]) for column in COLUMNS)


def labels_in(table: Table) -> list[Label]:
    """The labels in a review's table. An empty answer is a skip."""
    if not is_review(table):
        raise DeadpanError(
            f"{table.name} is not a review's labels, which have the columns {', '.join(COLUMNS)}. "
            "Make them with: deadpan review -i scored.csv -o labels.csv"
        )
    places = [named(table.columns, [column])[0] for column in COLUMNS]
    places += named(table.columns, [CONTEXT])[:1]
    rows = ([cell_text(row[place]) for place in places] for row in table.rows())
    return [
        _label(cells, f"Row {number:,} of {table.name}")
        for number, cells in enumerate(rows, 1)
        if any(cells)
    ]


def require_texts(labels: Iterable[Label], shown: Mapping[int, tuple[str, str]]) -> None:
    """Refuse labels that were not given for these texts and contexts, which are keyed by row."""
    for label in labels:
        text, context = shown[label.row]
        if same_text(text) != same_text(label.text):
            raise DeadpanError(
                f"The label for row {label.row:,} was given for another text. Use the file that "
                "was reviewed, with its rows in the same order, or start a new review."
            )
        if same_text(context) != same_text(label.context):
            raise DeadpanError(
                f"The label for row {label.row:,} was given with another context. Use "
                "--context-column as when the review began, or start a new one."
            )


def same_text(text: str) -> str:
    """What stays of a text however it is saved: not its spacing, nor the escape of a formula."""
    return " ".join(text.encode("utf-8", "backslashreplace").decode().lstrip("'").split())


def _label(cells: list[str], where: str) -> Label:
    row, text, answer, probability, *counts = cells[: len(COLUMNS)]
    label = label_of(answer)
    if label is None and answer.strip().lower() not in (SKIP, ""):
        raise DeadpanError(f"{where} has the label {answer[:40]!r}. Use yes, no or {SKIP}.")
    try:
        number, band, band_rows, file_rows = (int(float(cell)) for cell in (row, *counts))
    except (ValueError, OverflowError) as error:
        raise DeadpanError(f"{where} is damaged. Change only the column label.") from error
    sarcastic = None if label is None else bool(label)
    chance = probability_in(probability, where)
    return Label(
        number, text, sarcastic, chance, band, band_rows, file_rows, *cells[len(COLUMNS) :]
    )
