"""`Report`: watches a table's rows and their verdicts go by, then makes the page."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from pathlib import PurePath
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from deadpan import __version__
from deadpan.analysis.labels import Label, same_text
from deadpan.analysis.report import charts, sections
from deadpan.analysis.report.breakdown import GROUPS_COUNTED, Breakdown, Key, Split
from deadpan.analysis.report.dates import DateOrder, Period
from deadpan.analysis.report.tally import Tally
from deadpan.analysis.shares import Share, trend
from deadpan.detection.detector import Detector
from deadpan.errors import DeadpanError
from deadpan.tables.cells import cell_text
from deadpan.tables.table import Row, Table, named

DATE_COLUMNS = ("date", "created", "created_at", "created at", "timestamp", "time", "day", "month")

# The most periods and groups: in a column's own section, and where there are several side by side.
_PERIODS, _SMALL_PERIODS, _GROUPS, _CROSSED_GROUPS, _TABLE_COLUMNS = 62, 27, 20, 11, 5
_THEME_PERIODS, _FEWEST_PERIODS = 14, 4  # a theme has few texts, so its periods are long
_MOST_PERIODS_ASKED = 400
_UNPRINTABLE = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Report:
    """Give every row to the function that `watch` returns, then take the `html`.

    Attributes:
        guessed_date_order: set by `html`, if dates such as 03/04/2025 could be read both ways.
    """

    def __init__(
        self,
        *,
        by: Sequence[str] = (),
        labels: Sequence[Label] = (),
        date_order: DateOrder | None = None,
        period: Period | None = None,
        detector: Detector | None = None,
        threshold: float | None = None,
        base_rate: float | None = None,
    ) -> None:
        """The last three say how the table was scored, if known. They add the error rates."""
        if len(by) > 2:
            raise DeadpanError("A report splits by two columns at most. Leave out one --by.")
        self._by, self._labels, self._order, self._period = by, labels, date_order, period
        self._scoring = {"detector": detector, "threshold": threshold, "base_rate": base_rate}
        self._name = ""
        self._tally = Tally()
        self._breakdowns: list[Breakdown] = []
        self._asked = 0
        self._pairs: defaultdict[tuple[Key, ...], Share] = defaultdict(Share)
        self._labelled: dict[str, tuple[bool, float] | None] = {
            same_text(label.text): None for label in labels
        }
        self.guessed_date_order: DateOrder | None = None

    def watch(self, table: Table, column: int) -> Callable[[Row, Mapping[str, Any]], None]:
        """A function to call with each row and its flat verdict. `column` holds the texts."""
        self._name = PurePath(table.name).name
        asked = list(dict.fromkeys(table.find_column(name, option="--by") for name in self._by))
        dated = [index for index in named(table.columns, DATE_COLUMNS) if index not in asked]
        places = asked + dated[:1]
        self._asked = len(asked)
        self._breakdowns = [Breakdown(table.columns[place], self._order) for place in places]

        def count(row: Row, flat: Mapping[str, Any]) -> None:
            if flat["probability"] is None:
                self._tally.errors += 1
                return
            text, flagged = cell_text(row[column]), flat["sarcastic"]
            pairs = zip(self._breakdowns, places, strict=True)
            keys = tuple(each.add(cell_text(row[place]), flagged) for each, place in pairs)
            self._tally.add(text, flat, keys)
            if self._asked == 2:
                self._pairs[keys[:2]].add(flagged)
            if self._labels and (key := same_text(text)) in self._labelled:
                self._labelled[key] = self._labelled[key] or (flagged, flat["probability"])

        return count

    def html(self) -> str:
        """The page. It holds no script, and loads nothing."""
        reviewed = self._reviewed()
        shown = self._shown()
        timeline = self._timeline(shown)
        guesses = (each.date_order() for each, split in shown if split.period)
        self.guessed_date_order = next((order for order, guessed in guesses if guessed), None)
        page = _TEMPLATES.get_template("report.html").render(
            name=self._name,
            tally=self._tally,
            reviewed=reviewed,
            shown=shown,
            timeline=timeline and timeline.split,
            themes=sections.themes(self._tally, timeline),
            crossed=self._crossed(),
            hidden_complaints=sections.hidden_complaints(self._tally),
            **self._scoring,
        )
        return _UNPRINTABLE.sub("\ufffd", page)

    def _shown(self) -> list[tuple[Breakdown, Split]]:
        """The columns asked for and, if none of them holds dates, one of `DATE_COLUMNS`."""
        shown: list[tuple[Breakdown, Split]] = []
        for each in self._breakdowns[: self._asked]:
            shown.append((each, self._split(each, _PERIODS, _GROUPS)))
        for each in self._breakdowns[self._asked :]:
            if not any(split.period for _, split in shown) and each.timeline(_PERIODS):
                shown.append((each, self._split(each, _PERIODS, _GROUPS)))
        return shown

    def _split(self, breakdown: Breakdown, periods: int, groups: int) -> Split:
        """The period asked for, unless it would give too many to draw."""
        asked = self._period and breakdown.timeline(periods, self._period)
        if asked and len(asked.names) <= _MOST_PERIODS_ASKED:
            return asked
        return breakdown.timeline(periods) or breakdown.groups(groups)

    def _timeline(self, shown: Sequence[tuple[Breakdown, Split]]) -> sections.Timeline | None:
        for each, split in shown:
            if split.period:
                small = self._split(each, _THEME_PERIODS, 0)
                if len(small.names) < _FEWEST_PERIODS:
                    small = self._split(each, _SMALL_PERIODS, 0)
                return sections.Timeline(small, each.counts, self._breakdowns.index(each))
        return None

    def _crossed(self) -> tuple[Split, Split, list[tuple[str, list[Share]]]] | None:
        """The outer split, the inner, and the shares of both. Time, if there is any, is inside."""
        if self._asked < 2:
            return None
        first, second = self._breakdowns[:2]
        pairs: Mapping[tuple[Key, ...], Share] = self._pairs
        if first.timeline(_PERIODS) and not second.timeline(_PERIODS):
            first, second = second, first
            pairs = {keys[::-1]: share for keys, share in pairs.items()}
        outer = first.timeline(_CROSSED_GROUPS) or first.groups(_CROSSED_GROUPS)
        inner = self._split(second, _SMALL_PERIODS, _TABLE_COLUMNS)
        return outer, inner, sections.crossed(pairs, outer, inner)

    def _reviewed(self) -> sections.Reviewed | None:
        """Labels are matched by their texts, so the table may have been sorted or scored again."""
        if not self._labels:
            return None
        verdicts = [self._labelled[same_text(label.text)] for label in self._labels]
        found = [verdict for verdict in verdicts if verdict]
        drawn_from, scored = self._labels[0].file_rows, self._tally.total.total
        if len(found) < len(verdicts) or drawn_from != scored:
            raise DeadpanError(
                f"The labels were drawn from other rows than those of {self._name}: it has "
                f"{scored:,} scored rows against their {drawn_from:,}, and {len(found):,} of their "
                f"{len(verdicts):,} texts. Use the file that was reviewed, or review this one."
            )
        return sections.reviewed(self._labels, found)


_TEMPLATES = Environment(
    loader=PackageLoader(__package__, "."), autoescape=True, undefined=StrictUndefined
)
_TEMPLATES.filters |= {"number": "{:,.0f}".format, "percent": charts.percent, "trend": trend}
_TEMPLATES.globals |= {
    "charts": charts,
    "Share": Share,
    "version": __version__,
    "GROUPS_COUNTED": GROUPS_COUNTED,
}
