"""Reading a sheet of an Excel workbook."""

import os
import re
import zipfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError

from deadpan.errors import DeadpanError
from deadpan.tables.cells import ErrorValue
from deadpan.tables.columns import TEXT_NAMES, named
from deadpan.tables.grid import NoHeaderError, grid_table
from deadpan.tables.sheet_layout import SheetLayout, read_layout
from deadpan.tables.source import Source
from deadpan.tables.table import CellLook, RichRow, Row, Table

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

LARGEST_UNPACKED = 2_000_000_000
_MOST_EMPTY = 1_000_000
_EMPTY_PER_FILLED = 50
_LISTED = 10
_FORMAT_PIECE = re.compile(r'(0)|"([^"]*)"|\\(.)|([-+() ])')
_DAMAGE = (zipfile.BadZipFile, ExpatError, ParseError, KeyError, StopIteration, ValueError)


def sheet_names(path: str | os.PathLike[str]) -> list[str]:
    """The visible sheets of a workbook. Any other file has none."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with zipfile.ZipFile(path) as archive, Path(path).open("rb") as raw:
            if "[Content_Types].xml" not in archive.namelist() or _is_too_large(archive):
                return []
            return _visible(CalamineWorkbook.from_filelike(raw))
    except (CalamineError, zipfile.BadZipFile):
        return []


def read_workbook(
    source: Source, text_column: str | None, sheet: str | None, header_row: int | None
) -> Table:
    """The sheet asked for; or the first visible one with a text column; or else the fullest."""
    from python_calamine import CalamineError, CalamineWorkbook

    source.make_seekable()
    with source.open() as stream, source.open() as raw:
        try:
            archive = zipfile.ZipFile(stream)
            if _is_too_large(archive):
                raise DeadpanError(
                    f"{source.name} unpacks to over 2 GB, the limit. Save it as CSV."
                )
            book = CalamineWorkbook.from_filelike(raw)
            titles = _visible(book) if sheet is None else [_title(source.name, book, sheet)]
            table = _best_sheet(source.name, archive, book, titles, text_column, header_row)
        except (CalamineError, *_DAMAGE) as error:
            raise DeadpanError(
                f"{source.name} is truncated, damaged or not an xlsx workbook. Save it again."
            ) from error
    if others := ", ".join(repr(title) for title in titles if title != table.sheet):
        table.notes.append(f"Reading sheet {table.sheet!r}. --sheet picks another: {others}.")
    return table


def _is_too_large(archive: zipfile.ZipFile) -> bool:
    return sum(part.file_size for part in archive.infolist()) > LARGEST_UNPACKED


def _visible(book: "CalamineWorkbook") -> list[str]:
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    shown = SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible
    return [sheet.name for sheet in book.sheets_metadata if (sheet.typ, sheet.visible) == shown]


def _title(name: str, book: "CalamineWorkbook", sheet: str) -> str:
    """A number counts the tabs that the user sees. A hidden sheet is read only by its name."""
    visible = _visible(book)
    if found := named(book.sheet_names, [sheet]):
        return book.sheet_names[found[0]]
    if sheet in map(str, range(1, len(visible) + 1)):
        return visible[int(sheet) - 1]
    raise DeadpanError(
        f"{name} has no sheet {sheet!r}. Set --sheet to one of {', '.join(map(repr, visible))}."
    )


def _best_sheet(
    name: str,
    archive: zipfile.ZipFile,
    book: "CalamineWorkbook",
    titles: list[str],
    text_column: str | None,
    header_row: int | None,
) -> Table:
    most: int = -1
    fullest: Table | DeadpanError = DeadpanError(f"{name} has no visible sheet. Show one.")
    for title in titles:
        layout = read_layout(archive, title)
        _refuse_stray_cell(name, title, layout)
        cells = book.get_sheet_by_name(title, load_merged_cells=False, load_hyperlinks=True)
        found: Table | DeadpanError
        try:
            found = _sheet_table(name, cells, layout, text_column, header_row)
            if named(found.columns, [text_column] if text_column else TEXT_NAMES):
                return found
        except NoHeaderError as error:
            found = error
        if layout.filled > most:
            most, fullest = layout.filled, found
    if isinstance(fullest, DeadpanError):
        raise fullest
    return fullest


def _refuse_stray_cell(name: str, title: str, layout: SheetLayout) -> None:
    """calamine holds every cell of the rectangle that the filled ones span."""
    from xlsxwriter.utility import xl_rowcol_to_cell

    height, width = layout.lowest[0] + 1, layout.rightmost[1] + 1
    if height * width > _MOST_EMPTY + _EMPTY_PER_FILLED * layout.filled:
        far = layout.lowest if height > layout.filled or height > 64 * width else layout.rightmost
        raise DeadpanError(
            f"Sheet {title!r} of {name} has a stray cell at {xl_rowcol_to_cell(*far)}, far from "
            "the rest. Delete that cell, and save the file."
        )


def _sheet_table(
    name: str,
    sheet: "CalamineSheet",
    layout: SheetLayout,
    text_column: str | None,
    header_row: int | None,
) -> Table:
    if sheet.start is None or sheet.end is None:
        raise NoHeaderError(f"{name} is empty on sheet {sheet.name!r}.")
    left, links = sheet.start[1], _links(sheet)

    def grid() -> Iterator[Row]:
        rows: Iterator[Row] = sheet.iter_rows(preserve_errors=True)
        for y, cells in enumerate(rows):
            row = [_typed(cell) for cell in cells]
            looks = {}
            formats, row_links = dict(layout.formats.get(y, ())), links.get(y, {})
            for x in formats.keys() | row_links.keys():
                if 0 <= x - left < len(row):
                    looks[x - left] = CellLook(row[x - left], formats.get(x), row_links.get(x))
                    row[x - left] = _with_zeros(row[x - left], formats.get(x))
            yield RichRow(row, looks=looks, hidden=y in layout.hidden_rows)

    table = grid_table(name, grid, text_column, header_row)
    table.sheet = sheet.name
    shown = range(left, left + len(table.columns))
    table.column_looks = {x - left: layout.columns[x] for x in shown if x in layout.columns}
    table.notes += _notes(table, layout)
    return table


def _links(sheet: "CalamineSheet") -> dict[int, dict[int, str]]:
    """By row and column, the links that lead out of the workbook."""
    links: dict[int, dict[int, str]] = {}
    last_row, last_column = sheet.end or (0, 0)
    for link in sheet.hyperlinks:
        (top, left), (bottom, right) = link.range
        address = f"{link.target}#{link.location}" if link.location else str(link.target)
        for y in range(top, min(bottom, last_row) + 1) if link.target else ():
            columns = range(left, min(right, last_column) + 1)
            links.setdefault(y, {}).update(dict.fromkeys(columns, address))
    return links


def _typed(cell: Any) -> object:  # noqa: ANN401
    """A workbook stores whole numbers as floats, and calamine gives a blank as an empty string."""
    if isinstance(cell, str):
        return cell or None
    if isinstance(cell, float):
        return int(cell) if cell.is_integer() and abs(cell) <= 2**53 else cell
    return ErrorValue(cell.value) if hasattr(cell, "value") else cell


def _with_zeros(cell: object, code: str | int | None) -> object:
    """A whole number in a format such as `00000` or `000-0000` is a code, and reads as shown."""
    template = _template(code) if type(cell) is int and cell >= 0 else None
    if template is None:
        return cell
    places = template.count("{}")
    digits = str(cell).zfill(places)
    spare = len(digits) - places + 1
    return template.format(digits[:spare], *digits[spare:])


@cache
def _template(code: str | int | None) -> str | None:
    """`{}` for each digit, if the format has several and nothing else but fixed characters."""
    if not isinstance(code, str) or _FORMAT_PIECE.sub("", code := code.partition(";")[0]):
        return None
    pieces = _FORMAT_PIECE.findall(code)
    template = "".join(
        "{}" if digit else re.sub(r"[{}]", "", "".join(fixed)) for digit, *fixed in pieces
    )
    return template if template.count("{}") > 1 else None


def _notes(table: Table, layout: SheetLayout) -> list[str]:
    columns = [repr(table.columns[x]) for x, look in table.column_looks.items() if look.hidden]
    rows = [str(y + 1) for y in sorted(layout.hidden_rows) if y <= layout.lowest[0]]
    hidden = [
        f"{noun}{'s' * (len(names) > 1)} {', '.join(names[:_LISTED])}"
        + f" and {len(names) - _LISTED:,} more" * (len(names) > _LISTED)
        for noun, names in (("column", columns), ("row", rows))
        if names
    ]
    notes = [
        f"Hidden in {table.name}: {'; '.join(hidden)}. They are read like the rest, and stay "
        "hidden only in an xlsx output."
    ] * bool(hidden)
    if layout.unsaved:
        notes.append(
            f"{table.name} has formulas whose values were never saved ({layout.unsaved:,}), which "
            "are read as empty. To fill them, open the file in a spreadsheet and save it."
        )
    return notes
