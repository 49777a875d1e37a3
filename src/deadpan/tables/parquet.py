"""Parquet, in and out. From Parquet to Parquet, the user's columns never leave Arrow."""

import json
from collections.abc import Callable, Iterator, Mapping
from datetime import date, datetime, time
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from deadpan.errors import DeadpanError
from deadpan.tables.cells import cell_text, encodable
from deadpan.tables.source import Source
from deadpan.tables.table import Row, Table

_ROWS_READ = 2048
_ROWS_PER_GROUP = 16_384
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


def read_parquet(source: Source) -> Table:
    """A table whose cells are the Python values of the file's types."""
    damaged = f"{source.name} is a truncated or damaged Parquet file. Copy or export it again."
    try:
        file = pq.ParquetFile(source.spool(), pre_buffer=False, buffer_size=1 << 20)
    except (pa.ArrowException, OSError) as error:
        raise DeadpanError(damaged) from error

    def rows() -> Iterator[Row]:
        try:
            for batch in file.iter_batches(_ROWS_READ, use_threads=False):
                yield from map(list, zip(*map(_values, batch.columns), strict=True))
        except (pa.ArrowException, OSError, UnicodeError) as error:
            raise DeadpanError(damaged) from error

    return Table(source.name, file.schema_arrow.names, rows, file.metadata.num_rows, parquet=file)


def _values(column: pa.Array) -> list[Any]:
    """Python's times stop at microseconds and the year 9999; finer or later ones become text.

    A 32-bit number keeps its shortest digits: widened directly, 0.1 would be 0.10000000149.
    """
    try:
        if pa.types.is_float32(column.type):
            return list(column.cast(pa.string()).cast(pa.float64()).to_pylist())
        if pa.types.is_time64(column.type):
            return list(column.cast(pa.time64("us")).to_pylist())
        if pa.types.is_timestamp(column.type):
            return list(column.cast(pa.timestamp("us", column.type.tz)).to_pylist())
        return list(column.to_pylist())
    except (ValueError, OverflowError):
        return list(column.cast(pa.string()).to_pylist())


def write_parquet(
    path: Path, table: Table, kept: list[int], added: Mapping[str, type], results: Iterator[Row]
) -> None:
    """Write the `kept` columns of the table, then the `added` ones with a row of results each."""
    if table.parquet:
        schema = table.parquet.schema_arrow
        batches = table.parquet.iter_batches(_ROWS_PER_GROUP, use_threads=False)
    else:
        kinds = _column_kinds(table)
        names = map(encodable, table.columns)
        schema = pa.schema(zip(names, [_TYPES[kind] for kind in kinds], strict=True))
        rows = table.rows()
        groups = iter(lambda: list(islice(rows, _ROWS_PER_GROUP)), [])
        batches = (pa.record_batch(_arrays(group, kinds), schema=schema) for group in groups)
    fields = [schema.field(index) for index in kept]
    fields += [pa.field(name, _TYPES[kind]) for name, kind in added.items()]
    joined = pa.schema(fields, _metadata(schema, added))
    with path.open("wb") as stream, pq.ParquetWriter(stream, joined) as writer:
        for batch in batches:
            ours = _arrays(list(islice(results, len(batch))), list(added.values()))
            writer.write_batch(pa.record_batch(batch.select(kept).columns + ours, schema=joined))


def _metadata(schema: pa.Schema, added: Mapping[str, type]) -> dict[bytes, bytes]:
    """The file's own notes, such as pandas' index, except Spark's list of the old columns."""
    metadata = {k: v for k, v in (schema.metadata or {}).items() if b"spark" not in k}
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
