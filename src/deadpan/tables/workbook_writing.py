"""Writing a table as an Excel workbook."""

import math
import re
from collections.abc import Iterable, Mapping
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any

import xlsxwriter
from xlsxwriter.worksheet import Worksheet

from deadpan.errors import DeadpanError
from deadpan.tables.cells import ErrorValue, cell_text, encodable
from deadpan.tables.table import CellLook, ColumnLook, RichRow, Row, Table

MOST_ROWS = 1_048_575
MOST_COLUMNS = 16_384
LONGEST_CELL = 32_767
_EXACT_DIGITS = 15
_PIXELS_PER_CHARACTER = 7
_DATE_FORMATS = {
    datetime: "yyyy-mm-dd hh:mm:ss",
    date: "yyyy-mm-dd",
    time: "hh:mm:ss",
    timedelta: "[h]:mm:ss",
}
_ERRORS = {"#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"}
_URL = re.compile(r"\w+://|mailto:")


class _Sheet(Worksheet):  # type: ignore[misc]
    """XlsxWriter writes an error only as a formula's result. This leaves the formula out."""

    def _xml_formula_element(self, formula: str, result: str, attributes: object = ()) -> None:
        self._xml_start_tag("c", attributes)
        self._xml_data_element("v", result)
        self._xml_end_tag("c")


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


def write_workbook(
    path: Path, rows: Iterable[Row], title: str | None, columns: Mapping[int, ColumnLook]
) -> None:
    """Write the rows, header first, to one sheet. Scratch files go beside `path`."""
    options = {"constant_memory": True, "tmpdir": str(path.parent), "use_zip64": True}
    book = xlsxwriter.Workbook(str(path), options)
    book.set_properties({"created": datetime(2000, 1, 1)})  # the same job gives the same bytes
    style = cache(lambda code: book.add_format({"num_format": code}) if code else None)
    valid_title = title and re.sub(r"[][:*?/\\]", " ", title)[:31].strip("'")
    sheet = book.add_worksheet(valid_title, _Sheet)
    sheet.freeze_panes(1, 0)
    for x, (width, hidden) in columns.items():
        pixels = round(width * _PIXELS_PER_CHARACTER) if width else None
        sheet.set_column_pixels(x, x, pixels, None, {"hidden": hidden})
    for y, row in enumerate(rows):
        looks = row.looks if isinstance(row, RichRow) else {}
        if isinstance(row, RichRow) and row.hidden:
            sheet.set_row(y, None, None, {"hidden": True})
        for x, cell in enumerate(row):
            value, code, link = looks.get(x) or CellLook(cell)
            if link:  # the value then takes the place of the address
                sheet.write_url(y, x, link if _URL.match(link) else f"external:{link}")
            if not code and _fits_a_date(value):
                code = next(code for kind, code in _DATE_FORMATS.items() if isinstance(value, kind))
            shown = style(code) or (book.get_default_url_format() if link else None)
            _write_cell(sheet, y, x, value, shown)
    try:
        book.close()
    except xlsxwriter.exceptions.FileCreateError as error:
        raise error.args[0] from None


def _write_cell(sheet: Any, y: int, x: int, cell: Any, style: Any) -> None:  # noqa: ANN401
    if isinstance(cell, bool):
        sheet.write_boolean(y, x, cell, style)
    elif _fits_a_number(cell):
        sheet.write_number(y, x, float(cell), style)
    elif _fits_a_date(cell):
        sheet.write_datetime(y, x, cell, style)
    elif isinstance(cell, ErrorValue) and cell in _ERRORS:
        sheet.write_formula(y, x, f"={cell}", style, str(cell))
    elif (text := encodable(cell_text(cell))).startswith("<r>"):
        # XlsxWriter would copy such a string into the sheet as XML.
        sheet.write_rich_string(y, x, text[0], text[1], text[2:])
    elif text:
        sheet.write_string(y, x, text, style)


def _fits_a_number(cell: object) -> bool:
    if isinstance(cell, int | Decimal):
        number = Decimal(cell)
        return len(number.as_tuple().digits) <= _EXACT_DIGITS and abs(number.adjusted()) < 300
    return isinstance(cell, float) and math.isfinite(cell)


def _fits_a_date(cell: object) -> bool:
    if isinstance(cell, date | time):
        return getattr(cell, "tzinfo", None) is None and getattr(cell, "year", 1901) > 1900
    return isinstance(cell, timedelta) and cell >= timedelta()
