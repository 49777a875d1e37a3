"""From a grid of cells as people lay them out, with titles and gaps, to a table."""

from collections.abc import Callable, Iterator
from itertools import islice

from deadpan.errors import DeadpanError
from deadpan.tables.cells import cell_text
from deadpan.tables.header import header_index, may_be_a_text, names_text, words
from deadpan.tables.surveys import Header, survey_header, survey_start
from deadpan.tables.table import ROWS_SAMPLED, RichRow, Row, Table


class NoHeaderError(DeadpanError):
    """No row is clearly the header."""


def extent(row: Row) -> int:
    """The number of cells up to the last that holds something."""
    end = len(row)
    while end and (row[end - 1] is None or not str(row[end - 1]).strip()):
        end -= 1
    return end


def find_header(rows: list[Row], text_column: str | None) -> int | None:
    """The index of the header among a grid's first rows, or None if that is not clear."""
    start = survey_start(rows)
    return header_index(rows, text_column) if start is None else start


def grid_table(
    name: str, grid: Callable[[], Iterator[Row]], text_column: str | None, header_row: int | None
) -> Table:
    """Find the header, check every row against it, and leave out empty rows."""
    start, header, notes = _header(name, grid, text_column, header_row)
    names = header.columns

    def body() -> Iterator[tuple[int, Row]]:
        for number, row in islice(enumerate(grid(), 1), start + header.height, None):
            repeats_header = len(names) > 1 and row == names  # where files were joined end to end
            if (extent(row) or (row == [""] and len(names) == 1)) and not repeats_header:
                yield number, row

    count, width, short = _measure(name, names, body())

    def rows() -> Iterator[Row]:
        for _, row in body():
            if len(row) != width:
                row[:] = (row + [None if isinstance(row, RichRow) else ""] * width)[:width]
            yield row

    columns = names[:width] if header.height else [f"column {n + 1}" for n in range(width)]
    number = start + 1 if header.height else 0
    return Table(
        name, columns, rows, count, notes + short, header_row=number, aliases=header.aliases
    )


def _header(
    name: str, grid: Callable[[], Iterator[Row]], text_column: str | None, header_row: int | None
) -> tuple[int, Header, list[str]]:
    """The index of the header's first row, the header, and notes on what was assumed."""
    if header_row == 0:
        return 0, Header([], {}, 0), []
    first = next((index for index, row in enumerate(grid()) if extent(row)), None)
    if first is None:
        raise NoHeaderError(f"{name} is empty. Give a file with at least one text.")
    skipped = header_row - 1 if header_row else first
    top = list(islice(grid(), skipped, skipped + ROWS_SAMPLED))
    if header_row and not (top and extent(top[0])):
        raise NoHeaderError(f"Row {header_row:,} of {name} is empty. Set --header-row to another.")
    index = 0 if header_row else find_header(top, text_column)
    if index is None or (not header_row and may_be_a_text(top[index:], text_column)):
        raise NoHeaderError(
            f"It is not clear which row of {name} names its columns; it starts with "
            f"{_shown(top[0])}. Set --header-row to that row's number. If there is none, set "
            "--header-row to 0, and --text-column to the number of the column of texts."
        )
    start, notes = skipped + index, []
    if index:
        notes.append(f"The header of {name} is row {start + 1}. What is above it is left out.")
    if survey := survey_header(top[index:]):
        notes.append(f"{name} is a survey export, whose header takes {survey.height} rows.")
        return start, survey, notes
    by_place = text_column.isdecimal() if text_column else len(words(top[index])) == 1
    if by_place and not header_row and not names_text(top[index], text_column):
        notes.append(
            f"Took {_shown(top[index])} as the header. If {name} has none, set --header-row to 0."
        )
    return start, Header(list(map(cell_text, top[index])), {}, 1), notes


def _shown(row: Row) -> str:
    return repr(", ".join(words(row))[:60])


def _measure(
    name: str, header: list[str], body: Iterator[tuple[int, Row]]
) -> tuple[int, int, list[str]]:
    """The number of rows, the number of columns in use, and a note if any row falls short."""
    count = short = first_short = 0
    width = named_width = extent(header)
    most = len(header)
    for number, row in body:
        count, most = count + 1, most or len(row)
        if len(row) < named_width:
            short, first_short = short + 1, first_short or number
        if len(row) > width:
            width = max(width, extent(row))
        if width > most:
            raise DeadpanError(
                f"{name}, row {number:,}, has {width} cells and the first has {most}. "
                "Put a text that holds the separator in double quotes. If the header is further "
                "down, set --header-row to its number."
            )
    note = (
        f"{name} has rows with fewer cells than the header ({short:,}; the first is row "
        f"{first_short:,}), whose last cells are left empty. If a line break split a text, "
        "put that text in double quotes."
    )
    return count, width, [note] * bool(short)
