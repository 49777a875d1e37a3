"""What calamine does not tell of a sheet: number formats, what is hidden, and stray cells."""

import posixpath
import re
import zipfile
from dataclasses import dataclass, field
from functools import cache
from typing import IO
from xml.etree import ElementTree
from xml.parsers import expat

from deadpan.tables.table import ColumnLook

Formats = tuple[tuple[int, str | int], ...]
"""For some of a row's cells, the column and the number format: its code, or Excel's own number."""

_TRUE = ("1", "true")
_DIGITS = "0123456789"
_MOST_COLUMNS = 16_384


@dataclass
class SheetLayout:
    """Rows and columns count from 0.

    Attributes:
        filled: the number of cells that hold something.
        lowest, rightmost: the places of the outermost of them.
        unsaved: the number of formulas whose value is not in the file.
    """

    formats: dict[int, Formats] = field(default_factory=dict)
    columns: dict[int, ColumnLook] = field(default_factory=dict)
    hidden_rows: set[int] = field(default_factory=set)
    filled: int = 0
    lowest: tuple[int, int] = (0, 0)
    rightmost: tuple[int, int] = (0, 0)
    unsaved: int = 0


def read_layout(archive: zipfile.ZipFile, title: str) -> SheetLayout:
    """The layout of the sheet with that title, in one pass over its XML."""
    book = next(path for kind, path in _related(archive, "").values() if kind == "officeDocument")
    related = _related(archive, book)
    sheet = next(s for s in _xml(archive, book).findall(".//{*}sheet") if s.get("name") == title)
    _, path = next(related[id] for name, id in sheet.attrib.items() if name.endswith("}id"))
    styles = [_xml(archive, path) for kind, path in related.values() if kind == "styles"]
    with _open(archive, path) as stream:
        return _Scan(_number_formats(styles[0]) if styles else {}).read(stream)


def _related(archive: zipfile.ZipFile, part: str) -> dict[str, tuple[str, str]]:
    """By their ids, the kinds and paths of the parts that a part refers to."""
    folder, name = posixpath.split(part)
    return {
        entry.attrib["Id"]: (
            posixpath.basename(entry.attrib["Type"]),
            posixpath.normpath(posixpath.join(folder, entry.attrib["Target"])).lstrip("/"),
        )
        for entry in _xml(archive, posixpath.join(folder, "_rels", f"{name}.rels"))
    }


def _open(archive: zipfile.ZipFile, path: str) -> IO[bytes]:
    names = {name.lower().replace("\\", "/"): name for name in archive.namelist()}
    return archive.open(names[path.lower()])


def _xml(archive: zipfile.ZipFile, path: str) -> ElementTree.Element:
    with _open(archive, path) as stream:
        return ElementTree.parse(stream).getroot()


def _number_formats(styles: ElementTree.Element) -> dict[str, str | int]:
    """By the number of each style that has one."""
    codes = {f.get("numFmtId"): f.get("formatCode") for f in styles.findall("{*}numFmts/*")}
    ids = (style.get("numFmtId", "0") for style in styles.findall("{*}cellXfs/*"))
    return {str(number): codes.get(id) or int(id) for number, id in enumerate(ids) if id != "0"}


@cache
def _column_of(letters: str) -> int:
    if not re.fullmatch("[A-Za-z]{1,3}", letters):
        raise ValueError(f"{letters} is no column")
    return sum(26**power * (ord(c) - 64) for power, c in enumerate(reversed(letters.upper()))) - 1


class _Scan:
    """Follows the elements of a sheet, keeping none of its values."""

    def __init__(self, formats: dict[str, str | int]) -> None:
        self._formats = formats
        self._layout = SheetLayout()
        self._shared: dict[Formats, Formats] = {}  # most rows have the same
        self._row_formats: list[tuple[int, str | int]] = []
        self._y = self._x = -1
        self._style, self._is_text, self._formula_open = "", False, False
        self._parser = expat.ParserCreate()

    def read(self, stream: IO[bytes]) -> SheetLayout:
        self._parser.StartElementHandler = self._start
        self._parser.ParseFile(stream)
        self._end_row()
        return self._layout

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        if tag == "c":
            place = attributes.get("r")
            self._x = _column_of(place.rstrip(_DIGITS)) if place else self._x + 1
            self._style, self._is_text = attributes.get("s", ""), attributes.get("t") == "str"
            self._formula_open = False
        elif tag in ("v", "is"):
            self._value()
        elif tag == "f" and self._x >= 0 and not self._is_text:
            self._layout.unsaved += 1
            self._formula_open = True
        elif tag == "row":
            self._end_row()
            self._y, self._x = int(attributes.get("r", self._y + 2)) - 1, -1
            if attributes.get("hidden") in _TRUE:
                self._layout.hidden_rows.add(self._y)
        elif tag == "col" and "min" in attributes:
            width = float(attributes["width"]) if "width" in attributes else None
            span = range(int(attributes["min"]) - 1, min(int(attributes["max"]), _MOST_COLUMNS))
            look = ColumnLook(width, attributes.get("hidden") in _TRUE or width == 0)
            self._layout.columns |= dict.fromkeys(span, look)
        elif tag in ("extLst", "rowBreaks", "pageMargins"):
            self._x = -1  # past the cells

    def _value(self) -> None:
        layout = self._layout
        layout.filled += 1
        if self._y > layout.lowest[0]:
            layout.lowest = self._y, self._x
        if self._x > layout.rightmost[1]:
            layout.rightmost = self._y, self._x
        if self._style in self._formats:
            self._row_formats.append((self._x, self._formats[self._style]))
        self._parser.CharacterDataHandler = self._saved if self._formula_open else None

    def _saved(self, text: str) -> None:
        self._layout.unsaved -= self._formula_open and bool(text.strip())
        self._formula_open = False

    def _end_row(self) -> None:
        if formats := tuple(self._row_formats):
            self._layout.formats[self._y] = self._shared.setdefault(formats, formats)
            self._row_formats.clear()
