"""From a grid of cells as people lay them out, with titles and gaps, to a table."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from statistics import multimode

from deadpan.errors import DeadpanError
from deadpan.tables.cells import cell_text
from deadpan.tables.table import Row, Table, named

ROWS_SAMPLED = 50
_LONGEST_PREAMBLE = 6
_WORDS_IN_A_NAME = 3


def extent(row: Row) -> int:
    """The number of cells up to the last that holds something."""
    end = len(row)
    while end and (row[end - 1] is None or not str(row[end - 1]).strip()):
        end -= 1
    return end


def header_index(rows: Sequence[Row], names: Sequence[str]) -> int | None:
    """Which of a grid's first rows is the header, or None if they are all empty.

    What stands above a header is narrower than the table, mostly gaps, or followed by an empty
    row. Any other row is never taken for the header, since data could spell a name by chance.
    """
    extents = [extent(row) for row in rows]
    if not any(extents):
        return None
    usual = max(multimode(filter(None, extents)))
    first_full = next(index for index, size in enumerate(extents) if size >= usual)
    naming = [index for index, row in enumerate(rows) if named(row, names)]
    if early := [index for index in naming if index <= first_full]:
        return next((index for index in early if extents[index] > 1), early[-1])
    for index in naming:
        filled_above = sum(extent([cell]) for cell in rows[index - 1])
        if index - first_full <= _LONGEST_PREAMBLE and filled_above <= (usual - 1) * 2 // 3:
            return index
    return first_full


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

    count, width = 0, extent(header)
    for number, row in body():
        count += 1
        if len(row) > width:
            width = max(width, extent(row))
        if width > len(header):
            raise DeadpanError(
                f"{name}, row {number:,}, has {width} cells and the header has {len(header)}. "
                "Put a text that holds the separator in double quotes."
            )

    def rows() -> Iterator[Row]:
        for _, row in body():
            yield row if len(row) == width else (row + [""] * width)[:width]

    return Table(name, header[:width], rows, count, _notes(name, top[:start], header[:width]))


def _notes(name: str, above: list[Row], header: list[str]) -> list[str]:
    notes = []
    if any(map(extent, above)):
        notes.append(f"The header of {name} is row {len(above) + 1}. What is above it is left out.")
    if len(header) == 1 and len(header[0].split()) > _WORDS_IN_A_NAME:
        notes.append(
            f"Took {header[0][:60]!r} as the header. If {name} has none, add one or pass "
            "--format lines."
        )
    return notes
