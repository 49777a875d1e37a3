"""What separates the cells of a text file, if anything does.

It is the separator under which the header names the text column or, failing that, under which the
rows line up best. Sniffers that count characters are misled by prose, which is full of commas.
"""

import csv
import io
import re
from collections import Counter
from itertools import islice
from typing import NamedTuple

from deadpan.tables.columns import named
from deadpan.tables.grid import find_header
from deadpan.tables.header import is_brief, is_prose, names_text, words
from deadpan.tables.source import LONGEST_ROW
from deadpan.tables.table import ROWS_SAMPLED, Row

SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[\r\n]', re.IGNORECASE)
_SEPARATORS = "\t|;,"  # a tie goes to the one that is rarer in prose


class Split(NamedTuple):
    """How a file's first rows look when split at one separator. Greater is likelier."""

    has_columns: bool
    names_text: bool
    has_header: bool
    regularity: float
    width: int
    separator: str
    header: list[str]

    @property
    def is_table(self) -> bool:
        """Whether a file that might as well be plain lines clearly has columns."""
        if not self.has_columns or self.names_text:
            return self.has_columns and self.regularity > 0.5
        wordy = self.separator == "," and self.width == 2 and " " in self.header[0]
        return self.regularity == 1 and not (wordy or is_prose(self.header))


def best_split(sample: str, text_column: str | None, header_row: int | None) -> Split:
    """The likeliest way to split a file that starts with `sample`."""
    csv.field_size_limit(max(LONGEST_ROW, csv.field_size_limit()))
    stated = SEPARATOR_LINE.match(sample)
    splits = []
    for separator in stated[1] if stated else _SEPARATORS:
        reader = csv.reader(io.StringIO(sample, newline=""), delimiter=separator)
        from_header = islice(reader, header_row - 1 if header_row else 0, None)
        rows = list(islice(filter(words, from_header), ROWS_SAMPLED))
        splits.append(_split(rows, separator, text_column, header_row))
    return max(splits, key=lambda split: split[:5])


def _split(
    rows: list[Row], separator: str, text_column: str | None, header_row: int | None
) -> Split:
    start = (find_header(rows, text_column) or 0) if header_row is None else 0
    header, *body = rows[start:] or [[]]
    body = rows if header_row == 0 else body
    width, times = Counter(map(len, body)).most_common(1)[0] if body else (1, 0)
    regularity = times / max(1, len(body)) * (width == len(header))
    lined_up = width > 1 and 2 * times > len(body) >= 2 * sum(map(is_prose, body))
    # Further down, a "header" of long cells that no rows fit is a text with commas in it.
    credible = not start or is_brief(header) or (lined_up and not is_prose(header))
    has_header = len(header) > 1 and header_row != 0 and credible
    naming = has_header and names_text(header, text_column)
    one_column = len(header) == 1 and bool(header_row or named(header, [text_column or "text"]))
    has_columns = naming or (has_header and not start) or (lined_up and not one_column)
    return Split(has_columns, naming, has_header, regularity, len(header), separator, header)
