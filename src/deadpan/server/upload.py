"""A table that was dropped on the page: kept in a temporary folder, and scored a step at a time.

The page asks for each step, so closing it stops the work, and a shutdown has little to wait for.
"""

import asyncio
import gzip
import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from deadpan.detection.columns import VERDICT_COLUMNS, flat_verdict
from deadpan.detection.detector import Detector
from deadpan.errors import DeadpanError
from deadpan.server.limits import Limits
from deadpan.tables.cells import cell_text
from deadpan.tables.job import text_of
from deadpan.tables.reading import open_table
from deadpan.tables.table import Row, Table
from deadpan.tables.writing import Output

Outcomes = tuple[dict[str, Any], dict[str, Any]]
"""A text's flat results if it is flagged, and if it is not: their explanations differ."""

_ROWS_SHOWN = 4
_LONGEST_SHOWN = 280
_COMMAND_LINE = "For larger files, use: deadpan detect -i FILE"


def outcomes(detector: Detector, text: object) -> Outcomes:
    """Both results, so that any threshold can be applied later. The network runs only once."""
    flagged, unflagged = (flat_verdict(detector.detect(text, threshold=p)) for p in (0, 1))
    return flagged, unflagged


def excerpt(cell: object) -> str:
    """As much of a cell as the page shows."""
    text = cell_text(cell)
    return text[:_LONGEST_SHOWN] + "…" * (len(text) > _LONGEST_SHOWN)


class Upload:
    """Write the bytes to `path`, then `open` it. Hold `lock` for every call after that."""

    _table: Table

    def __init__(self) -> None:
        self._stack = ExitStack()
        self._folder = Path(self._stack.enter_context(TemporaryDirectory(prefix="deadpan-")))
        self._results = self._folder / "results.jsonl"
        self._texts: Iterator[object] = iter(())
        self._column: int | None = None
        self._done = 0
        self.path = self._folder / "input"
        self.lock = asyncio.Lock()

    def open(self, name: str, limits: Limits) -> dict[str, object]:
        """Read the file, and describe it for the choice of a column."""
        if _unpacks_past(self.path, limits.file_unpacked):
            raise DeadpanError(
                f"{name} unpacks to over {limits.file_unpacked:,} bytes. {_COMMAND_LINE}"
            )
        table = self._table = self._stack.enter_context(open_table(self.path, name=name))
        if not table.count:
            raise DeadpanError(f"{name} has no rows. Give a file with at least one text.")
        if table.count > limits.file_rows:
            raise DeadpanError(
                f"{name} has {table.count:,} rows, and the page takes {limits.file_rows:,}. "
                + _COMMAND_LINE
            )
        column = None
        with suppress(DeadpanError):
            column = table.text_column()
        return {
            "columns": table.columns,
            "column": column,
            "count": table.count,
            "rows": [list(map(excerpt, row)) for row in islice(table.rows(), _ROWS_SHOWN)],
            "notes": table.notes,
        }

    def take(self, column: int, start: int, count: int) -> list[object]:
        """The next texts. A `start` of 0 begins again; any other must follow the last `keep`."""
        if column >= len(self._table.columns):
            raise DeadpanError(f"{self._table.name} has no column {column}. Choose another.")
        if start == 0:
            self._texts = (text_of(row[column]) for row in self._table.rows())
            self._results.write_bytes(b"")
            self._done = 0
        elif (column, start) != (self._column, self._done):
            raise DeadpanError("Scoring was interrupted. Start it again.")
        self._column = None
        return list(islice(self._texts, count))

    def keep(self, column: int, results: list[Outcomes]) -> None:
        """Save the results for the texts last taken."""
        with self._results.open("a", encoding="ascii") as lines:
            lines.writelines(f"{json.dumps(result)}\n" for result in results)
        self._column = column
        self._done += len(results)

    def write(self, format: str, threshold: float) -> tuple[Path, int]:
        """The file that `deadpan detect --threshold P -o FILE` writes, and its escaped cells."""
        if self._done != self._table.count:
            raise DeadpanError(f"{self._table.name} is not scored yet. Wait for the last row.")
        path = self._folder / f"output.{format}"
        output = Output(path.name, self._table, VERDICT_COLUMNS, force=True, verbatim=False)
        return path, output.write(path, self._rows_at(threshold))

    def close(self) -> None:
        """Delete the file and its results."""
        self._texts = iter(())
        self._stack.close()

    def _rows_at(self, threshold: float) -> Iterator[Row]:
        with self._results.open("rb") as lines:
            for flagged, unflagged in map(json.loads, lines):
                flat = flagged if (flagged["probability"] or 0) >= threshold else unflagged
                yield [flat[field] for field in VERDICT_COLUMNS]


def _unpacks_past(path: Path, most: int) -> bool:
    """Damage is left for the table layer to explain."""
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        return sum(part.file_size for part in archive.infolist()) > most
    with suppress(gzip.BadGzipFile, EOFError, zlib.error), gzip.open(path) as stream:
        return stream.seek(most + 1) > most
    return False
