"""`open_table`: any supported file as a `Table`."""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path, PurePath
from typing import IO

from deadpan.errors import DeadpanError
from deadpan.tables.delimited import read_delimited, sniff
from deadpan.tables.records import read_json
from deadpan.tables.source import Source
from deadpan.tables.table import TEXT_NAMES, Row, Table, named
from deadpan.tables.workbook import read_workbook

TEXT_FORMATS = ("csv", "tsv", "jsonl", "json", "lines")
_BY_SUFFIX = {".csv": "csv", ".tsv": "tsv", ".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "json"}
_JSON_ARRAY = re.compile(r'\s*\[\s*(\{\s*"|\]\s*$|"(?:[^"\\]|\\.)*+"\s*(,|\]\s*$))')
_JSON_OBJECT = re.compile(r'\s*\{\s*"[^"]*"\s*:')
_DOCUMENT = re.compile(r"\s*(<!doctype html|<html|<\?xml|%PDF-|\{\\rtf)", re.IGNORECASE)
_OLD_OR_LOCKED_WORKBOOK = b"\xd0\xcf\x11\xe0"
_ZIP = b"PK\x03\x04"
_PARQUET = b"PAR1\x15"


@contextmanager
def open_table(
    path: str | os.PathLike[str] | Sequence[str | os.PathLike[str]],
    *,
    text_column: str | None = None,
    format: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    header_row: int | None = None,
    name: str | None = None,
    stream: bool = False,
) -> Iterator[Table]:
    """Open a file, or standard input for `-`. A broken file is refused here, before any work.

    Args:
        text_column: the name of the column of texts, if known; it helps to find the header.
        format: one of `TEXT_FORMATS`, where neither the name nor the content tells it.
        name: stands for the file's own name, in messages and in telling the format.
        stream: lets lines from a pipe be read as they arrive. Such a table allows one pass.
    """
    _check_options(format, encoding)
    if not isinstance(path, str | os.PathLike):
        [path] = path
    if path == "":
        raise DeadpanError("The name of the input is empty. Give a file, or - for standard input.")
    name = name or ("standard input" if path == "-" else os.fspath(path))
    with ExitStack() as stack:
        try:
            source = Source(_origin(path, stack), name, encoding)
        except OSError as error:
            folder = isinstance(error, IsADirectoryError)
            fix = "Give one file in it at a time" if folder else "Check the path"
            raise DeadpanError(f"Cannot read {name}: {error.strerror}. {fix}.") from error
        stack.enter_context(closing(source))
        if not stream:
            source.spool()
        table = _read(source, format, text_column, sheet)
        table.inputs = ["-" if source.piped else os.fspath(path)]
        if table.parquet:
            stack.enter_context(table.parquet)
        yield table


def sheet_names(path: str | os.PathLike[str]) -> list[str]:
    """The visible sheets of a workbook. Any other file has none."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        with Path(path).open("rb") as raw:
            sheets = CalamineWorkbook.from_filelike(raw).sheets_metadata
    except CalamineError:
        return []
    return [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]


def _check_options(format: str | None, encoding: str | None) -> None:
    if format not in (None, *TEXT_FORMATS):
        raise DeadpanError(f"The format is {format!r}. Give one of {', '.join(TEXT_FORMATS)}.")
    try:
        b"text".decode(encoding or "utf-8", "replace")
    except (LookupError, UnicodeError) as error:
        raise DeadpanError(
            f"{encoding!r} is not an encoding. Give one such as utf-8, utf-16 or windows-1252."
        ) from error


def _origin(path: str | os.PathLike[str], stack: ExitStack) -> Path | IO[bytes]:
    if path == "-":
        return sys.stdin.buffer
    return Path(path) if Path(path).is_file() else stack.enter_context(Path(path).open("rb"))


def _read(source: Source, format: str | None, text_column: str | None, sheet: str | None) -> Table:
    names = TEXT_NAMES if text_column is None else [text_column]
    suffix = PurePath(source.name.lower().removesuffix(".gz")).suffix
    if not source.head:
        raise DeadpanError(f"{source.name} is empty. Give a file with at least one text.")
    if source.head.startswith(_OLD_OR_LOCKED_WORKBOOK):
        raise DeadpanError(
            f"{source.name} is an old or password-protected Office file. "
            "Save it as xlsx or CSV, with no password."
        )
    if source.packed and source.head.startswith((_ZIP, _PARQUET)):
        raise DeadpanError(f"{source.name} is not text, so it is not read packed. Unpack it first.")
    if source.head.startswith(_ZIP) or (suffix == ".xlsx" and not format):
        return read_workbook(source, names, sheet)
    if sheet is not None:
        raise DeadpanError(f"{source.name} is not a workbook. Leave out --sheet.")
    if source.head.startswith(_PARQUET) or (suffix == ".parquet" and not format):
        from deadpan.tables.parquet import read_parquet

        return read_parquet(source)
    return _read_text(source, format, suffix, text_column, names)


def _read_text(
    source: Source, format: str | None, suffix: str, text_column: str | None, names: Sequence[str]
) -> Table:
    if not source.sample.strip():
        raise DeadpanError(f"{source.name} is empty. Give a file with at least one text.")
    if not format and _DOCUMENT.match(source.sample):
        raise DeadpanError(
            f"{source.name} is an HTML, XML, PDF or RTF document, not a table. Save it as CSV or "
            "xlsx; if each line is a text, pass --format lines."
        )

    told = format or _BY_SUFFIX.get(suffix)
    format = told or _format_by_content(source, text_column, names)
    if format == "lines":
        table = _read_lines(source)
    else:
        table = read_json(source) if "json" in format else read_delimited(source, names)
    if not told and format == "csv" and not named(table.columns, names):
        table.notes.append(
            f"Reading {source.name} as a table. If each line is a text, pass --format lines."
        )
    if source.encoding == "cp1252":
        table.notes.append(
            f"Reading {source.name} as Windows-1252. If letters come out wrong, pass --encoding."
        )
    return table


def _format_by_content(source: Source, text_column: str | None, names: Sequence[str]) -> str:
    if _JSON_ARRAY.match(source.sample):
        return "json"
    if _JSON_OBJECT.match(source.sample):
        return "jsonl"
    layout = sniff(source, names)
    headed = layout.names_text and source.sample.splitlines()[0].strip('"') == layout.header[0]
    asked = text_column is not None and layout.names_text
    return "csv" if layout.is_table or asked or (headed and source.piped) else "lines"


def _read_lines(source: Source) -> Table:
    """A blank line keeps its row, so that results line up with the file, except at the end."""

    def rows() -> Iterator[Row]:
        blanks = 0
        for line in source.lines():
            if line.isspace():
                blanks += 1
                continue
            yield from ([""] for _ in range(blanks))
            yield [line.rstrip("\r\n")]
            blanks = 0

    count = sum(1 for _ in rows()) if source.rereadable else None
    return Table(source.name, ["text"], rows, count)
