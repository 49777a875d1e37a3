"""`Table`: columns and a stream of rows, whatever file they came from."""

import hashlib
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from deadpan.detection.columns import PREFIX
from deadpan.errors import DeadpanError
from deadpan.tables.columns import (
    TESTS_OF_TEXT_NAMES,
    folded,
    is_text_name,
    named,
    paths_to_strings,
    value_at,
)

if TYPE_CHECKING:
    from deadpan.tables.delimited import Dialect
    from deadpan.tables.parquet import Arrow

__all__ = ["CellLook", "ColumnLook", "RichRow", "Row", "Table", "named"]

Row = list[Any]
"""One cell per column. Cells of text files are strings; other formats keep their own types."""

ROWS_SAMPLED = 50
_COLUMNS_LISTED = 30
_LETTER = re.compile(r"[^\W\d_]")


class CellLook(NamedTuple):
    """A workbook's cell as it is stored: its value, number format and link."""

    value: Any
    format: str | int | None = None
    link: str | None = None


class ColumnLook(NamedTuple):
    """How a workbook shows a column."""

    width: float | None
    hidden: bool


class RichRow(list[Any]):
    """A row that remembers what only its own format can hold, for an output in that format.

    Attributes:
        fields: the JSON object, which may lack some keys or have them in another order.
        looks: by column, the workbook's cells that are more than a plain value.
        hidden: whether the workbook hides the row.
    """

    def __init__(
        self,
        cells: Iterable[Any],
        fields: dict[str, Any] | None = None,
        looks: Mapping[int, CellLook] | None = None,
        hidden: bool = False,
    ) -> None:
        super().__init__(cells)
        self.fields, self.looks, self.hidden = fields, looks or {}, hidden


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
        aliases: other names for columns, such as a survey's questions.
        wrapper: the dotted path to the rows in a JSON file, with which a column's may start.
        lacking: for a column that only some of several files have, one that does not.
        first_rows: those of a pipe that allows one pass only.
        dialect, arrow, column_looks: what an output in CSV, Parquet or xlsx takes over.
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
    aliases: dict[str, str] = field(default_factory=dict)
    wrapper: str = ""
    lacking: dict[str, str] = field(default_factory=dict)
    first_rows: list[Row] | None = None
    dialect: "Dialect | None" = None
    arrow: "Arrow | None" = None
    column_looks: dict[int, ColumnLook] = field(default_factory=dict)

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
        for path in self.inputs:
            if path != "-" and not Path(path).is_dir():
                with Path(path).open("rb") as raw:
                    digest.update(hashlib.file_digest(raw, "sha256").digest())
        return digest.hexdigest()

    def text_column(self, name: str | None = None, *, besides: Collection[int] = ()) -> int:
        """The index of the column `name`, or of the one that obviously holds the texts.

        The columns `besides`, such as one of labels, are never taken for that, nor are results.
        """
        own = [
            index
            for index, column in enumerate(self.columns)
            if index not in besides and not column.startswith(PREFIX)
        ]
        if name is not None:
            index = self.find_column(name, option="--text-column")
        elif not own:
            raise DeadpanError(
                f"{self.name} has no text column, only {self._listed()}. Add one with the texts."
            )
        elif len(own) == 1 and (self._is_scored or not besides) and not self._paths():
            index = own[0]
        else:
            index = self._only(self._likely_texts(own), None, "--text-column")
        if part := self.lacking.get(self.columns[index]):
            raise DeadpanError(
                f"{part} has no column {self.columns[index]!r}, which holds the other files' "
                "texts. Give that column one name in all of them, or read the file by itself."
            )
        return index

    def find_column(self, name: str | None, *, option: str, usual: Sequence[str] = ()) -> int:
        """The index of the column with a name (in any case), a number from 1 or a dotted path.

        A path adds a column to the table. Without a name, it is the column called as `usual`,
        where the first wins over the others. An error tells the user to pass `option`.
        """
        if name is None:
            found = named(self.columns, usual[:1]) or named(self.columns, usual)
        elif self.columns.count(name) == 1:
            found = [self.columns.index(name)]
        else:
            found = named(self.columns, [name]) or self._otherwise_called(name)
        return self._only(found, name, option)

    def _otherwise_called(self, name: str) -> list[int]:
        if name.isdecimal():
            return [int(name) - 1] * (1 <= int(name) <= len(self.columns))
        name = self.aliases.get(folded(name), name)
        found = named(self.columns, [name]) or self._add_path(name)
        first, _, rest = name.partition(".")
        if not found and rest and first in self.wrapper.split("."):
            return self._otherwise_called(rest)
        return found

    def _add_path(self, name: str) -> list[int]:
        first, *path = re.sub(r"\[(\d+)\]", r".\1", name).split(".")
        roots, rows = named(self.columns, [first]), self.rows
        if not (roots and path):
            return []
        tried = rows() if self.first_rows is None else self.first_rows
        if all(value_at(row[roots[0]], path) is None for row in tried):
            return []

        def widened(row: Row) -> Row:
            cells = [*row, value_at(row[roots[0]], path)]
            return RichRow(cells, row.fields) if isinstance(row, RichRow) else cells

        self.columns = [*self.columns, name]
        self.rows = lambda: map(widened, rows())
        self.first_rows = self.first_rows and list(map(widened, self.first_rows))
        return [len(self.columns) - 1]

    @property
    def _is_scored(self) -> bool:
        return any(column.startswith(PREFIX) for column in self.columns)

    def _scored_before(self, own: list[int]) -> list[int]:
        """The columns that hold the most of earlier results' passages, if that is over half."""
        if not (places := named(self.columns, [PREFIX + "sentence"])):
            return []
        rows = self.rows() if self.first_rows is None else self.first_rows
        sample = list(islice((row for row in rows if row[places[0]]), ROWS_SAMPLED))
        held = {
            index: sum(isinstance(r[index], str) and str(r[places[0]]) in r[index] for r in sample)
            for index in own
        }
        return [index for index in own if held[index] == max(held.values()) > len(sample) / 2]

    def _likely_texts(self, own: list[int]) -> list[int]:
        own = (scored := self._scored_before(own)) or own
        if len(scored) == 1:
            return scored
        if exact := [index for index in named(self.columns, ["text"]) if index in own]:
            return exact
        sample = self._sample()
        filled = {
            index: _texts_among([row[index] for row in sample])
            for index, name in enumerate(self.columns)
            if is_text_name(name) and index in own
        }
        counts = {index: count for index, count in filled.items() if count is not None}
        for test in TESTS_OF_TEXT_NAMES:
            if found := [index for index in counts if test(self.columns[index])]:
                # A likelier name does not settle it if its column is nearly empty.
                return found + [i for i in counts if counts[i] > 2 * counts[found[0]]]
        for test in TESTS_OF_TEXT_NAMES:
            if paths := [path for path in self._paths() if test(path.rpartition(".")[2])]:
                return self._otherwise_called(paths[0]) if len(paths) == 1 else []
        return self._otherwise_called("text")

    def _sample(self) -> list[Row]:
        if self.first_rows is not None:
            return self.first_rows
        return list(islice(self.rows(), ROWS_SAMPLED))

    def _paths(self) -> list[str]:
        cells = (pair for row in self._sample() for pair in zip(row, self.columns, strict=True))
        return list(dict.fromkeys(path for pair in cells for path in paths_to_strings(*pair)))

    def _only(self, found: list[int], name: str | None, option: str) -> int:
        if len(found) == 1:
            return found[0]
        if len({self.columns[index] for index in found}) == 1:
            raise DeadpanError(
                f"{self.name} has {len(found)} columns called {self.columns[found[0]]!r}. "
                f"Set {option} to the number of one: {' or '.join(str(i + 1) for i in found[:5])}."
            )
        problem = (
            f"{self.name} has no column {name!r}"
            if name is not None and not found
            else f"It is not obvious which column of {self.name} to read"
        )
        other_header = bool(self.header_row) * (
            " If those are not its columns' names, set --header-row to the row that has them, "
            "or to 0 for none."
        )
        raise DeadpanError(
            f"{problem}. Its columns are {self._listed()}. Name one with {option}.{other_header}"
        )

    def _listed(self) -> str:
        names = list(dict.fromkeys([*self.columns, *self._paths()]))
        listed = ", ".join(repr(name[:60]) for name in names[:_COLUMNS_LISTED])
        more = len(names) - _COLUMNS_LISTED
        return listed + f" and {more:,} more" * (more > 0)


def _texts_among(cells: list[object]) -> int | None:
    """How many are texts. None if they are all something else, such as counts of comments."""
    texts = sum(isinstance(cell, str) and bool(_LETTER.search(cell)) for cell in cells)
    return texts if texts or all(cell in (None, "") for cell in cells) else None
