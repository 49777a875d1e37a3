"""Writing the files that evaluation makes: whole or not at all, and over no other by chance."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from deadpan.errors import DeadpanError
from deadpan.tables.table import Table
from deadpan.tables.writing import Output


def check_destination(path: Path, *, force: bool) -> None:
    """Refuse a path that cannot or should not be written, before any work is done for it."""
    if path.is_dir():
        raise DeadpanError(f"{path} is a folder. Give a file's name.")
    if path.exists() and not force:
        raise DeadpanError(f"{path} exists. Pass --force to replace it, or give another name.")
    if not (path.parent.is_dir() and os.access(path.parent, os.W_OK)):
        raise DeadpanError(f"Cannot write in {path.parent}. Create that folder, or give another.")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A file to write, which becomes `path` once the block ends without an error."""
    with TemporaryDirectory(prefix=".deadpan-", dir=path.parent) as folder:
        draft = Path(folder) / path.name
        yield draft
        draft.replace(path)


def check_table_name(path: Path) -> None:
    """Refuse a name that gives no table format."""
    Output(path.name, Table.of_texts([]), {}, force=True, verbatim=True)


def write_table(
    path: Path, columns: Sequence[str], rows: Sequence[Sequence[object]], *, verbatim: bool = False
) -> int:
    """Write rows in the format that the name ends in. Returns the number of cells escaped."""
    table = Table(path.name, list(columns), lambda: map(list, rows), len(rows))
    output = Output(path.name, table, {}, force=True, verbatim=verbatim)
    with replacing(path) as draft:
        return output.write(draft, ([] for _ in rows))
