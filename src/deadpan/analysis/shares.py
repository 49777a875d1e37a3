"""The share of texts that are flagged, its interval, and whether it moves over time."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

Trend = Literal["rising", "falling", "no clear change"]

_Z_95, _Z_99 = 1.96, 2.576
_FEWEST_FOR_TREND = 10


@dataclass
class Share:
    """Of `total` texts, `count` are flagged, or are whatever else is being counted."""

    count: int = 0
    total: int = 0

    @property
    def value(self) -> float:
        """From 0 to 1."""
        return self.count / self.total if self.total else 0.0

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval: how far chance alone could have moved the share."""
        size = self.total + _Z_95**2
        middle = (self.count + _Z_95**2 / 2) / size
        reach = _Z_95 * math.sqrt(self.count * (1 - self.value) + _Z_95**2 / 4) / size
        return max(0.0, middle - reach), min(1.0, middle + reach)

    def add(self, count: int, total: int = 1) -> None:
        """Count one text, or several."""
        self.count += count
        self.total += total


def trend(periods: Sequence[Share]) -> Trend:
    """The Cochran-Armitage test over consecutive periods.

    A report makes a dozen such tests, so each is at 1% rather than 5%.
    """
    whole = Share(sum(share.count for share in periods), sum(share.total for share in periods))
    if min(whole.count, whole.total - whole.count) < _FEWEST_FOR_TREND:
        return "no clear change"
    middle = sum(n * share.total for n, share in enumerate(periods)) / whole.total
    slope = sum((n - middle) * share.count for n, share in enumerate(periods))
    spread = sum((n - middle) ** 2 * share.total for n, share in enumerate(periods))
    if abs(slope) <= _Z_99 * math.sqrt(whole.value * (1 - whole.value) * spread):
        return "no clear change"
    return "rising" if slope > 0 else "falling"
