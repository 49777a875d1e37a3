"""The report's charts: leather lays them out as SVG, and the page's style sheet colours them."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

import leather
from markupsafe import Markup

from deadpan.analysis.shares import Share

WIDE, SMALL = (820, 320), (380, 160)

_FEW_TEXTS = 30


def percent(share: float) -> str:
    """To one decimal, or two where one would show none as 0%."""
    digits = 2 if share < 0.001 else 1
    return f"{round(100 * share, digits):g}%"


def histogram(bars: Sequence[Share]) -> Markup:
    """Texts by probability, the flagged ones in their own colour."""
    step = 100 // len(bars)
    names = [f"{low}–{low + step}%" for low in range(0, 100, step)]
    chart = _chart(max(bar.total for bar in bars), "{:,.0f}".format, least=1, steps=5)
    chart.add_x_axis(ticks=names[::4])
    # The second series is drawn over the first, so a bar that the threshold splits shows both.
    for name, heights, colour in (
        ("flagged", [bar.total for bar in bars], "var(--sarcastic-fill)"),
        ("not flagged", [bar.total - bar.count for bar in bars], "var(--sincere-fill)"),
    ):
        chart.add_columns(list(zip(names, heights, strict=True)), name=name, fill_color=colour)
    return _markup(chart, WIDE)


def over_time(
    names: Sequence[str], shares: Sequence[Share], size: tuple[int, int], top: float
) -> Markup:
    """A dot and an interval for each period that has texts. The scale reaches `top`."""
    wide = size == WIDE
    chart = _chart(top, percent, least=0.001, steps=5 if wide else 3)
    chart.set_x_scale(_Exact(-0.5, len(names) - 0.5))
    apart = math.ceil(len(names) / (5 if wide else 3))
    ticks = range(apart // 2, len(names), apart)
    chart.add_x_axis(ticks=list(ticks), tick_formatter=lambda place, *_: names[place])
    points = [(place, share.value) for place, share in enumerate(shares)]
    chart.add_series(leather.Series(points), _Intervals(names, shares))
    return _markup(chart, size)


def top_of(shares: Iterable[Share]) -> float:
    """A scale's end. The long interval of a few texts runs off it, lest it flatten the rest."""
    filled = [share for share in shares if share.total]
    solid = [share for share in filled if share.total >= _FEW_TEXTS] or filled
    return max([*(share.interval[1] for share in solid), *(s.value for s in filled)], default=1)


class _Exact(leather.Linear):  # type: ignore[misc]
    """leather's own scale grows to the ticks that it would have chosen."""

    def __init__(self, low: float, high: float) -> None:
        super().__init__(low, high)
        self._low, self._high = low, high

    def project(self, value: float, start: float, end: float) -> float:
        """The value's place between two coordinates."""
        return start + (end - start) * (value - self._low) / (self._high - self._low)


class _Intervals(leather.Shape):  # type: ignore[misc]  # leather has no annotations
    def __init__(self, names: Sequence[str], shares: Sequence[Share]) -> None:
        self._names, self._shares = names, shares

    def validate_series(self, series: object) -> None:
        """Any series will do: the shape holds its own data."""

    def to_svg(self, width: float, height: float, x: Any, y: Any, *_: object) -> Element:  # noqa: ANN401
        group = Element("g", {"class": "shares"})
        for place, (name, share) in enumerate(zip(self._names, self._shares, strict=True)):
            if share.total:
                across = f"{x.project(place, 0, width):.1f}"
                value, low, high = (
                    f"{max(0, y.project(each, height, 0)):.1f}"
                    for each in (share.value, *share.interval)
                )
                mark = SubElement(group, "g")
                SubElement(mark, "title").text = f"{name}: {share.count:,} of {share.total:,}"
                SubElement(mark, "line", x1=across, x2=across, y1=low, y2=high)
                SubElement(mark, "circle", cx=across, cy=value, r="3.5")
        return group


def _chart(top: float, spelled: Callable[[float], str], *, least: float, steps: int) -> Any:  # noqa: ANN401
    """One whose scale has up to `steps` round steps, none finer than `least`."""
    sizes = (least * digit * 10**power for power in range(12) for digit in (1, 2, 5))
    step = next(size for size in sizes if top <= steps * size)
    ticks = [index * step for index in range(max(1, math.ceil(top / step)) + 1)]
    chart = leather.Chart()
    chart.set_y_scale(_Exact(0, max(top, ticks[-1])))
    chart.add_y_axis(ticks=ticks, tick_formatter=lambda tick, *_: spelled(tick))
    return chart


def _markup(chart: Any, size: tuple[int, int]) -> Markup:  # noqa: ANN401
    """The XML library escapes every label."""
    width, height = size
    spare = 0.03 * width  # of leather's margin
    root = Element("svg", viewBox=f"{spare} {spare} {width - 2 * spare} {height - 2 * spare}")
    root.append(chart.to_svg_group(*size))
    return Markup(tostring(root, encoding="unicode"))
