"""`Output`: a table's own columns and then the results, in the format that a file name asks for."""

import gzip
import io
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import IO

from deadpan.detection.columns import PREFIX
from deadpan.errors import DeadpanError
from deadpan.tables.delimited import write_delimited
from deadpan.tables.records import fields_of, write_json
from deadpan.tables.table import Row, Table
from deadpan.tables.workbook import check_fit, write_workbook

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
        if self._suffix == ".xlsx":
            check_fit(table, len(self._kept) + len(self._added))
        elif self._suffix not in _SEPARATORS:
            column, times = Counter(table.columns).most_common(1)[0]
            if times > 1:
                raise DeadpanError(
                    f"{table.name} has {times} columns called {column!r}, and {self._suffix} "
                    "holds each name once. Rename them, or write CSV or xlsx."
                )

    def write(self, path: Path, results: Iterator[Row]) -> int:
        """Write the table with one row of `results` each. Returns the number of cells escaped."""
        if self._suffix == ".parquet":
            from deadpan.tables.parquet import write_parquet

            write_parquet(path, self._table, self._kept, self._added, results)
        elif self._suffix == ".xlsx":
            write_workbook(path, self._grid(results))
        else:
            with self._open_text(path) as stream:
                if separator := _SEPARATORS.get(self._suffix):
                    return write_delimited(stream, self._grid(results), separator, self._verbatim)
                write_json(stream, self._objects(results), array=self._suffix == ".json")
        return 0

    def _grid(self, results: Iterator[Row]) -> Iterator[Row]:
        yield [*(self._table.columns[index] for index in self._kept), *self._added]
        for row, result in zip(self._table.rows(), results, strict=True):
            yield [row[index] for index in self._kept] + result

    def _objects(self, results: Iterator[Row]) -> Iterator[dict[str, object]]:
        for row, result in zip(self._table.rows(), results, strict=True):
            fields = fields_of(row, self._table.columns)
            own = {key: value for key, value in fields.items() if key not in self._added}
            yield own | dict(zip(self._added, result, strict=True))

    @contextmanager
    def _open_text(self, path: Path) -> Iterator[IO[str]]:
        with path.open("wb") as raw:
            packed = gzip.GzipFile("", "wb", 6, raw, mtime=0) if self._gzip else raw
            with io.TextIOWrapper(packed, "utf-8", "backslashreplace", newline="") as stream:
                yield stream
