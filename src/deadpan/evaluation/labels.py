"""Labels as people type them."""

from collections.abc import Iterator

from deadpan.errors import DeadpanError
from deadpan.tables.cells import cell_text
from deadpan.tables.table import Table, named

LABEL_COLUMNS = ("label", "sarcastic", "is_sarcastic", "sarcasm", "class", "target")

_SARCASTIC = {
    "1",
    "1.0",
    "yes",
    "y",
    "true",
    "t",
    "sarcastic",
    "sarcasm",
    "sarc",
    "ironic",
    "irony",
}
_SINCERE = {
    "0", "0.0", "no", "n", "false", "f", "not", "sincere", "notsarc", "not sarcastic",
    "non sarcastic", "not sarcasm", "not ironic", "non irony",
}  # fmt: skip


def label_of(value: object) -> int | None:
    """1 for sarcastic, 0 for not, and None for what is no label."""
    word = " ".join(str(value).lower().replace("_", " ").replace("-", " ").split())
    if str(value).strip().startswith("-"):
        return None
    return 1 if word in _SARCASTIC else 0 if word in _SINCERE else None


def parse_label(value: object, row: int) -> int:
    """1 for sarcastic and 0 for not. `row` is named in the error."""
    label = label_of(value)
    if label is None:
        blank = value is None or not str(value).strip()
        problem = "no label" if blank else f"the label {str(value)[:40]!r}"
        raise DeadpanError(
            f"Row {row} has {problem}. Use 1/0, yes/no, true/false or sarcastic/not, "
            "or name another column with --label-column."
        )
    return label


def labelled_columns(
    table: Table, text_column: str | None, label_column: str | None
) -> tuple[int, int]:
    """The indices of the texts and of the labels."""
    labels = table.find_column(label_column, option="--label-column", usual=LABEL_COLUMNS)
    for number, row in enumerate(table.rows(), 1):
        if cell_text(row[labels]).strip():
            parse_label(row[labels], number)  # a wrong label column is the likelier mistake
            break
    texts = table.text_column(text_column, besides=[labels])
    if texts == labels:
        raise DeadpanError(
            f"The column {table.columns[texts]!r} holds the labels. "
            "Name another with --text-column."
        )
    return texts, labels


def labelled_rows(
    table: Table, text_column: str | None, label_column: str | None
) -> Iterator[tuple[str, object, int]]:
    """Each row's id, text and label. Without a column called `id`, rows are numbered from 1.

    A row with neither text nor label is left out.
    """
    texts, labels = labelled_columns(table, text_column, label_column)
    ids = named(table.columns, ["id"])
    for number, row in enumerate(table.rows(), 1):
        if cell_text(row[texts]).strip() or cell_text(row[labels]).strip():
            name = cell_text(row[ids[0]]).strip() if ids else str(number)
            yield name, row[texts], parse_label(row[labels], number)
