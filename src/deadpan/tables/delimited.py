"""CSV and TSV, in and out."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import IO, NamedTuple

from deadpan.errors import DeadpanError
from deadpan.tables.cells import cell_text
from deadpan.tables.grid import ROWS_SAMPLED, extent, grid_table, header_index
from deadpan.tables.source import LONGEST_ROW, Source
from deadpan.tables.table import Row, Table, named

_NO_SEPARATOR = "\x1f"
_FORMULA = re.compile(r"\s*[=+\-@].|[\t\r]", re.DOTALL)
_NUMBER = re.compile(r"\s*[+-][.,]?\d[\d.,]*(?:[eE][+-]?\d+)?%?\s*")
_COLUMN_NAME = re.compile(r"(\w[\w.-]*( \w+){0,2})?")


class Layout(NamedTuple):
    """How a file's first lines look when split at one separator. Greater is likelier."""

    names_text: bool
    has_columns: bool
    regularity: float
    width: int
    separator: str
    header: list[str]

    @property
    def is_table(self) -> bool:
        """Whether a file that might as well be plain lines clearly has columns."""
        if self.names_text:
            return self.has_columns and self.regularity > 0.5
        tabs = self.separator == "\t" and all(self.header[1:])  # prose has no tab on every line
        return self.has_columns and self.regularity == 1 and (tabs or _are_names(self.header))


def sniff(source: Source, names: Sequence[str]) -> Layout:
    """The separator under which the header names the text column and the rows line up.

    Sniffers that count characters are misled by prose, which is full of commas, and by titles.
    """
    csv.field_size_limit(max(LONGEST_ROW, csv.field_size_limit()))
    return max((_layout(source.sample, s, names) for s in ",;\t|"), key=lambda found: found[:4])


def _layout(sample: str, separator: str, names: Sequence[str]) -> Layout:
    reader = csv.reader(io.StringIO(sample, newline=""), delimiter=separator)
    rows = list(islice(reader, ROWS_SAMPLED))
    start = header_index(rows, names) or 0
    header, *body = rows[start:] or [[]]
    fits = [extent(row) <= len(header) <= len(row) for row in body if extent(row)]
    names_text = bool(named(header, names))
    # Below a lone name, a "header" that reads like prose is a text with commas in it.
    has_columns = len(header) > 1 and (names_text or not start or _are_names(header))
    return Layout(
        names_text, has_columns, sum(fits) / max(1, len(fits)), len(header), separator, header
    )


def _are_names(cells: list[str]) -> bool:
    return all(_COLUMN_NAME.fullmatch(cell) for cell in cells)


def read_delimited(source: Source, names: Sequence[str]) -> Table:
    """A table whose cells are all strings, exactly as the file has them."""
    source.spool()
    layout = sniff(source, names)
    quoted = not (layout.has_columns and layout.separator == "\t") or _has_valid_quotes(source)
    return grid_table(source.name, lambda: _grid(source, layout, quoted), names)


def _has_valid_quotes(source: Source) -> bool:
    """Spreadsheets quote cells in TSV. Databases do not, and their texts may start with a quote."""
    with suppress(csv.Error):
        deque(csv.reader(source.lines(), delimiter="\t", strict=True), maxlen=0)
        return True
    return False


def _grid(source: Source, layout: Layout, quoted: bool) -> Iterator[Row]:
    last_line = ""

    def lines() -> Iterator[str]:
        nonlocal last_line
        for last_line in source.lines():  # noqa: UP028
            yield last_line

    width = layout.width if layout.has_columns else 1
    reader = csv.reader(
        lines(),
        delimiter=layout.separator if layout.has_columns else _NO_SEPARATOR,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=width > 1 and all(name.startswith(" ") for name in layout.header[1:]),
        strict=True,
    )
    number, full_before, short_before = 0, False, False
    try:
        for number, row in enumerate(reader, 1):
            short = full_before and len(row) < width and extent(row) > 0
            if short and (not quoted or not (short_before or last_line.endswith(("\n", "\r")))):
                raise DeadpanError(
                    f"{source.name}, row {number:,}, stops after {len(row)} of {width} cells. "
                    "If the file is truncated, export it again; otherwise complete the row."
                )
            full_before |= len(row) >= width
            short_before |= short
            yield row
    except csv.Error as error:
        problem = (
            'has a stray double quote. Put the whole cell in quotes and write each inner one as ""'
            if "expected after" in str(error)
            else "opens a double quote that never closes. Close it or, if the file is truncated, "
            "export it again"
        )
        raise DeadpanError(f"{source.name}, row {number + 1:,}, {problem}.") from error


def write_delimited(stream: IO[str], rows: Iterable[Row], separator: str, verbatim: bool) -> int:
    """Write the rows, header first, and count the cells escaped so that they stay text."""
    writer = csv.writer(stream, delimiter=separator)
    escaped = 0
    for row in rows:
        cells = [cell_text(cell) for cell in row]
        for index, cell in enumerate(() if verbatim else cells):
            if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell):
                cells[index] = f"'{cell}"
                escaped += 1
        writer.writerow(cells)
    return escaped
