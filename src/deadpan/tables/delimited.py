"""CSV and TSV, in and out."""

import csv
import re
from collections.abc import Iterable, Iterator
from typing import IO, Any, NamedTuple

from deadpan.detection.columns import PREFIX
from deadpan.errors import DeadpanError
from deadpan.tables.cells import cell_text
from deadpan.tables.formats import suffix_of
from deadpan.tables.grid import grid_table
from deadpan.tables.header import words
from deadpan.tables.separator import SEPARATOR_LINE, Split, best_split
from deadpan.tables.source import Source
from deadpan.tables.table import Row, Table

_NO_SEPARATOR = "\x1f"
_NEEDS_QUOTES = re.compile(r'[,;|"\t\r\n]|^$')
_DECIMAL_COMMA = re.compile(r"-?\d+,\d+")
_AMOUNT_WITH_COMMA = re.compile(r'(^|;)"?-?[\d.]+,\d+\s?[%€]?"?(;|\r?$)', re.MULTILINE)
_FORMULA = re.compile(r"\s*[=+\-@].|[\t\r]", re.DOTALL)
_NUMBER = re.compile(r"\s*[+-][.,]?\d[\d.,]*(?:[eE][+-]?\d+)?%?\s*")
_STRAY_QUOTE = (
    'has a stray double quote. Put the whole cell in quotes and write each inner one as ""'
)


class Dialect(NamedTuple):
    """How to write a `.csv` file so that it opens wherever the input did."""

    separator: str = ","
    encoding: str = "utf-8"
    names_separator: bool = False
    decimal_comma: bool = False


def read_delimited(source: Source, text_column: str | None, header_row: int | None) -> Table:
    """A table whose cells are all strings, exactly as the file has them."""
    source.spool()
    sample = source.sample()
    split = best_split(sample, text_column, header_row)
    quoted = not (split.has_columns and split.separator in "\t|") or _uses_quotes(source, split)
    results = [x for x, name in enumerate(split.header) if name.startswith(PREFIX)]

    def grid() -> Iterator[Row]:
        rows = _grid(source, split, quoted)
        return (_as_it_was_scored(row, results) for row in rows) if results else rows

    table = grid_table(source.name, grid, text_column, header_row)
    tabs_by_name = split.separator == "\t" and suffix_of(source.name) != ".csv"
    separator = split.separator if split.has_columns and not tabs_by_name else ","
    table.dialect = Dialect(
        separator,
        _encoding_to_write(source, separator),
        names_separator=bool(SEPARATOR_LINE.match(sample)),
        decimal_comma=separator == ";" and bool(_AMOUNT_WITH_COMMA.search(sample)),
    )
    return table


def _encoding_to_write(source: Source, separator: str) -> str:
    """Without a byte-order mark, Excel reads a file in the computer's own old encoding."""
    encoding = source.encoding.lower().replace("_", "-")
    if encoding.startswith("utf-16") and separator == "\t":
        return "utf-16"
    marked = source.head().startswith("\ufeff".encode())
    return "utf-8" if encoding in ("utf-8", "utf8") and not marked else "utf-8-sig"


def _uses_quotes(source: Source, split: Split) -> bool:
    """Spreadsheets quote cells in TSV. Databases do not, and their texts may start with a quote.

    So quotes are text if they do not pair up, if a pair would join lines that are whole rows, or
    if nothing that they enclose needs them.
    """
    quotes_header = split.separator.join(f'"{name}"' for name in split.header) in source.sample()
    needed = quotes_header
    spanned: list[str] = []
    try:
        for row in _records(source.lines(), spanned, delimiter=split.separator):
            widths = [len(line.split(split.separator)) for line in spanned if line.strip()]
            if len(widths) > 1 and set(widths) == {split.width} and not quotes_header:
                return False
            if not needed and '"' in (raw := "".join(spanned)):
                quoted = (cell for cell in row if '"{}"'.format(cell.replace('"', '""')) in raw)
                needed = any(map(_NEEDS_QUOTES.search, quoted))
    except csv.Error:
        return False
    return needed


def _records(lines: Iterable[str], spanned: list[str], **dialect: Any) -> Iterator[list[str]]:  # noqa: ANN401
    """Each row, while `spanned` holds the lines that it is read from."""

    def kept(line: str) -> str:
        spanned.append(line)
        return line

    for row in csv.reader(map(kept, lines), strict=True, **dialect):
        yield row
        spanned.clear()


def _grid(source: Source, split: Split, quoted: bool) -> Iterator[Row]:
    width = split.width if split.has_columns else 1
    spanned: list[str] = []
    reader = _records(
        (
            line if n or not SEPARATOR_LINE.match(line) else "\n"
            for n, line in enumerate(source.lines())
        ),
        spanned,
        delimiter=split.separator if split.has_columns else _NO_SEPARATOR,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=width > 1 and all(name.startswith(" ") for name in split.header[1:]),
    )
    number, full_before, short_before = 0, False, False
    try:
        for number, row in enumerate(reader, 1):
            short = full_before and len(row) < width and bool(words(row))
            if short and (not quoted or not (short_before or spanned[-1].endswith(("\n", "\r")))):
                raise DeadpanError(
                    f"{source.name}, row {number:,}, stops after {len(row)} of {width} cells. "
                    "If the file is truncated, export it again; otherwise complete the row."
                )
            if len(spanned) > 1 and all(_is_numbered_row(line, split) for line in spanned):
                raise DeadpanError(f"{source.name}, row {number:,}, {_STRAY_QUOTE}.")
            full_before |= len(row) >= width
            short_before |= short
            yield row
    except csv.Error as error:
        if any('\\"' in line for line in spanned):
            raise DeadpanError(
                f"{source.name}, row {number + 1:,}, has a quote after a backslash. Write each "
                """inner quote as "" (in Spark, pass escape='"'), or export Parquet."""
            ) from error
        problem = (
            _STRAY_QUOTE
            if "expected after" in str(error)
            else "opens a double quote that never closes. Close it or, if the file is truncated, "
            "export it again"
        )
        raise DeadpanError(f"{source.name}, row {number + 1:,}, {problem}.") from error


def _is_numbered_row(line: str, split: Split) -> bool:
    """Lines like these are rows, even where two stray quotes would make one cell of them."""
    first, *others = line.split(split.separator)
    return first.isdecimal() and 1 + len(others) == split.width > 1


def _would_run(cell: str) -> bool:
    return bool(_FORMULA.match(cell)) and not _NUMBER.fullmatch(cell)


def _as_it_was_scored(row: Row, results: list[int]) -> Row:
    """A row of an earlier output, without what was done to it for a spreadsheet's sake."""
    row = [cell[1:] if cell.startswith("'") and _would_run(cell[1:]) else cell for cell in row]
    for x in results:
        if x < len(row) and _DECIMAL_COMMA.fullmatch(row[x]):
            row[x] = row[x].replace(",", ".")
    return row


def write_delimited(stream: IO[str], rows: Iterable[Row], separator: str, verbatim: bool) -> int:
    """Write the rows, header first, and count the cells escaped so that they stay text."""
    writer = csv.writer(stream, delimiter=separator)
    escaped = 0
    for row in rows:
        cells = [cell_text(cell) for cell in row]
        for index, cell in enumerate(() if verbatim else cells):
            if _would_run(cell):
                cells[index] = f"'{cell}"
                escaped += 1
        writer.writerow(cells)
    return escaped
