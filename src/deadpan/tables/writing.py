"""`Output`: a table's own columns and then the results, in the format that a file name asks for."""

import gzip
import io
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from decimal import Decimal
from itertools import chain
from pathlib import Path, PurePath
from typing import IO, TypeVar

from deadpan.detection.columns import PREFIX
from deadpan.errors import DeadpanError
from deadpan.tables.cells import cell_text
from deadpan.tables.delimited import Dialect, write_delimited
from deadpan.tables.records import write_json
from deadpan.tables.table import RichRow, Row, Table

T = TypeVar("T")

_SEPARATORS = {".csv": ",", ".tsv": "\t", ".txt": "\t"}
_TEXT_SUFFIXES = (*_SEPARATORS, ".jsonl", ".ndjson", ".json")
_BINARY_SUFFIXES = (".parquet", ".xlsx")


class Output:
    """How a table will be written. Making one refuses whatever the format cannot hold."""

    def __init__(
        self, name: str, table: Table, columns: Mapping[str, type], *, force: bool, verbatim: bool
    ) -> None:
        self._gzip = name.lower().endswith(".gz")
        self._suffix = PurePath(name.lower().removesuffix(".gz")).suffix
        if self._suffix not in _TEXT_SUFFIXES + _BINARY_SUFFIXES * (not self._gzip):
            raise DeadpanError(
                f"The name {name!r} gives no format to write. End it in .csv, .tsv, .txt, .jsonl "
                "or .json (each may add .gz), .parquet or .xlsx. For standard output, use --json."
            )
        earlier = [column for column in table.columns if column.startswith(PREFIX)]
        if earlier and not force:
            raise DeadpanError(
                f"{table.name} already has results, in {earlier[0]!r}. "
                "Pass --force to replace them."
            )
        self._table = table
        self._verbatim = verbatim
        self._added = {PREFIX + field: kind for field, kind in columns.items()}
        self._kept = [i for i, column in enumerate(table.columns) if column not in self._added]
        unnamed = table.columns.count("") > 1
        self._keys = [
            f"column {number}" if unnamed and not column else column
            for number, column in enumerate(table.columns, 1)
        ]
        if self._suffix == ".xlsx":
            from deadpan.tables.workbook_writing import check_fit

            check_fit(table, len(self._kept) + len(self._added))
        elif self._suffix not in _SEPARATORS:
            column, times = Counter(self._keys).most_common(1)[0]
            if times > 1:
                raise DeadpanError(
                    f"{table.name} has {times} columns called {column!r}, and {self._suffix} "
                    "holds each name once. Rename them, or write CSV or xlsx."
                )

    def write(self, path: Path, results: Iterator[Row]) -> int:
        """Write the table with one row of `results` each. Returns the number of cells escaped."""
        if self._suffix == ".parquet":
            from deadpan.tables.parquet_writing import write_parquet

            kept = {index: self._keys[index] for index in self._kept}
            write_parquet(path, self._table, kept, self._added, results)
        elif self._suffix == ".xlsx":
            from deadpan.tables.workbook_writing import write_workbook

            looks = self._renumbered(self._table.column_looks)
            write_workbook(path, self._grid(results), self._table.sheet, looks)
        elif self._suffix in _SEPARATORS:
            separator, encoding, names_separator, decimal_comma = self._dialect()
            if decimal_comma:
                results = (list(map(_with_decimal_comma, result)) for result in results)
            with self._open_text(path, encoding) as stream:
                stream.write(f"sep={separator}\r\n" * names_separator)
                return write_delimited(stream, self._grid(results), separator, self._verbatim)
        else:
            with self._open_text(path, "utf-8") as stream:
                write_json(stream, self._objects(results), array=self._suffix == ".json")
        return 0

    def _dialect(self) -> Dialect:
        """Excel needs a byte-order mark to read accents, so what came from it gets one."""
        table, separator = self._table, _SEPARATORS[self._suffix]
        if self._suffix != ".csv":
            marked = table.dialect and table.dialect.encoding != "utf-8"
            return Dialect(separator, "utf-8-sig" if marked else "utf-8")
        cells = chain(table.columns, chain.from_iterable(table.rows()))
        if table.sheet and not all(cell_text(cell).isascii() for cell in cells):
            return Dialect(separator, "utf-8-sig")
        return table.dialect or Dialect()

    def _renumbered(self, by_column: Mapping[int, T]) -> dict[int, T]:
        return {new: by_column[old] for new, old in enumerate(self._kept) if old in by_column}

    def _grid(self, results: Iterator[Row]) -> Iterator[Row]:
        yield [*(self._table.columns[index] for index in self._kept), *self._added]
        for row, result in zip(self._table.rows(), results, strict=True):
            cells = [row[index] for index in self._kept] + result
            if isinstance(row, RichRow) and self._suffix == ".xlsx":
                cells = RichRow(cells, looks=self._renumbered(row.looks), hidden=row.hidden)
            yield cells

    def _objects(self, results: Iterator[Row]) -> Iterator[dict[str, object]]:
        for row, result in zip(self._table.rows(), results, strict=True):
            fields = row.fields if isinstance(row, RichRow) else None
            if fields is None:
                fields = dict(zip(self._keys, row, strict=True))
            own = {key: value for key, value in fields.items() if key not in self._added}
            yield own | dict(zip(self._added, result, strict=True))

    @contextmanager
    def _open_text(self, path: Path, encoding: str) -> Iterator[IO[str]]:
        with path.open("wb") as raw:
            packed = gzip.GzipFile("", "wb", 6, raw, mtime=0) if self._gzip else raw
            with io.TextIOWrapper(packed, encoding, "backslashreplace", newline="") as stream:
                yield stream


def _with_decimal_comma(cell: object) -> object:
    return format(Decimal(str(cell)), "f").replace(".", ",") if isinstance(cell, float) else cell
