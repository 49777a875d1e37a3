"""`Table`: columns and a stream of rows, whatever file they came from."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from deadpan.errors import DeadpanError

if TYPE_CHECKING:
    from pyarrow.parquet import ParquetFile

Row = list[Any]
"""One cell per column. Cells of text files are strings; other formats keep their own types."""

TEXT_NAMES = ("text", "message", "comment", "review", "tweet", "body")
_COLUMNS_LISTED = 30


@dataclass
class Table:
    """An opened table.

    Attributes:
        name: what messages call it.
        rows: starts a pass over the rows, in constant memory.
        count: the number of rows, or None for a pipe that is read as it arrives.
        notes: sentences for the user about choices made in reading it.
        inputs: the files and folders that it is read from, with `-` for a pipe.
        sheet, header_row, encoding: what was used in reading it, where they apply.
        parquet: the open file, if it is Parquet, so that its Arrow types can be kept.
    """

    name: str
    columns: list[str]
    rows: Callable[[], Iterator[Row]]
    count: int | None
    notes: list[str] = field(default_factory=list)
    inputs: list[str] = field(default_factory=list)
    sheet: str | None = None
    header_row: int | None = None
    encoding: str | None = None
    parquet: "ParquetFile | None" = None

    @classmethod
    def of_texts(cls, texts: Sequence[str]) -> "Table":
        """A table with the one column `text`."""
        return cls("the arguments", ["text"], lambda: ([text] for text in texts), len(texts))

    @property
    def from_files(self) -> bool:
        """Whether a later run could read it again, as it could not a pipe or arguments."""
        return bool(self.inputs) and "-" not in self.inputs

    def digest(self) -> str:
        """A hash of its files' bytes as they are now. A file that has gone raises `OSError`."""
        digest = hashlib.sha256()
        for path in map(Path, self.inputs):
            if str(path) != "-" and not path.is_dir():
                with path.open("rb") as raw:
                    digest.update(hashlib.file_digest(raw, "sha256").digest())
        return digest.hexdigest()

    def text_column(self, name: str | None = None) -> int:
        """The index of the column `name`, or of the one that obviously holds the texts."""
        if name is None and len(self.columns) == 1:
            return 0
        return self.find_column(name, option="--text-column", usual=TEXT_NAMES)

    def find_column(self, name: str | None, *, option: str, usual: Sequence[str] = ()) -> int:
        """The index of the column `name`, in any case; without a name, of one called as `usual`.

        The first usual name wins over the others. An error tells the user to pass `option`.
        """
        if name is not None and self.columns.count(name) == 1:
            return self.columns.index(name)
        wanted = usual if name is None else [name]
        found = named(self.columns, wanted[:1]) or named(self.columns, wanted)
        if len(found) == 1:
            return found[0]
        if len({self.columns[index] for index in found}) == 1:
            raise DeadpanError(
                f"{self.name} has {len(found)} columns called {self.columns[found[0]]!r}. "
                f"Rename all but one, or name another with {option}."
            )
        listed = ", ".join(repr(column[:60]) for column in self.columns[:_COLUMNS_LISTED])
        if len(self.columns) > _COLUMNS_LISTED:
            listed += f" and {len(self.columns) - _COLUMNS_LISTED:,} more"
        problem = (
            f"{self.name} has no column {name!r}"
            if name is not None and not found
            else f"It is not obvious which column of {self.name} to read"
        )
        raise DeadpanError(f"{problem}. Its columns are {listed}. Name one with {option}.")


def named(cells: Sequence[object], names: Sequence[str]) -> list[int]:
    """The indices of the cells that hold one of `names`, whatever the case and outer spaces."""
    folded = {name.strip().casefold() for name in names}
    return [i for i, cell in enumerate(cells) if str(cell).strip().casefold() in folded]
