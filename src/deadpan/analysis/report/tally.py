"""What the report remembers of the rows. None of it grows with their number."""

import heapq
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

BARS = 20
TEXTS_SHOWN = 20


@dataclass
class Share:
    """How many texts were scored, and how many of them flagged."""

    scored: int = 0
    flagged: int = 0

    @property
    def value(self) -> float:
        """From 0 to 1."""
        return self.flagged / self.scored if self.scored else 0.0

    def add(self, flagged: int, scored: int = 1) -> None:
        """Count one text, or several."""
        self.scored += scored
        self.flagged += flagged


class Tally:
    """Counts over flat verdicts.

    Attributes:
        bars: the histogram, in equal steps of probability.
        effects: those of the flagged texts. They come from a fixed bank, as do `reactions`.
    """

    def __init__(self) -> None:
        self.total = Share()
        self.errors = self.foreign = 0
        self.bars = [Share() for _ in range(BARS)]
        self.effects: Counter[str] = Counter()
        self.reactions: Counter[str] = Counter()
        self._strongest: list[tuple[float, int, str]] = []

    def add(self, text: str, flat: Mapping[str, Any]) -> None:
        """Count one row."""
        if flat["error"]:
            self.errors += 1
            return
        flagged, probability = flat["sarcastic"], flat["probability"]
        self.total.add(flagged)
        self.bars[min(BARS - 1, int(probability * BARS))].add(flagged)
        self.foreign += "not_english" in flat["warnings"]
        if not flagged:
            return
        self.effects.update(filter(None, [flat["effect"]]))
        self.reactions.update(filter(None, [flat["reaction"]]))
        if all(text != kept for *_, kept in self._strongest):
            push = heapq.heappush if len(self._strongest) < TEXTS_SHOWN else heapq.heappushpop
            push(self._strongest, (probability, -self.total.scored, text))

    def strongest(self) -> list[str]:
        """The distinct flagged texts of highest probability; among equals, the earliest."""
        return [text for *_, text in sorted(self._strongest, reverse=True)]
