"""JSON and JSON Lines, in and out: one object for each row."""

import io
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import IO, Any

from deadpan.errors import DeadpanError
from deadpan.tables.cells import json_text
from deadpan.tables.exports import TWITTER_ARCHIVE, inner_list, messages, twitter_messages
from deadpan.tables.json_parsing import find_rows, line_values, values_at
from deadpan.tables.source import Source
from deadpan.tables.table import ROWS_SAMPLED, RichRow, Row, Table

MOST_KEYS = 16_384
_START = re.compile(r'\s*(\[\s*(\{\s*"|\]\s*$|"(?:[^"\\]|\\.)*+"\s*(,|\]\s*$))|\{\s*"[^"]*"\s*:)')
_OBJECT_ON_EACH_LINE = re.compile(r"\s*\{[^\r\n]*\}[ \t]*[\r\n]\s*\S")
_OBJECT_OVER_LINES = re.compile(r"\s*\{\s*[\r\n]")


def is_json(sample: str) -> bool:
    """Whether a text starts as JSON rows do."""
    return bool(_START.match(sample) or TWITTER_ARCHIVE.match(sample))


def read_json(source: Source, text_column: str | None, *, by_lines: bool) -> Table:
    """A table with a column for every key that any row has. `by_lines` is what the name says."""
    sample = source.sample()
    if not (sample.endswith("\n") and _OBJECT_ON_EACH_LINE.match(sample)):
        source.spool()
    values, wrapper = _values(source, sample, text_column, by_lines)

    def first_values() -> Iterator[object]:
        if source.rereadable:
            return values()
        return line_values(source.name, io.StringIO(sample, newline=""))

    inner = inner_list(islice(first_values(), ROWS_SAMPLED), text_column)

    def objects(values: Iterator[object]) -> Iterator[dict[str, Any]]:
        numbered = enumerate(values, 1)
        return messages((_fields(value, source.name, n) for n, value in numbered), inner)

    columns, count = _columns(source.name, objects(first_values()))

    def rows(values: Iterator[object]) -> Iterator[Row]:
        return (RichRow(map(fields.get, columns), fields) for fields in objects(values))

    table = Table(source.name, columns, lambda: rows(values()), count)
    table.wrapper = ".".join(filter(None, [wrapper, inner]))
    if table.wrapper and not TWITTER_ARCHIVE.match(sample):
        table.notes.append(
            f"The rows of {source.name} are under {table.wrapper!r}. The rest is left out."
        )
    if not source.rereadable:
        table.count, table.first_rows = None, list(islice(rows(first_values()), ROWS_SAMPLED))
    return table


def _values(
    source: Source, sample: str, text_column: str | None, by_lines: bool
) -> tuple[Callable[[], Iterator[object]], str]:
    """What starts a pass over the file's rows, and the dotted path to them."""
    if assignment := TWITTER_ARCHIVE.match(sample):
        return lambda: twitter_messages(values_at(source, "item", assignment.end())), "tweet"
    if sample.lstrip().startswith("["):
        return lambda: values_at(source, "item"), ""
    if _OBJECT_ON_EACH_LINE.match(sample) or (by_lines and not _OBJECT_OVER_LINES.match(sample)):
        return lambda: line_values(source.name, source.lines()), ""
    prefix = find_rows(source, text_column)
    return lambda: values_at(source, prefix), prefix.removesuffix(".item")


def _columns(name: str, objects: Iterator[dict[str, Any]]) -> tuple[list[str], int]:
    """Every key, and the number of rows."""
    keys: dict[str, Any] = {}
    count = 0
    for fields in objects:
        count += 1
        keys |= fields
        if len(keys) > MOST_KEYS:
            raise DeadpanError(
                f"{name} has over {MOST_KEYS:,} different keys, the limit. "
                "Give one object per text, with the same keys in each."
            )
    by_index = all(map(str.isdecimal, keys)) and str not in map(type, keys.values())
    if count == 1 and keys and (by_index or all(map(_is_whole_column, keys.values()))):
        raise DeadpanError(
            f"{name} is not a list of rows. Give an array of objects, or one whole object on each "
            "line; in pandas, pass orient='records'."
        )
    return list(keys) or ["text"], count


def _is_whole_column(value: object) -> bool:
    return isinstance(value, list) or (isinstance(value, dict) and all(map(str.isdecimal, value)))


def _fields(value: object, name: str, number: int) -> dict[str, Any]:
    if isinstance(value, dict):
        return value
    if value is None:
        return {}
    if isinstance(value, str):
        return {"text": value}
    raise DeadpanError(
        f"{name}, row {number:,}, is neither an object nor a string. "
        'Give rows such as {"text": "..."}.'
    )


def write_json(stream: IO[str], objects: Iterable[dict[str, Any]], *, array: bool) -> None:
    """Write one object a line, as JSON Lines or inside an array."""
    if not array:
        stream.writelines(f"{json_text(fields)}\n" for fields in objects)
        return
    stream.write("[")
    for number, fields in enumerate(objects):
        stream.write(f"{',' * bool(number)}\n{json_text(fields)}")
    stream.write("\n]\n")
