"""What the report remembers of the rows. Past a limit, none of it grows with their number."""

import heapq
import random
from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple

from deadpan.analysis.excerpts import Excerpt
from deadpan.analysis.report.breakdown import Key
from deadpan.analysis.shares import Share
from deadpan.analysis.themes import subject_of

BARS = 20
TEXTS_SHOWN = 20
FLAGGED_KEPT = 20_000
_LONGEST_SUBJECT = 400


class Flagged(NamedTuple):
    """A flagged text. `keys` say where each breakdown counted it."""

    excerpt: Excerpt
    subject: str
    cue: str | None
    sentiment: str | None
    keys: tuple[Key, ...]


class Tally:
    """Counts over flat verdicts.

    Attributes:
        bars: the histogram, in equal steps of probability.
        sentiments: how many texts have each, as meant.
        flagged: every flagged text, or a random `FLAGGED_KEPT` of them.
    """

    def __init__(self) -> None:
        self.total = Share()
        self.errors = self.foreign = 0
        self.bars = [Share() for _ in range(BARS)]
        self.sentiments: Counter[str] = Counter()
        self.flagged: list[Flagged] = []
        self._strongest: list[tuple[float, int, Excerpt]] = []
        self._random = random.Random(0)

    def add(self, text: str, flat: Mapping[str, Any], keys: tuple[Key, ...] = ()) -> None:
        """Count one scored row."""
        flagged, probability = flat["sarcastic"], flat["probability"]
        self.total.add(flagged)
        self.bars[min(BARS - 1, int(probability * BARS))].add(flagged)
        self.foreign += "not_english" in (flat["warnings"] or "")
        if flat["sentiment"]:
            self.sentiments[flat["sentiment"]] += 1
        if not flagged:
            return
        excerpt, subject = Excerpt.of(text, flat), subject_of(text, flat)[:_LONGEST_SUBJECT]
        self._sample(Flagged(excerpt, subject, flat["cue"], flat["sentiment"], keys))
        if all(excerpt.parts != kept.parts for *_, kept in self._strongest):
            push = heapq.heappush if len(self._strongest) < TEXTS_SHOWN else heapq.heappushpop
            push(self._strongest, (probability, -self.total.total, excerpt))

    def strongest(self) -> list[Excerpt]:
        """The distinct flagged texts of highest probability; among equals, the earliest."""
        return [excerpt for *_, excerpt in sorted(self._strongest, reverse=True)]

    @property
    def sampled(self) -> float:
        """The share of the flagged texts that are kept."""
        return len(self.flagged) / self.total.count if self.flagged else 1.0

    def _sample(self, flagged: Flagged) -> None:
        if len(self.flagged) < FLAGGED_KEPT:
            self.flagged.append(flagged)
        elif (place := self._random.randrange(self.total.count)) < FLAGGED_KEPT:
            self.flagged[place] = flagged
