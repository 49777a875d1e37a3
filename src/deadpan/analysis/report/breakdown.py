"""The share flagged by the `--by` column: for each of its values or, for dates, over time."""

import re
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import lru_cache

from dateutil.parser import parse

from deadpan.analysis.report.tally import Share

GROUPS_COUNTED = 10_000
GROUPS_SHOWN = 20
_LONGEST_NAME = 200
_MOST_PERIODS = 62
_DATED_SHARE = 0.9
_YEARS = range(1900, 2101)  # outside them, a date is a placeholder such as 9999-12-31
_YEAR_LAST = re.compile(r"(\d\d?)(?:[/-](\d\d?)[/-]\d\d|\.(\d\d?)\.\d{4})")
_YEAR_FIRST_OR_NAMED_MONTH = re.compile(
    r"^\d{4}[/.-]\d\d?\b|\b(jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec).*\d\d", re.IGNORECASE
)
# Each unit's first day, given any day in it, and how that is written.
_UNITS: dict[str, tuple[Callable[[date], date], str]] = {
    "day": (lambda day: day, "%Y-%m-%d"),
    "week": (lambda day: day - timedelta(day.weekday()), "%Y-%m-%d"),
    "month": (lambda day: day.replace(day=1), "%Y-%m"),
    "year": (lambda day: day.replace(month=1, day=1), "%Y"),
}


class Breakdown:
    """Counts every cell as a name and as a date. Only the whole column tells which it was."""

    def __init__(self, column: str) -> None:
        self.column = column
        self.uncounted = Share()
        self._scored = self._filled = 0
        self._groups: defaultdict[str, Share] = defaultdict(Share)
        self._day_first: defaultdict[date, Share] = defaultdict(Share)
        self._month_first: defaultdict[date, Share] = defaultdict(Share)

    def add(self, cell: str, flagged: bool) -> None:
        """Count one scored row."""
        name = cell.strip()[:_LONGEST_NAME]
        self._scored += 1
        self._filled += bool(name)
        room = name in self._groups or len(self._groups) < GROUPS_COUNTED
        (self._groups[name] if room else self.uncounted).add(flagged)
        for days, day in zip((self._day_first, self._month_first), _readings(name), strict=True):
            if day:
                days[day].add(flagged)

    def groups(self) -> list[tuple[str, Share]]:
        """The largest groups by falling share, then all the others as one."""
        ranked = sorted(self._groups.items(), key=lambda group: -group[1].scored)
        shown = sorted(ranked[:GROUPS_SHOWN], key=lambda group: -group[1].value)
        others = Share(self.uncounted.scored, self.uncounted.flagged)
        for _, share in ranked[GROUPS_SHOWN:]:
            others.add(share.flagged, share.scored)
        named = [(name or "(empty)", share) for name, share in shown]
        return named + [("(all others)", others)] * bool(others.scored)

    def periods(self) -> tuple[str, list[tuple[str, Share]]] | None:
        """The unit of time and every period from first to last, if most cells are dates."""
        days = self._days()
        if not days or _size(days) < _DATED_SHARE * self._filled:
            return None
        first, last = min(days), max(days)
        calendar = [first + timedelta(step) for step in range((last - first).days + 1)]
        monthly = len(days) > 1 and all(day.day == 1 for day in days)
        for unit in list(_UNITS)[2 * monthly :]:
            start, spelling = _UNITS[unit]
            shares = {period: Share() for period in dict.fromkeys(map(start, calendar))}
            if len(shares) <= _MOST_PERIODS:
                break
        for day, share in days.items():
            shares[start(day)].add(share.flagged, share.scored)
        return unit, [(period.strftime(spelling), share) for period, share in shares.items()]

    @property
    def undated(self) -> int:
        """The number of rows that `periods` leaves out."""
        return self._scored - _size(self._days())

    @property
    def order(self) -> str | None:
        """How dates such as 03/04/2025 were read, if there were any."""
        if self._day_first == self._month_first:
            return None
        return "day first" if self._days() is self._day_first else "month first"

    def _days(self) -> dict[date, Share]:
        """The reading under which more cells are dates, or else that in which they lie closer."""
        return max(
            (self._day_first, self._month_first),
            key=lambda days: (_size(days), min(days) - max(days) if days else timedelta()),
        )


def _size(days: dict[date, Share]) -> int:
    return sum(share.scored for share in days.values())


@lru_cache(4096)
def _readings(cell: str) -> tuple[date | None, date | None]:
    """The cell's date if the day comes first, and if the month does."""
    if found := _YEAR_LAST.match(cell):
        first, second = int(found[1]), int(found[2] or found[3])
        return (
            _date(cell, dayfirst=True) if second <= 12 else None,
            _date(cell, dayfirst=False) if first <= 12 else None,
        )
    day = _date(cell, dayfirst=False) if _YEAR_FIRST_OR_NAMED_MONTH.search(cell) else None
    return day, day


def _date(cell: str, dayfirst: bool) -> date | None:
    with suppress(ValueError, ArithmeticError):
        day = parse(cell, dayfirst=dayfirst, ignoretz=True, default=datetime.min).date()
        return day if day.year in _YEARS else None
    return None
