"""Dates as people write them, and the periods of a timeline."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Literal, NamedTuple

from dateutil.parser import parse

DateOrder = Literal["day-first", "month-first"]
Period = Literal["day", "week", "month", "year"]

_YEARS = range(1900, 2101)
_PLACEHOLDERS = {date(1900, 1, 1), date(1969, 12, 31), date(1970, 1, 1)}  # a clock's zero
_STRAY_SHARE, _LEAST_REACH = 0.02, timedelta(90)
_TIME = re.compile(r"[T\s]?(?<!\d)(\d\d?:\d\d(?::\d\d)?)(?:[.,]\d+)?(?:\s?[ap]m\b)?", re.I)
_NUMBERS = r"(?<!\d)(\d{1,4})([./-]) ?(\d\d?)\2 ?(\d{1,4})(?!\d)"
_CLOCK = r"\d\d?(?:[:.]| h )\d\d"
# Without a time, 1.2.10 is a version. With one, there may be words of any language around it.
_IN_NUMBERS = [
    re.compile(pattern)
    for pattern in (
        rf"(?!\d\.\d\d?\.\d\d?$|\d\d\.\d\.\d\d?$){_NUMBERS}\.?$",
        rf"{_NUMBERS}\D{{1,20}}{_CLOCK}",
        rf"{_CLOCK}(?::\d\d)?\D{{1,20}}{_NUMBERS}$",
    )
]
_MONTH_AND_SHORT_YEAR = re.compile(r"([a-z]{3,9})(?:[-/]| ?')(\d\d)", re.I)
_UNMISTAKABLE = re.compile(
    r"^\d{4}[/.-]\d\d?\b|^\d\d?[/-]\d{4}$|\b(jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec).*\d\d",
    re.I,
)


class _Unit(NamedTuple):
    fewest_days: int
    start: Callable[[date], date]
    spelling: str


_UNITS: dict[Period, _Unit] = {
    "day": _Unit(1, lambda day: day, "%Y-%m-%d"),
    "week": _Unit(7, lambda day: day - timedelta(day.weekday()), "%Y-%m-%d"),
    "month": _Unit(28, lambda day: day.replace(day=1), "%Y-%m"),
    "year": _Unit(365, lambda day: day.replace(month=1, day=1), "%Y"),
}


class WrittenDate(NamedTuple):
    """A cell's date if the day comes first, and if the month does. Most cells give one for both."""

    day_first: date | None
    month_first: date | None
    has_time: bool

    def read(self, order: DateOrder) -> date | None:
        """None if the cell is no date in that order."""
        return self.day_first if order == "day-first" else self.month_first


def written_date(cell: str) -> WrittenDate | None:
    """None if the cell is no date. A time counts on the day written, whatever its zone."""
    time = _TIME.search(cell)
    # One time of day stands for all, so that a day's cells are parsed once.
    days = _days(_TIME.sub(" 12:00", cell, count=1).strip())
    return WrittenDate(*days, bool(time and time[1].strip("0:"))) if any(days) else None


def likeliest_order(cells: Mapping[WrittenDate, int]) -> tuple[DateOrder, bool]:
    """How to read 03/04/2025 in a column with these counts, and whether that is only a guess.

    The order that makes more cells valid wins. Failing that, the one that makes every date the
    first of a month, and then the one that puts the dates closer together.
    """
    timed = any(cell.has_time for cell in cells)

    def merits(order: DateOrder) -> tuple[int, bool, timedelta]:
        days = days_of(cells, order)
        usual = usual_days(days) or [date.min]
        monthly = not timed and len(usual) > 1 and all(day.day == 1 for day in usual)
        return days.total(), monthly, usual[0] - usual[-1]

    day_first, month_first = merits("day-first"), merits("month-first")
    differ = any(cell.day_first != cell.month_first for cell in cells)
    order: DateOrder = "day-first" if day_first >= month_first else "month-first"
    return order, differ and day_first[0] == month_first[0]


def days_of(cells: Mapping[WrittenDate, int], order: DateOrder) -> Counter[date]:
    """The number of rows on each day."""
    days: Counter[date] = Counter()
    for cell, count in cells.items():
        if day := cell.read(order):
            days[day] += count
    return days


def usual_days(counts: Mapping[date, int]) -> list[date]:
    """The days in order, less placeholders and the few that lie far from all the rest."""
    days = sorted(day for day in counts if day.year in _YEARS and day not in _PLACEHOLDERS)
    running = list(accumulate(counts[day] for day in days))
    if not days or running[-1] < 4:
        return days
    few = math.ceil(_STRAY_SHARE * running[-1])
    first = next(day for day, seen in zip(days, running, strict=True) if seen > few)
    last = next(day for day, seen in zip(days, running, strict=True) if seen >= running[-1] - few)
    reach = max(2 * (last - first), _LEAST_REACH)
    return [day for day in days if first - reach <= day <= last + reach]


class Calendar(NamedTuple):
    """Every period from a first day to a last: their `names`, and each day's place among them."""

    period: Period
    names: list[str]
    places: dict[date, int]

    @classmethod
    def of(cls, days: list[date], most: int, period: Period | None = None) -> "Calendar":
        """Unless told, the shortest period that gives at most `most`. Monthly dates stay months."""
        step = min(((later - day).days for day, later in pairwise(days)), default=1)
        too_short = sum(unit.fewest_days <= step for unit in _UNITS.values()) - 1
        every_day = [days[0] + timedelta(n) for n in range((days[-1] - days[0]).days + 1)]
        for name in [period] if period else list(_UNITS)[too_short:]:
            unit = _UNITS[name]
            starts = _numbered(map(unit.start, every_day))
            if len(starts) <= most:
                break
        names = [start.strftime(unit.spelling) for start in starts]
        return cls(name, names, {day: starts[unit.start(day)] for day in days})


def _numbered(days: Iterable[date]) -> dict[date, int]:
    return {day: number for number, day in enumerate(dict.fromkeys(days))}


@lru_cache(4096)
def _days(cell: str) -> tuple[date | None, date | None]:
    if found := next(filter(None, (pattern.match(cell) for pattern in _IN_NUMBERS)), None):
        first, _, second, third = found.groups()
        if len(first) == 4:
            return _day(first, second, third), _day(first, second, third)
        return _day(third, second, first), _day(third, first, second)
    if found := _MONTH_AND_SHORT_YEAR.fullmatch(cell):
        cell = f"{found[1]} {datetime.strptime(found[2], '%y').year}"
    day = _parsed(cell) if _UNMISTAKABLE.search(cell) else None
    with suppress(ValueError):
        day = date.fromisoformat(cell) if "-W" in cell else day
    return day, day


def _day(year: str, month: str, day: str) -> date | None:
    with suppress(ValueError):
        full = int(year) if len(year) == 4 else datetime.strptime(year, "%y").year
        return date(full, int(month), int(day))
    return None


def _parsed(cell: str) -> date | None:
    with suppress(ValueError, ArithmeticError):
        day = parse(cell, ignoretz=True, default=datetime.min).date()
        return day if day.year > 1 else None  # the year 1 means that the cell gave none
    return None
