"""Writing a table as Parquet. From Parquet, the user's columns never leave Arrow."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import date, datetime, time
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from deadpan.tables.cells import cell_text, encodable
from deadpan.tables.parquet import ROWS_AT_A_TIME
from deadpan.tables.table import Row, Table

BYTES_PER_GROUP = 16 << 20
_ROWS_PER_GROUP = 16_384
_SPARKS_COLUMNS = b"org.apache.spark.sql.parquet.row.metadata"
_TYPES = {
    str: pa.string(),
    bool: pa.bool_(),
    int: pa.int64(),
    float: pa.float64(),
    date: pa.date32(),
    datetime: pa.timestamp("us"),
    time: pa.time64("us"),
}
_WIDER = {frozenset({int, float}): float, frozenset({date, datetime}): datetime}


def write_parquet(
    path: Path,
    table: Table,
    kept: Mapping[int, str],
    added: Mapping[str, type],
    results: Iterator[Row],
) -> None:
    """Write the `kept` columns under their names, then the `added` ones from the results."""
    typed = table.arrow.schema if table.arrow else pa.schema([])
    kinds = _column_kinds(table)[len(typed) :] if len(typed) < len(table.columns) else []
    own = [*typed, *(pa.field("", _TYPES[kind]) for kind in kinds)]
    fields = [own[index].with_name(encodable(name)) for index, name in kept.items()]
    fields += [pa.field(name, _TYPES[kind]) for name, kind in added.items()]
    schema = pa.schema(fields, _metadata(typed, added))

    def batches() -> Iterator[pa.RecordBatch]:
        for columns in _columns(table, kinds):
            ours = _arrays(list(islice(results, len(columns[0]))), list(added.values()))
            yield pa.record_batch([columns[index] for index in kept] + ours, schema=schema)

    int96 = bool(table.arrow and table.arrow.int96)
    with (
        path.open("wb") as stream,
        pq.ParquetWriter(stream, schema, use_deprecated_int96_timestamps=int96) as writer,
    ):
        for group in _groups(batches()):
            writer.write_table(pa.Table.from_batches(group))
            group.clear()


def _columns(table: Table, kinds: list[type]) -> Iterator[list[pa.Array]]:
    """A few rows at a time: the columns that Arrow holds, then the last ones, of these `kinds`."""
    rows = (row[len(row) - len(kinds) :] for row in table.rows())
    if table.arrow:
        for batch in table.arrow.batches():
            yield batch.columns + (_arrays(list(islice(rows, len(batch))), kinds) if kinds else [])
    else:
        while some := list(islice(rows, ROWS_AT_A_TIME)):
            yield _arrays(some, kinds)


def _groups(batches: Iterable[pa.RecordBatch]) -> Iterator[list[pa.RecordBatch]]:
    """A row group is held whole while it is written, so its size bounds the memory."""
    group, size, rows = [], 0, 0
    for batch in batches:
        group.append(batch)
        size, rows = size + batch.nbytes, rows + len(batch)
        if size >= BYTES_PER_GROUP or rows >= _ROWS_PER_GROUP:
            yield group
            group, size, rows = [], 0, 0
    if group:
        yield group


def _metadata(schema: pa.Schema, added: Mapping[str, type]) -> dict[bytes, bytes]:
    """The file's own notes, such as pandas' index, except Spark's list of the old columns."""
    metadata = {k: v for k, v in (schema.metadata or {}).items() if k != _SPARKS_COLUMNS}
    if pandas := schema.pandas_metadata:
        pandas["columns"] = [entry for entry in pandas["columns"] if entry["name"] not in added]
        metadata[b"pandas"] = json.dumps(pandas).encode()
    return metadata


def _column_kinds(table: Table) -> list[type]:
    """For each column, the one type that holds all its cells exactly, or else `str`."""
    seen: list[set[type]] = [set() for _ in table.columns]
    beyond_floats = set()
    for row in table.rows():
        for index, cell in enumerate(row):
            if cell is not None:
                seen[index].add(_kind(cell))
                if isinstance(cell, int) and abs(cell) > 2**53:
                    beyond_floats.add(index)
    kinds = [min(s, key=str) if len(s) == 1 else _WIDER.get(frozenset(s), str) for s in seen]
    return [str if kind is float and i in beyond_floats else kind for i, kind in enumerate(kinds)]


def _kind(cell: object) -> type:
    if isinstance(cell, Decimal):
        return float if Decimal(repr(float(cell))) == cell else str
    if isinstance(cell, int) and abs(cell) >= 2**63:
        return str
    return type(cell) if type(cell) in _TYPES else str


def _arrays(rows: list[Row], kinds: list[type]) -> list[pa.Array]:
    converters: dict[type, Callable[[Any], Any]] = {
        str: lambda cell: encodable(cell_text(cell)),
        float: float,
        datetime: lambda cell: datetime.fromisoformat(cell.isoformat()),
    }
    arrays = []
    for cells, kind in zip(zip(*rows, strict=True), kinds, strict=True):
        convert = converters.get(kind, lambda cell: cell)
        arrays.append(pa.array([c if c is None else convert(c) for c in cells], _TYPES[kind]))
    return arrays
