"""JSON Lines and JSON arrays, in and out."""

import io
import json
from collections.abc import Iterable, Iterator
from decimal import Decimal
from types import SimpleNamespace
from typing import IO, Any

from deadpan.errors import DeadpanError
from deadpan.tables.cells import json_text
from deadpan.tables.source import Source
from deadpan.tables.table import Row, Table

MOST_KEYS = 16_384
_PIECE = 1 << 16
_decode = json.JSONDecoder(parse_float=Decimal, strict=False).decode


class Record(list[Any]):
    """A row that remembers its object, so that JSON output has the same keys in the same order."""

    def __init__(self, fields: dict[str, Any], columns: list[str]) -> None:
        super().__init__(map(fields.get, columns))
        self.fields = fields


def read_json(source: Source) -> Table:
    """A table with a column for every key that any record has."""
    is_array = source.sample.lstrip().startswith("[")
    if source.sample.lstrip().splitlines()[0].strip() == "{":
        raise _not_rows(source.name)
    if is_array or not source.sample.endswith("\n"):
        source.spool()

    def objects() -> Iterator[dict[str, Any]]:
        return _array(source) if is_array else _lines(source.name, source.lines())

    keys: dict[str, Any] = {}
    count = 0
    sample = io.StringIO(source.sample, newline="")
    for fields in objects() if source.rereadable else _lines(source.name, sample):
        count += 1
        keys |= fields
        if len(keys) > MOST_KEYS:
            raise DeadpanError(
                f"{source.name} has over {MOST_KEYS:,} different keys, the limit. "
                "Give one object per text, with the same keys in each."
            )
    kinds = set(map(type, keys.values()))
    if count == 1 and source.rereadable and str not in kinds and kinds & {list, dict}:
        raise _not_rows(source.name)
    columns = list(keys) or ["text"]
    return Table(
        source.name,
        columns,
        lambda: (Record(fields, columns) for fields in objects()),
        count if source.rereadable else None,
    )


def _not_rows(name: str) -> DeadpanError:
    return DeadpanError(
        f"{name} is not a list of rows. Give an array of objects, or one whole object on each "
        "line: take the array out of what wraps it or, in pandas, pass orient='records'."
    )


def _lines(name: str, lines: Iterable[str]) -> Iterator[dict[str, Any]]:
    for number, line in enumerate(lines, 1):
        if line.isspace() or not line:
            continue
        try:
            value = _decode(line)
        except (ValueError, ArithmeticError, RecursionError) as error:
            cause = getattr(error, "msg", "a value too long or too deeply nested")
            raise DeadpanError(
                f"{name}, line {number:,}, is truncated or not valid JSON "
                f"({cause.removesuffix(' starting at')}). "
                "Give one whole object on each line, or one array of objects."
            ) from error
        yield _fields(value, name, number)


def _array(source: Source) -> Iterator[dict[str, Any]]:
    import ijson

    # The compiled parser turns half a surrogate pair, as in a tweet cut short, into "?".
    items = ijson.get_backend("python").items

    pieces = filter(None, source.lines(_PIECE))
    stream = SimpleNamespace(read=lambda size: next(pieces, "").encode() if size else b"")
    number = 0
    try:
        for number, value in enumerate(items(stream, "item"), 1):
            yield _fields(value, source.name, number)
    except (ijson.JSONError, ValueError, ArithmeticError) as error:
        cause = str(error).partition("\n")[0].rstrip(". ")[:80]
        raise DeadpanError(
            f"{source.name} is truncated or not valid JSON at row {number + 1:,} ({cause}). "
            "Export it again; if it has NaN in it, as JSON Lines."
        ) from error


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


def fields_of(row: Row, columns: list[str]) -> dict[str, Any]:
    """The row as an object."""
    return row.fields if isinstance(row, Record) else dict(zip(columns, row, strict=True))
