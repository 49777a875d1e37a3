"""Writing plain rows as a table file."""

from collections.abc import Sequence
from pathlib import Path

from deadpan.tables.destination import Inputs, replacing
from deadpan.tables.table import Table
from deadpan.tables.writing import Output


def check_table_name(path: Path) -> None:
    """Refuse a name that gives no table format."""
    Output(path.name, Table.of_texts([]), {}, force=True, verbatim=True)


def write_table(
    path: Path,
    columns: Sequence[str],
    rows: Sequence[Sequence[object]],
    *,
    verbatim: bool = False,
    inputs: Inputs = (),
) -> int:
    """Write rows in the format that the name ends in. Returns the number of cells escaped."""
    table = Table(path.name, list(columns), lambda: map(list, rows), len(rows))
    output = Output(path.name, table, {}, force=True, verbatim=verbatim)
    with replacing(path, inputs=inputs) as draft:
        return output.write(draft, ([] for _ in rows))
