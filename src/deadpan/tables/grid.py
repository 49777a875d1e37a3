"""From a grid of cells as people lay them out, with titles and gaps, to a table."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from statistics import multimode

from deadpan.errors import DeadpanError
from deadpan.tables.cells import cell_text
from deadpan.tables.table import Row, Table, named

ROWS_SAMPLED = 50
_LONGEST_PREAMBLE = 6
_NUMBER_OR_DATE = re.compile(r"\d[\d\s:./-]*")


def extent(row: Row) -> int:
    """The number of cells up to the last that holds something."""
    end = len(row)
    while end and (row[end - 1] is None or not str(row[end - 1]).strip()):
        end -= 1
    return end


def header_index(rows: Sequence[Row], names: Sequence[str]) -> int | None:
    """Which of a grid's first rows is the header, or None if they are all empty.

    What stands above a header is narrower than it, mostly gaps, followed by an empty row, or
    captions. Any other row is never taken for the header, since data could spell a name by chance.
    """
    extents = [extent(row) for row in rows]
    filled = [index for index, size in enumerate(extents) if size]
    if not filled:
        return None
    usual = max(multimode(extents[index] for index in filled))
    if filled[1:] and min(multimode(len(rows[index]) for index in filled[1:])) > 1:
        usual = max(usual, min(2, extents[filled[1]]))  # all but one column may be mostly empty
    first = next(index for index in filled if extents[index] >= usual)
    if first > filled[0] and _is_data(rows[first]) and _could_be_header(rows[first - 1]):
        first -= 1  # the rows are wider than their header
    naming = [index for index, row in enumerate(rows) if named(row, names)]
    if early := [index for index in naming if index <= first]:
        return next((index for index in early if extents[index] > 1), early[-1])
    for index in naming:
        if index - first > _LONGEST_PREAMBLE:
            break
        above = [rows[earlier] for earlier in filled if earlier < index]
        if len(_words(rows[index - 1])) <= (usual - 1) * 2 // 3 or (
            (usual == 1 and len(above) == 1)
            or (_could_be_header(rows[index]) and all(_is_caption(r, rows[index]) for r in above))
        ):
            return index
    return first


def _words(row: Row) -> list[str]:
    return [text for cell in row if (text := cell_text(cell).strip())]


def _has_number(row: Row) -> bool:
    return any(map(_NUMBER_OR_DATE.fullmatch, _words(row)))


def _is_data(row: Row) -> bool:
    """It holds a number, or a space after only some separators: prose, split at its commas."""
    spaced = {cell_text(cell).startswith(" ") for cell in row[1 : extent(row)]}
    return _has_number(row) or len(spaced) > 1


def _could_be_header(row: Row) -> bool:
    return len(_words(row)) > 1 and not _is_data(row)


def _is_caption(row: Row, header: Row) -> bool:
    """Such as `Exported on 5 May, 2024` or `Team:, Billing`."""
    words = _words(row)
    labelled = words[0].endswith(":") and not words[-1].endswith(":")
    return labelled or _has_number(row) or extent(row) < extent(header)


def grid_table(name: str, grid: Callable[[], Iterator[Row]], names: Sequence[str]) -> Table:
    """Find the header, check every row against it, and leave out empty rows."""
    top = list(islice(grid(), ROWS_SAMPLED))
    start = header_index(top, names)
    if start is None:
        raise DeadpanError(f"{name} is empty. It needs a header in its first {ROWS_SAMPLED} rows.")
    header = [cell_text(cell) for cell in top[start]]

    def body() -> Iterator[tuple[int, Row]]:
        for number, row in islice(enumerate(grid(), 1), start + 1, None):
            if extent(row) or len(row) == len(header) == 1:
                yield number, row

    count, width, short = _measure(name, header, body())

    def rows() -> Iterator[Row]:
        for _, row in body():
            yield row if len(row) == width else (row + [""] * width)[:width]

    notes = _notes(name, top[:start], header[:width], names) + short
    return Table(name, header[:width], rows, count, notes)


def _measure(
    name: str, header: list[str], body: Iterator[tuple[int, Row]]
) -> tuple[int, int, list[str]]:
    """The number of rows, the number of columns in use, and a note if any row falls short."""
    count = short = first_short = 0
    width = named_width = extent(header)
    for number, row in body:
        count += 1
        if len(row) < named_width:
            short, first_short = short + 1, first_short or number
        if len(row) > width:
            width = max(width, extent(row))
        if width > len(header):
            raise DeadpanError(
                f"{name}, row {number:,}, has {width} cells and the header has {len(header)}. "
                "Put a text that holds the separator in double quotes."
            )
    note = (
        f"{name} has rows with fewer cells than the header ({short:,}; the first is row "
        f"{first_short:,}), whose last cells are left empty. If a line break split a text, "
        "put that text in double quotes."
    )
    return count, width, [note] * bool(short)


def _notes(name: str, above: list[Row], header: list[str], names: Sequence[str]) -> list[str]:
    notes = []
    if any(map(extent, above)):
        notes.append(f"The header of {name} is row {len(above) + 1}. What is above it is left out.")
    lone = len(header) == 1
    if _has_number(header[:1]) or (lone and not named(header, names)):
        notes.append(
            f"Took {', '.join(header)[:60]!r} as the header. If {name} has none, add one"
            f"{' or pass --format lines' * lone}."
        )
    return notes
