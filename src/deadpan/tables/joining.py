"""Several tables as one, with their columns matched by name."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from deadpan.tables.columns import folded
from deadpan.tables.table import RichRow, Row, Table

_NOTES_KEPT = 10


def joined(name: str, tables: Sequence[Table], constants: Sequence[Mapping[str, object]]) -> Table:
    """The rows of each table in turn. Each table's `constants` are further columns of its rows."""
    columns, places = _matched([*(table.columns for table in tables), *map(list, constants)])
    own = places[: len(tables)]
    added = [
        dict(zip(targets, each.values(), strict=True))
        for targets, each in zip(places[len(tables) :], constants, strict=True)
    ]

    def rows() -> Iterator[Row]:
        for table, targets, extra in zip(tables, own, added, strict=True):
            if targets == list(range(len(columns))):
                yield from table.rows()
            else:
                yield from (_moved(row, targets, extra, columns) for row in table.rows())

    notes = [note for table in tables for note in table.notes]
    if len(notes) > _NOTES_KEPT:
        notes[_NOTES_KEPT:] = [f"There are {len(notes) - _NOTES_KEPT:,} more such notes."]
    count = sum(table.count or 0 for table in tables)
    whole = replace(
        tables[0], name=name, columns=list(columns), rows=rows, count=count, notes=notes
    )
    whole.column_looks, whole.arrow = {}, None
    for table, targets, extra in zip(tables, own, added, strict=True):
        for index in set(range(len(columns))) - {*targets, *extra} if table.count else ():
            whole.lacking.setdefault(columns[index], table.name)
        for index, look in table.column_looks.items():
            if look.hidden or targets[index] not in whole.column_looks:
                whole.column_looks[targets[index]] = look
    if arrows := [table.arrow for table in tables if table.arrow]:
        whole.arrow = arrows[0].joined(arrows, columns) if len(arrows) == len(tables) else None
    return whole


def _matched(headers: Sequence[Sequence[str]]) -> tuple[list[str], list[list[int]]]:
    """Every column, as it is first spelled, and for each header the places of its columns."""
    known: dict[tuple[str, int], tuple[int, str]] = {}
    places: list[list[int]] = []
    for header in headers:
        seen: Counter[str] = Counter()
        places.append([])
        for column in header:
            seen[folded(column)] += 1
            place, _ = known.setdefault(
                (folded(column), seen[folded(column)]), (len(known), column)
            )
            places[-1].append(place)
    return [column for _, column in known.values()], places


def _moved(row: Row, targets: list[int], extra: Mapping[int, object], columns: list[str]) -> Row:
    cells = {**extra, **dict(zip(targets, row, strict=True))}
    moved = [cells.get(index) for index in range(len(columns))]
    if not isinstance(row, RichRow):
        return moved
    fields = row.fields and {columns[index]: cell for index, cell in extra.items()} | row.fields
    looks = {targets[index]: look for index, look in row.looks.items() if index < len(targets)}
    return RichRow(moved, fields, looks, row.hidden)
