"""A table that `detect` wrote, read back."""

from collections.abc import Callable, Iterator
from typing import Any

from deadpan.detection.columns import PREFIX, VERDICT_COLUMNS
from deadpan.errors import DeadpanError
from deadpan.evaluation.labels import label_of
from deadpan.tables.cells import cell_text
from deadpan.tables.table import Row, Table, named

VERDICT, PROBABILITY = PREFIX + "sarcastic", PREFIX + "probability"
CONTEXT = "context"
_MISSING = ("", "nan", "na")  # the last two as pandas and R write it


def context_column_of(table: Table, name: str | None, report: Callable[[str], None]) -> int | None:
    """A scored table does not say whether its contexts were read, so the user must."""
    if name is not None:
        return table.find_column(name, option="--context-column")
    if named(table.columns, [CONTEXT]):
        report("If you score with the column 'context', add --context-column context.")
    return None


def scored_rows(table: Table) -> Iterator[tuple[Row, dict[str, Any]]]:
    """Each row with its flat verdict, whose probability is None if it was not scored.

    A field that the table lacks or leaves empty is None.
    """
    for column in (PROBABILITY, VERDICT):
        if not named(table.columns, [column]):
            raise DeadpanError(
                f"{table.name} has no column {column}. Score it first, with: "
                "deadpan detect -i FILE -o scored.csv"
            )
    found = {field: named(table.columns, [PREFIX + field]) for field in VERDICT_COLUMNS}
    places = {field: each[0] for field, each in found.items() if each}
    for number, row in enumerate(table.rows(), 1):
        flat: dict[str, Any] = dict.fromkeys(VERDICT_COLUMNS)
        flat |= {field: cell_text(row[place]).strip() or None for field, place in places.items()}
        if (flat["probability"] or "").lower() in _MISSING:
            flat["probability"] = None
        else:
            where = f"Row {number:,} of {table.name}"
            flat["probability"] = probability_in(flat["probability"], where)
            flat["sarcastic"] = _verdict_in(flat["sarcastic"], where)
        yield row, flat


def probability_in(cell: str, where: str) -> float:
    """A probability, also as a spreadsheet saves it: 0.25, 0,25 or 25%."""
    try:
        value = float(cell.replace(",", ".").removesuffix("%")) / (100 if "%" in cell else 1)
    except ValueError:
        value = -1
    if not 0 <= value <= 1:
        raise DeadpanError(f"{where} has the probability {cell[:40]!r}. Give one from 0 to 1.")
    return value


def _verdict_in(cell: str | None, where: str) -> bool:
    if (label := label_of(cell)) is None:
        raise DeadpanError(f"{where} has {(cell or '')[:40]!r} in {VERDICT}. Use true or false.")
    return bool(label)
