"""CSV and TSV, in and out."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import IO, NamedTuple

from deadpan.detection.columns import PREFIX
from deadpan.errors import DeadpanError
from deadpan.tables.cells import cell_text
from deadpan.tables.columns import named
from deadpan.tables.formats import suffix_of
from deadpan.tables.grid import extent, grid_table
from deadpan.tables.header import header_index, is_brief, is_prose, names_text, words
from deadpan.tables.source import LONGEST_ROW, Source
from deadpan.tables.table import ROWS_SAMPLED, Row, Table

_NO_SEPARATOR = "\x1f"
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[\r\n]', re.IGNORECASE)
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


class Split(NamedTuple):
    """How a file's first rows look when split at one separator. Greater is likelier."""

    has_columns: bool
    names_text: bool
    has_header: bool
    regularity: float
    width: int
    separator: str
    header: list[str]

    @property
    def is_table(self) -> bool:
        """Whether a file that might as well be plain lines clearly has columns."""
        if not self.has_columns or self.names_text:
            return self.has_columns and self.regularity > 0.5
        wordy = self.separator == "," and self.width == 2 and " " in "".join(self.header)
        return self.regularity == 1 and not (wordy or is_prose(self.header))


def best_split(sample: str, text_column: str | None, header_row: int | None) -> Split:
    """The separator under which the header names the text column and the rows line up.

    Sniffers that count characters are misled by prose, which is full of commas, and by titles.
    """
    csv.field_size_limit(max(LONGEST_ROW, csv.field_size_limit()))
    separators = (
        stated[1] if (stated := _SEPARATOR_LINE.match(sample)) else "\t|;,"
    )  # a tie goes to the rarer
    splits = (_split(sample, separator, text_column, header_row) for separator in separators)
    return max(splits, key=lambda split: split[:5])


def _split(sample: str, separator: str, text_column: str | None, header_row: int | None) -> Split:
    reader = csv.reader(io.StringIO(sample, newline=""), delimiter=separator)
    rows = list(
        islice(filter(extent, islice(reader, max(0, (header_row or 0) - 1), None)), ROWS_SAMPLED)
    )
    start = 0 if header_row is not None else header_index(rows, text_column) or 0
    header, *body = rows[start:] or [[]]
    body = body or [header] * (header_row == 0)
    width, times = Counter(map(len, body)).most_common(1)[0] if body else (len(header), 0)
    regularity = times / max(1, len(body))
    # Further down, a "header" with long cells and no rows to fit it is a text with commas in it.
    fitted = regularity > 0.5 and width == len(header) and not is_prose(header)
    has_header = len(header) > 1 and header_row != 0 and (not start or is_brief(header) or fitted)
    naming = has_header and names_text(header, text_column)
    lone = len(header) == 1 and bool(header_row or named(header, [text_column or "text"]))
    lined_up = width > 1 and regularity > 0.5 and 2 * sum(map(is_prose, body)) <= len(body)
    has_columns = naming or (has_header and not start) or (lined_up and not lone)
    fits = regularity if width >= extent(header) and len(header) >= width else regularity / 2
    return Split(has_columns, naming, has_header, fits, len(header), separator, header)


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
        names_separator=bool(_SEPARATOR_LINE.match(sample)),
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
    spanned: list[str] = []
    needed = f'"{split.header[-1]}"' in source.sample()  # by a program that quotes every cell

    def lines() -> Iterator[str]:
        for line in source.lines():
            spanned.append(line)
            yield line

    try:
        for row in csv.reader(lines(), delimiter=split.separator, strict=True):
            whole = [
                len(line.split(split.separator)) == split.width for line in spanned if line.strip()
            ]
            if len(whole) > 1 and all(whole):
                return False
            if not needed and '"' in (raw := "".join(spanned)):
                quoted = (cell for cell in row if '"{}"'.format(cell.replace('"', '""')) in raw)
                needed = any(map(_NEEDS_QUOTES.search, quoted))
            spanned.clear()
    except csv.Error:
        return False
    return needed


def _grid(source: Source, split: Split, quoted: bool) -> Iterator[Row]:
    spanned: list[str] = []

    def lines() -> Iterator[str]:
        for number, line in enumerate(source.lines()):
            spanned.append(line)
            yield "\n" if number == 0 and _SEPARATOR_LINE.match(line) else line

    width = split.width if split.has_columns else 1
    reader = csv.reader(
        lines(),
        delimiter=split.separator if split.has_columns else _NO_SEPARATOR,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=width > 1 and all(name.startswith(" ") for name in split.header[1:]),
        strict=True,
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
            spanned.clear()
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
