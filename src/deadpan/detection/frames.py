"""Verdicts as columns of a pandas or Polars frame. Neither library is a dependency."""

import sys
from collections.abc import Callable, Iterator
from typing import Any, TypeVar, cast

from deadpan.detection.columns import PREFIX, VERDICT_COLUMNS, flat_verdict
from deadpan.detection.verdict import Verdict
from deadpan.errors import DeadpanError

Frame = TypeVar("Frame")

_PANDAS_TYPES = {bool: "boolean", float: "float64", str: "string"}


def with_verdicts(
    frame: Frame, column: str, context: str | None, detect_many: Callable[..., Iterator[Verdict]]
) -> Frame:
    """The frame's columns and then the results for `column`, which replace any earlier ones."""
    pandas, polars = sys.modules.get("pandas"), sys.modules.get("polars")
    if not any(library and isinstance(frame, library.DataFrame) for library in (pandas, polars)):
        raise DeadpanError(
            f"Got {type(frame).__name__}. Pass a pandas or Polars DataFrame; collect a lazy one "
            "first, and give other collections of texts to detect_many."
        )
    table: Any = frame
    require_column(list(table.columns), column)
    if context is not None:
        require_column(list(table.columns), context)
    values: dict[str, list[object]] = {field: [] for field in VERDICT_COLUMNS}
    for verdict in detect_many(table[column], context=None if context is None else table[context]):
        for field, value in flat_verdict(verdict).items():
            values[field].append(value)
    typed = [(PREFIX + field, values[field], kind) for field, kind in VERDICT_COLUMNS.items()]
    if pandas and isinstance(frame, pandas.DataFrame):
        added = {name: pandas.array(cells, _PANDAS_TYPES[kind]) for name, cells, kind in typed}
        return cast(Frame, table.assign(**added))
    assert polars
    return cast(Frame, table.with_columns(polars.Series(*parts) for parts in typed))


def require_column(columns: list[object], column: str) -> None:
    """Raise unless exactly one of a frame's columns is called `column`."""
    if columns.count(column) != 1:
        raise DeadpanError(
            f"The frame needs one column called {column!r}, and has {columns.count(column)}. "
            f"Its columns are {', '.join(map(repr, columns))}."
        )
