"""The report's charts: pygal lays them out as SVG, and the page's own style sheet colours them."""

import math
from collections.abc import Sequence
from typing import Any

import pygal
from markupsafe import Markup
from pygal.style import Style

from deadpan.analysis.report.tally import Share

_WIDTH = 760
_DATES_LABELLED = 5
_ROW_HEIGHT = 30
_LETTERS = 24


def histogram(bars: Sequence[Share]) -> Markup:
    """Texts by probability, the flagged ones in their own colour."""
    chart = _chart(pygal.Histogram, 260, "{:,.0f}", max(bar.scored for bar in bars), least=1)
    chart.x_labels = [{"value": step / 10, "label": f"{10 * step}%"} for step in range(11)]
    edges = [(index / len(bars), (index + 1) / len(bars)) for index in range(len(bars))]
    # The second series is drawn over the first, so a bar that the threshold splits shows both.
    for heights in [bar.scored for bar in bars], [bar.scored - bar.flagged for bar in bars]:
        chart.add(
            "",
            [
                {"value": (height, *edge), "tooltip": _tip(f"From {edge[0]:.0%}", bar)}
                for height, edge, bar in zip(heights, edges, bars, strict=True)
            ],
        )
    return _markup(chart)


def by_group(groups: Sequence[tuple[str, Share]]) -> Markup:
    """One bar per group, the first at the top."""
    chart = _share_chart(pygal.HorizontalBar, 50 + _ROW_HEIGHT * len(groups), groups[::-1])
    chart.x_labels = [name[:_LETTERS] + "…" * (len(name) > _LETTERS) for name in chart.x_labels]
    return _markup(chart)


def over_time(periods: Sequence[tuple[str, Share]]) -> Markup:
    """One point per period. The line breaks where there are no texts."""
    chart = _share_chart(pygal.Line, 260, periods)
    chart.x_labels_major_every = math.ceil(len(periods) / _DATES_LABELLED)
    chart.show_minor_x_labels = False
    chart.allow_interruptions = True
    chart.truncate_label = -1
    chart.dots_size = 3.5
    chart.margin_right = 40
    return _markup(chart)


def _share_chart(kind: type, height: int, shares: Sequence[tuple[str, Share]]) -> pygal.Graph:
    chart = _chart(kind, height, "{:.0%}", max(share.value for _, share in shares), least=0.01)
    chart.x_labels = [name for name, _ in shares]
    chart.add(
        "",
        [
            {"value": share.value if share.scored else None, "tooltip": _tip(name, share)}
            for name, share in shares
        ],
    )
    return chart


def _chart(kind: type, height: int, spelling: str, highest: float, least: float) -> pygal.Graph:
    """`least` is the finest step that `spelling` can show."""
    steps = (least * factor * 10**power for power in range(12) for factor in (1, 2, 5))
    step = next(step for step in steps if highest <= 5 * step)
    ticks = [index * step for index in range(max(1, math.ceil(highest / step)) + 1)]
    return kind(
        width=_WIDTH,
        height=height,
        margin=8,
        range=(0, ticks[-1]),
        y_labels=[{"value": tick, "label": spelling.format(tick)} for tick in ticks],
        show_legend=False,
        style=Style(label_font_size=12, major_label_font_size=12),
        disable_xml_declaration=True,
    )


def _tip(name: str, share: Share) -> str:
    return f"{name}: {share.flagged:,} of {share.scored:,} flagged"


def _markup(chart: pygal.Graph) -> Markup:
    """pygal writes through an XML library, which escapes every label."""
    chart.add_xml_filter(_bare)
    return Markup(chart.render())


def _bare(root: Any) -> Any:  # noqa: ANN401 - an element of lxml or of the standard library
    """Without pygal's scripts, styles, comments and random id."""
    for child in list(root):
        if child.tag != "g":
            root.remove(child)
    del root.attrib["id"]
    return root
