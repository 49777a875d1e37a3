"""`open_table`: any supported files as one `Table`."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass

from deadpan.errors import DeadpanError
from deadpan.tables.columns import TEXT_NAMES, folded, named
from deadpan.tables.delimited import read_delimited
from deadpan.tables.formats import TEXT_FORMATS, stated_format, suffix_of
from deadpan.tables.joining import joined
from deadpan.tables.mail import is_mail, read_mail
from deadpan.tables.parts import Parts
from deadpan.tables.records import is_json, read_json
from deadpan.tables.separator import best_split
from deadpan.tables.source import Source
from deadpan.tables.table import Row, Table
from deadpan.tables.whatsapp import is_whatsapp, read_whatsapp
from deadpan.tables.workbook import read_workbook, sheet_names

__all__ = ["open_table", "sheet_names"]

Location = str | os.PathLike[str]


@dataclass(frozen=True)
class _Options:
    text_column: str | None
    format: str | None
    sheet: str | None
    header_row: int | None


@contextmanager
def open_table(
    path: Location | Sequence[Location],
    *,
    text_column: str | None = None,
    format: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    header_row: int | None = None,
    name: str | None = None,
    stream: bool = False,
    most_unpacked: int | None = None,
) -> Iterator[Table]:
    """Open a file, folder, zip archive or `-`, or several. A broken one is refused before any work.

    Args:
        text_column: the name of the column of texts, if known; it helps to find the header.
        format: one of `TEXT_FORMATS`, where neither the name nor the content tells it.
        header_row: counted from 1, or 0 if there is none.
        name: stands for a single file's own name, in messages and in telling the format.
        stream: lets lines from a pipe be read as they arrive. Such a table allows one pass.
        most_unpacked: the most bytes that the files may hold, unpacked.
    """
    _check_options(format, encoding, header_row)
    paths = [os.fspath(p) for p in ([path] if isinstance(path, str | os.PathLike) else path)]
    names = [name or ("standard input" if each == "-" else each) for each in paths]
    with ExitStack() as stack:
        parts = Parts(stack, encoding, most_unpacked)
        for each, its_name in zip(paths, names, strict=True):
            parts.add(each, its_name)
        whole = names[0] if len(names) == 1 else f"{names[0]} and {len(names) - 1:,} more"
        if not stream or len(parts.found) > 1:
            for part in parts.found:
                part.source.spool()
        filled = [part for part in parts.found if not _is_empty(part.source)]
        if not filled:
            raise DeadpanError(f"{whole} is empty. Give a file with at least one text.")
        options = _Options(text_column, format, sheet, header_row)
        tables = [_read(part.source, options) for part in filled]
        table = tables[0]
        if len(tables) > 1 or filled[0].partitions:
            table = joined(whole, tables, [part.partitions for part in filled])
            table.notes.insert(0, f"Reading {len(tables):,} files as one table.")
        if sheet is not None and not any(each.sheet for each in tables):
            raise DeadpanError(f"{whole} is not a workbook. Leave --sheet out.")
        table.inputs = parts.inputs
        table.notes += parts.notes + _note_on_text_column(table, text_column)
        yield table


def _check_options(format: str | None, encoding: str | None, header_row: int | None) -> None:
    if format not in (None, *TEXT_FORMATS):
        raise DeadpanError(f"The format is {format!r}. Give one of {', '.join(TEXT_FORMATS)}.")
    if (header_row or 0) not in range(1 << 31):
        raise DeadpanError(f"The header row is {header_row}. Count from 1, or give 0 for none.")
    try:
        b"text".decode(encoding or "utf-8", "replace")
    except (LookupError, ValueError) as error:
        raise DeadpanError(
            f"{encoding!r} is not an encoding. Give one such as utf-8, utf-16 or windows-1252."
        ) from error


def _is_empty(source: Source) -> bool:
    head = source.head()
    return len(head) < 1000 and not head.strip(b" \t\r\n\0\xef\xbb\xbf\xfe\xff")


def _read(source: Source, options: _Options) -> Table:
    stated = stated_format(source, options.format)
    format = stated or _format_by_content(source, options)
    if format == "xlsx":
        return read_workbook(source, options.text_column, options.sheet, options.header_row)
    if options.header_row and format not in ("csv", "tsv"):
        raise DeadpanError(
            f"{source.name} is read as {format}, which has no header row. Leave --header-row out."
        )
    if format == "parquet":
        from deadpan.tables.parquet import read_parquet

        return read_parquet(source)
    if format == "mail":
        return read_mail(source)
    table = _read_text(source, format, options)
    table.encoding = source.encoding
    table.notes += _notes_on_encoding(source)
    if not stated and format == "csv" and not named(table.columns, TEXT_NAMES):
        table.notes.append(
            f"Reading {source.name} as a table. If each line is a text, set --format to lines."
        )
    return table


def _read_text(source: Source, format: str, options: _Options) -> Table:
    if format == "lines":
        return _read_lines(source)
    if format == "whatsapp":
        return read_whatsapp(source)
    if format in ("json", "jsonl"):
        return read_json(source, options.text_column, by_lines=format == "jsonl")
    return read_delimited(source, options.text_column, options.header_row)


def _format_by_content(source: Source, options: _Options) -> str:
    sample = source.sample()
    for format, fits in ("json", is_json), ("mail", is_mail), ("whatsapp", is_whatsapp):
        if fits(sample):
            return format
    if suffix_of(source.name) == ".js":
        raise DeadpanError(f"{source.name} is a script, and not from a Twitter archive. Give JSON.")
    split = best_split(sample, options.text_column, options.header_row)
    first_line = sample.partition("\n")[0].strip('"\r')
    headed = named([first_line], [options.text_column] if options.text_column else TEXT_NAMES)
    asked = options.header_row or (options.text_column is not None and split.has_columns)
    return (
        "csv"
        if split.is_table or asked or (headed and (source.piped or options.text_column))
        else "lines"
    )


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

    if source.rereadable:
        return Table(source.name, ["text"], rows, sum(1 for _ in rows()))
    return Table(source.name, ["text"], rows, None, first_rows=[])


def _notes_on_encoding(source: Source) -> list[str]:
    if source.replaced:
        return [
            f"In {source.name}, bytes that are not {source.encoding} were replaced with \ufffd: "
            f"{source.replaced:,} in all."
        ]
    if source.named_encoding or source.encoding.lower().startswith("utf"):
        return []
    lines = source.lines() if source.rereadable else source.sample().splitlines()
    for number, line in enumerate(lines, 1):
        if words := [word for word in re.split(r"[ \t,;]", line) if not word.isascii()]:
            return [
                f"Reading {source.name} as {source.encoding}, so that line {number:,} has "
                f"{words[0].strip()[:40]!r}. If that is wrong, set --encoding to the right one, "
                "or to utf-8 to have such bytes replaced."
            ]
    return []


def _note_on_text_column(table: Table, text_column: str | None) -> list[str]:
    """Say which column was taken for the texts, unless its name leaves no doubt."""
    if text_column is None and len(table.columns) > 1:
        with suppress(DeadpanError):
            index = table.text_column()
            if folded(name := table.columns[index]) not in TEXT_NAMES:
                return [f"The texts are taken from {name!r}. --text-column names another column."]
    return []
