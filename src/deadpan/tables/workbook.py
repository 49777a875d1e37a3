"""Excel workbooks, in and out."""

import math
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING

from deadpan.errors import DeadpanError
from deadpan.tables.cells import cell_text, encodable
from deadpan.tables.grid import extent, grid_table
from deadpan.tables.source import Source
from deadpan.tables.table import Row, Table, named

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

MOST_ROWS = 1_048_575
MOST_COLUMNS = 16_384
LONGEST_CELL = 32_767
LARGEST_UNPACKED = 2_000_000_000
_EXACT_DIGITS = 15
_DATE_FORMATS = {
    datetime: "yyyy-mm-dd hh:mm:ss",
    date: "yyyy-mm-dd",
    time: "hh:mm:ss",
    timedelta: "[h]:mm:ss",
}


def read_workbook(source: Source, names: Sequence[str], sheet: str | None) -> Table:
    """The sheet asked for, or else the first with a text column, or else the first with cells."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with zipfile.ZipFile(source.spool()) as archive:
            if sum(part.file_size for part in archive.infolist()) > LARGEST_UNPACKED:
                raise DeadpanError(
                    f"{source.name} unpacks to over 2 GB, the limit. Save it as CSV."
                )
        with source.spool().open("rb") as raw:
            book = CalamineWorkbook.from_filelike(raw)
        tables = []
        for title in _titles(source.name, book.sheet_names, sheet):
            cells = book.get_sheet_by_name(title)
            if cells.start is None or not any(map(extent, cells.iter_rows())):
                continue
            tables.append((title, _sheet_table(source.name, cells, names)))
            if named(tables[-1][1].columns, names):
                del tables[:-1]
                break
    except (CalamineError, zipfile.BadZipFile) as error:
        raise DeadpanError(
            f"{source.name} is truncated, damaged or not an xlsx workbook. Save it again or, "
            "if it is a zip archive, unpack it."
        ) from error
    if not tables:
        raise DeadpanError(f"{source.name} is empty{f' on sheet {sheet!r}' * bool(sheet)}.")
    title, table = tables[0]
    if sheet is None and len(book.sheet_names) > 1:
        others = ", ".join(repr(other) for other in book.sheet_names if other != title)
        table.notes.append(f"Reading sheet {title!r}. --sheet picks another: {others}.")
    return table


def _titles(name: str, titles: list[str], sheet: str | None) -> list[str]:
    if sheet is None:
        return titles
    if found := named(titles, [sheet]):
        return [titles[found[0]]]
    if sheet in map(str, range(1, len(titles) + 1)):
        return [titles[int(sheet) - 1]]
    raise DeadpanError(
        f"{name} has no sheet {sheet!r}. Give --sheet one of {', '.join(map(repr, titles))}."
    )


def _sheet_table(name: str, cells: "CalamineSheet", names: Sequence[str]) -> Table:
    def grid() -> Iterator[Row]:
        return ([_typed(cell) for cell in row] for row in cells.iter_rows())

    return grid_table(name, grid, names)


def _typed(cell: object) -> object:
    """A workbook stores whole numbers as floats, and calamine gives a blank as an empty string."""
    if isinstance(cell, float) and cell.is_integer() and abs(cell) <= 2**53:
        return int(cell)
    return None if cell == "" else cell


def check_fit(table: Table, width: int) -> None:
    """Refuse a table that one sheet of `width` columns cannot hold in full."""
    fix = "Write CSV or Parquet instead."
    if (table.count or 0) > MOST_ROWS or width > MOST_COLUMNS:
        raise DeadpanError(
            f"The output has {table.count:,} rows and {width:,} columns, and an xlsx sheet holds "
            f"{MOST_ROWS:,} and {MOST_COLUMNS:,}. {fix}"
        )
    for rows in (table.columns,), table.rows():
        for number, row in enumerate(rows, 1):
            for column, cell in zip(table.columns, row, strict=True):
                # Excel counts UTF-16 units, so an emoji is two.
                length = len(cell_text(cell).encode("utf-16-le", "backslashreplace")) // 2
                if length > LONGEST_CELL:
                    raise DeadpanError(
                        f"{table.name}, data row {number:,}, has {length:,} characters in "
                        f"{column[:60]!r}, and an xlsx cell holds {LONGEST_CELL:,}. {fix}"
                    )


def write_workbook(path: Path, rows: Iterable[Row]) -> None:
    """Write the rows, header first, to one sheet. Scratch files go beside `path`."""
    import xlsxwriter

    options = {"constant_memory": True, "tmpdir": str(path.parent), "use_zip64": True}
    book = xlsxwriter.Workbook(str(path), options)
    book.set_properties({"created": datetime(2000, 1, 1)})  # the same job gives the same bytes
    formats = {kind: book.add_format({"num_format": code}) for kind, code in _DATE_FORMATS.items()}
    sheet = book.add_worksheet()
    sheet.freeze_panes(1, 0)
    for y, row in enumerate(rows):
        for x, cell in enumerate(row):
            if isinstance(cell, bool):
                sheet.write_boolean(y, x, cell)
            elif _fits_a_number(cell):
                sheet.write_number(y, x, float(cell))
            elif _fits_a_date(cell):
                kind = next(kind for kind in formats if isinstance(cell, kind))
                sheet.write_datetime(y, x, cell, formats[kind])
            elif (text := encodable(cell_text(cell))).startswith("<r>"):
                # XlsxWriter would copy such a string into the sheet as XML.
                sheet.write_rich_string(y, x, text[0], text[1], text[2:])
            elif text:
                sheet.write_string(y, x, text)
    try:
        book.close()
    except xlsxwriter.exceptions.FileCreateError as error:
        raise error.args[0] from None


def _fits_a_number(cell: object) -> bool:
    if isinstance(cell, int | Decimal):
        number = Decimal(cell)
        return len(number.as_tuple().digits) <= _EXACT_DIGITS and abs(number.adjusted()) < 300
    return isinstance(cell, float) and math.isfinite(cell)


def _fits_a_date(cell: object) -> bool:
    if isinstance(cell, date | time):
        return getattr(cell, "tzinfo", None) is None and getattr(cell, "year", 1901) > 1900
    return isinstance(cell, timedelta) and cell >= timedelta()
