"""The share flagged by a column: for each of its values or, for dates, over time."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from deadpan.analysis.report import dates
from deadpan.analysis.report.dates import Calendar, DateOrder, Period, WrittenDate
from deadpan.analysis.shares import Share

GROUPS_COUNTED = 10_000
_LONGEST_NAME = 300
_DATED_SHARE = 0.5

Key = WrittenDate | str | None
"""What a cell is counted under: its date, its folded name, or None past `GROUPS_COUNTED` names."""


class Split(NamedTuple):
    """A column's groups or periods in the order shown, and the place of each key among them.

    `period` is None for groups. A timeline has no place for a key that is not among its dates.
    """

    column: str
    period: Period | None
    names: list[str]
    places: dict[Key, int]

    def shares(self, counts: Mapping[Key, Share]) -> list[Share]:
        """The counts, added up for each name."""
        shares = [Share() for _ in self.names]
        for key, share in counts.items():
            if key in self.places:
                shares[self.places[key]].add(share.count, share.total)
        return shares


class Breakdown:
    """Counts one column's cells. Only the whole column tells whether it held groups or dates."""

    def __init__(self, column: str, order: DateOrder | None = None) -> None:
        self.column, self._order = column, order
        self.counts: defaultdict[Key, Share] = defaultdict(Share)
        self._spellings: defaultdict[Key, Counter[str]] = defaultdict(Counter)

    def add(self, cell: str, flagged: bool) -> Key:
        """Count one scored row."""
        name = " ".join(cell.split())
        key: Key = dates.written_date(name) or name.casefold()
        if isinstance(key, str) and key not in self.counts and len(self.counts) >= GROUPS_COUNTED:
            key = None
        self.counts[key].add(flagged)
        if isinstance(key, str) or key not in self._spellings:
            self._spellings[key][name] += 1
        return key

    def groups(self, most: int) -> Split:
        """The largest groups by falling share, then all the others as one."""
        named = (key for key in self.counts if key is not None)
        largest = sorted(named, key=lambda key: -self.counts[key].total)[:most]
        shown = sorted(largest, key=lambda key: -self.counts[key].value)
        names = [_shortened(self._spellings[key].most_common(1)[0][0]) for key in shown]
        if len(shown) < len(self.counts):
            names.append("(all others)")
        places = dict.fromkeys(self.counts, len(shown)) | {key: n for n, key in enumerate(shown)}
        return Split(self.column, None, names, places)

    def timeline(self, most: int, period: Period | None = None) -> Split | None:
        """Every period from first to last, if over half of the filled cells are dates."""
        cells, order = self._dates(), self.date_order()[0]
        counts = dates.days_of(cells, order)
        days = dates.usual_days(counts)
        filled = sum(share.total for key, share in self.counts.items() if key != "")
        if not days or sum(cells.values()) <= _DATED_SHARE * filled:
            return None
        calendar = Calendar.of(days, most, period)
        places: dict[Key, int] = {
            cell: calendar.places[day]
            for cell in cells
            if (day := cell.read(order)) and day in calendar.places
        }
        return Split(self.column, calendar.period, calendar.names, places)

    def date_order(self) -> tuple[DateOrder, bool]:
        """How dates such as 03/04/2025 are read, and whether that is only a guess."""
        return (self._order, False) if self._order else dates.likeliest_order(self._dates())

    @property
    def order_matters(self) -> bool:
        """Whether any cell reads differently day first and month first."""
        return any(cell.day_first != cell.month_first for cell in self._dates())

    def _dates(self) -> dict[WrittenDate, int]:
        counts = self.counts.items()
        return {key: share.total for key, share in counts if isinstance(key, WrittenDate)}


def _shortened(name: str) -> str:
    """Long names often differ only at their ends, so it is the middle that goes."""
    half = _LONGEST_NAME // 2
    return f"{name[:half]} … {name[-half:]}" if len(name) > _LONGEST_NAME else name or "(empty)"
