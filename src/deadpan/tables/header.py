"""Which row of a grid names its columns.

The rule: the header is the fullest of the first rows that hold names only, with no number or date.
Where a row above it could as well be the header or data, the user is asked.
"""

import re
from collections.abc import Sequence

from deadpan.tables.cells import cell_text
from deadpan.tables.columns import is_text_name, named
from deadpan.tables.table import Row

_NUMBER_OR_DATE = re.compile(r"[+-]?\d[\d\s:.,/TZ+-]*")


def header_index(rows: Sequence[Row], text_column: str | None) -> int | None:
    """The index of the header among a grid's first rows, or None if the rule is unsure."""
    filled = [index for index, row in enumerate(rows) if words(row)]
    candidates = [i for i in filled if _holds_names(rows[i], text_column, first=i == filled[0])]
    if not candidates:
        return None
    if candidates[0] == filled[0] and named(rows[filled[0]], [text_column or "text"]):
        return filled[0]
    most = max(_fullness(rows[index]) for index in candidates)
    first, *later = (index for index in candidates if _fullness(rows[index]) == most)
    # Data can spell a name by chance, so a later row must be set apart, or be the user's choice.
    apart = [i for i in later[:1] if not words(rows[i - 1]) or (most == 1 and i == filled[1])]
    for index in first, *(later if text_column else apart):
        if names_text(rows[index], text_column):
            return index
    above = [rows[index] for index in filled if index < first]
    as_full = any(_fullness(row) >= most for row in above)
    rival = any(len(words(row)) > 1 and names_text(row, text_column) for row in above)
    return None if as_full or (rival and words(rows[first - 1])) else first


def words(row: Row) -> list[str]:
    """The cells that hold something, as text."""
    return [text for cell in row if (text := cell_text(cell).strip())]


def names_text(row: Row, text_column: str | None) -> bool:
    """Whether a cell names the text column. Alone in its row, `Great review` is a text."""
    cells = words(row)
    if len(cells) == 1 and " " in cells[0] and text_column is None:
        return False
    return any(is_text_name(cell_text(cell), text_column) for cell in row)


def is_prose(row: Row) -> bool:
    """Whether a space follows a separator, as it does the commas of a sentence."""
    return any(cell_text(cell).startswith(" ") for cell in row[1:])


def _fullness(row: Row) -> int:
    """pandas and R leave the first name blank."""
    count = len(words(row))
    return count + (not words(row[:1]) and len(words(row[1 : count + 1])) == count)


def _holds_names(row: Row, text_column: str | None, *, first: bool) -> bool:
    cells = words(row)
    if cells[0].endswith(":") and not cells[-1].endswith(":"):
        return False  # a caption, such as `Team:, Billing`
    if names_text(row, text_column) and first and not _NUMBER_OR_DATE.fullmatch(cells[0]):
        return True  # other columns may be named after years
    spaced = {cell_text(cell).startswith(" ") for cell in row[1 : len(cells)]}
    return not any(map(_NUMBER_OR_DATE.fullmatch, cells)) and len(spaced) < 2
