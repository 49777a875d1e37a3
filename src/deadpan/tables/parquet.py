"""Reading Parquet."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from deadpan.errors import DeadpanError
from deadpan.tables.source import Source
from deadpan.tables.table import Row, Table

ROWS_AT_A_TIME = 64
"""Few, since a file does not say how long its rows are once they are unpacked."""


@dataclass(frozen=True)
class Arrow:
    """A table's first columns, in their own types.

    Attributes:
        int96: whether its timestamps are all stored in the old way, as Spark and Hive do.
    """

    schema: pa.Schema
    batches: Callable[[], Iterator[pa.RecordBatch]]
    int96: bool

    @staticmethod
    def joined(parts: Sequence["Arrow"], columns: list[str]) -> "Arrow | None":
        """The parts in turn, or None if their types clash or their names are not `columns`."""
        try:
            schema = pa.unify_schemas([part.schema for part in parts], promote_options="permissive")
        except pa.ArrowException:
            return None
        if schema.names != columns[: len(schema)]:
            return None
        everywhere = set.intersection(*(set(part.schema.names) for part in parts))
        fields = [each if each.name in everywhere else each.with_nullable(True) for each in schema]

        def column(batch: pa.RecordBatch, field: pa.Field) -> pa.Array:
            if field.name not in batch.schema.names:
                return pa.nulls(len(batch), field.type)
            try:
                return batch[field.name].cast(field.type)
            except pa.ArrowException as error:
                raise DeadpanError(
                    f"The files give the column {field.name!r} types that no one type holds "
                    "exactly. Read them one at a time, or write CSV."
                ) from error

        def batches() -> Iterator[pa.RecordBatch]:
            for batch in (batch for part in parts for batch in part.batches()):
                yield pa.record_batch([column(batch, each) for each in fields], schema.names)

        return Arrow(pa.schema(fields, schema.metadata), batches, all(p.int96 for p in parts))


def read_parquet(source: Source) -> Table:
    """A table whose cells are the Python values of the file's types."""
    source.make_seekable()
    with _opened(source, "us") as file:
        leaves = [file.schema.column(index) for index in range(len(file.schema))]
    old = [leaf.path.partition(".")[0] for leaf in leaves if leaf.physical_type == "INT96"]
    unit = "ns" if old and _needs_nanoseconds(source, old) else "us"
    with _opened(source, unit) as file:
        schema, count = file.schema_arrow, file.metadata.num_rows

    def batches() -> Iterator[pa.RecordBatch]:
        with _opened(source, unit) as file:
            seen = 0
            for group in range(file.num_row_groups):  # nested dictionaries cannot span two
                for batch in file.iter_batches(ROWS_AT_A_TIME, [group], use_threads=False):
                    seen += len(batch)
                    yield batch
            if seen != count:
                raise pa.ArrowInvalid("The rows are not as many as stated")

    def rows() -> Iterator[Row]:
        with _reporting_damage(source):
            for batch in batches():
                yield from map(list, zip(*map(_values, batch.columns), strict=True))

    int96 = bool(old) and not any(leaf.logical_type.type == "TIMESTAMP" for leaf in leaves)
    return Table(source.name, schema.names, rows, count, arrow=Arrow(schema, batches, int96))


@contextmanager
def _opened(source: Source, int96_unit: str) -> Iterator[pq.ParquetFile]:
    options = {"pre_buffer": False, "buffer_size": 1 << 20}
    with (
        source.open() as stream,
        _reporting_damage(source),
        pq.ParquetFile(stream, coerce_int96_timestamp_unit=int96_unit, **options) as file,
    ):
        yield file


@contextmanager
def _reporting_damage(source: Source) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise DeadpanError(
            f"{source.name} is a truncated or damaged Parquet file. Copy or export it again."
        ) from error


def _needs_nanoseconds(source: Source, columns: list[str]) -> bool:
    """Arrow's nanoseconds reach only the years 1677 to 2262, and wrap round outside them."""
    finer = False
    with _opened(source, "us") as coarse, _opened(source, "ns") as fine:
        flat = [
            f.name for f in fine.schema_arrow if f.name in columns and pa.types.is_timestamp(f.type)
        ]
        if len(flat) < len(columns):
            return False
        for pair in zip(*(f.iter_batches(columns=flat) for f in (coarse, fine)), strict=True):
            for name in flat:
                micro, nano = (
                    batch[name].cast(pa.int64()).drop_null().to_numpy() for batch in pair
                )
                if (nano // 1000 != micro).any():
                    return False
                finer |= bool((nano % 1000).any())
    return finer


def _values(column: pa.Array) -> list[Any]:
    """Python's times stop at microseconds and the year 9999; finer or later ones become text.

    A 32-bit number keeps its shortest digits: widened directly, 0.1 would be 0.10000000149.
    """
    if pa.types.is_float32(column.type):
        column = column.cast(pa.string()).cast(pa.float64())
    with suppress(ValueError, OverflowError):
        return list(column.cast(_retimed(column.type, _in_microseconds)).to_pylist())
    if column.type == pa.duration("ns"):
        return [None if n is None else _fine_duration(n) for n in column.cast("int64").to_pylist()]
    return list(column.cast(_retimed(column.type, lambda _: pa.string())).to_pylist())


def _fine_duration(nanoseconds: int) -> str:
    seconds, rest = divmod(abs(nanoseconds), 10**9)
    return f"{'-' * (nanoseconds < 0)}{timedelta(seconds=seconds)}.{rest:09}"


def _in_microseconds(kind: pa.DataType) -> pa.DataType:
    if getattr(kind, "unit", None) != "ns":
        return kind
    if pa.types.is_timestamp(kind):
        return pa.timestamp("us", kind.tz)
    return pa.duration("us") if pa.types.is_duration(kind) else pa.time64("us")


def _retimed(kind: pa.DataType, change: Callable[[pa.DataType], pa.DataType]) -> pa.DataType:
    """The type with `change` made to each date or time in it, however deeply nested."""

    def inner(field: pa.Field) -> pa.Field:
        return field.with_type(_retimed(field.type, change))

    if pa.types.is_struct(kind):
        return pa.struct(map(inner, kind))
    if pa.types.is_map(kind):
        return pa.map_(inner(kind.key_field), inner(kind.item_field))
    if pa.types.is_list(kind):
        return pa.list_(inner(kind.value_field))
    if pa.types.is_large_list(kind):
        return pa.large_list(inner(kind.value_field))
    if pa.types.is_fixed_size_list(kind):
        return pa.list_(inner(kind.value_field), kind.list_size)
    return change(kind) if pa.types.is_temporal(kind) else kind
