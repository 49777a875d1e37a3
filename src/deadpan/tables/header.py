"""Which row of a grid names its columns.

The header is the fullest of the first rows that hold only names, and the first of equals. If a row
above it is more than a one-cell title, and so may be data, it must also name the text column.
"""

import re
from collections.abc import Sequence
from itertools import zip_longest

from deadpan.tables.cells import cell_text
from deadpan.tables.columns import TEXT_NAMES, is_text_name, named
from deadpan.tables.table import Row

_MOST_CAPTIONS = 6
_WORDS_IN_A_NAME = 3
_ONE_WORD = re.compile(r"[\w.-]*\w")
_NUMBER_OR_DATE = re.compile(r"[+-]?\d[\d\s:.,/TZ+-]*")


def header_index(rows: Sequence[Row], text_column: str | None) -> int | None:
    """The index of the header among a grid's first rows, or None if the rule is unsure."""
    filled = [index for index, row in enumerate(rows) if words(row)]
    if filled and _is_plainly_the_header(rows[filled[0]], rows, text_column):
        return filled[0]
    candidates = [index for index in filled if _holds_only_names(rows[index], rows)]
    if not candidates:
        return None
    most = max(_fullness(rows[index]) for index in candidates)
    first, *equals = (index for index in candidates if _fullness(rows[index]) == most)
    as_full_above = sum(_fullness(rows[index]) >= most for index in filled if index < first)
    # Data can spell a name by chance, so an equal must be set apart, or be the user's choice.
    apart = [i for i in equals[:1] if not words(rows[i - 1]) or (most == 1 and i == filled[1])]
    for index in first, *(equals if text_column else apart):
        # Right under what may be data, "No comment" is more of it.
        under_data = as_full_above and words(rows[index - 1]) and not text_column
        cells = [c for c in words(rows[index]) if " " not in c] if under_data else rows[index]
        if names_text(cells, text_column) and as_full_above <= _MOST_CAPTIONS:
            return index
    only_titles_above = all(len(words(row)) <= 1 for row in rows[:first])
    return first if only_titles_above and not as_full_above else None


def may_be_a_text(rows: Sequence[Row], text_column: str | None) -> bool:
    """Whether the first row may be data, where only its place picks the column of texts.

    It is a header if that cell is one word or a usual name, or if it stands over numbers or dates.
    """
    header, *body = rows
    if text_column and text_column.isdecimal():
        cells = words(header[int(text_column) - 1 :][:1])
    else:
        cells = [] if text_column else words(header)
    if len(cells) != 1 or _ONE_WORD.fullmatch(cells[0]) or is_text_name(cells[0]):
        return False
    below = (words(column) for column in zip_longest(*body) if len(header) > 1)
    return not any(column and all(map(_NUMBER_OR_DATE.match, column)) for column in below)


def words(row: Sequence[object]) -> list[str]:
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


def is_brief(row: Row) -> bool:
    """Whether every cell is as short as a name."""
    return all(len(cell.split()) <= _WORDS_IN_A_NAME for cell in words(row))


def _recurs(row: Row, rows: Sequence[Row]) -> bool:
    """Whether what seems to name the texts is a value, as in a column of `post` and `comment`."""
    places = [x for x, cell in enumerate(row) if cell != "text" and is_text_name(cell_text(cell))]
    return any(other != row and other[x : x + 1] == [row[x]] for x in places for other in rows)


def _fullness(row: Row) -> int:
    """pandas and R leave the first name blank."""
    count = len(words(row))
    return count + (not words(row[:1]) and len(words(row[1 : count + 1])) == count)


def _is_plainly_the_header(row: Row, rows: Sequence[Row], text_column: str | None) -> bool:
    """A first row with a column such as `text` may name others after years."""
    if _NUMBER_OR_DATE.fullmatch(words(row)[0]):
        return False
    usual = len(words(row)) > 1 and named(row, TEXT_NAMES) and is_brief(row)
    return bool(named(row, [text_column or "text"]) or (usual and not _recurs(row, rows)))


def _holds_only_names(row: Row, rows: Sequence[Row]) -> bool:
    cells = words(row)
    caption = cells[0].endswith(":") and not cells[-1].endswith(":")  # such as `Team:, Billing`
    split_sentence = len({cell_text(cell).startswith(" ") for cell in row[1 : len(cells)]}) > 1
    has_number = any(map(_NUMBER_OR_DATE.fullmatch, cells))
    return not (caption or split_sentence or has_number or _recurs(row, rows))
