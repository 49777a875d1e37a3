"""Model-made ratings and spans, as `data/guides/` defines them, by the keys of their texts."""

from functools import cache
from typing import NamedTuple

from recipes import OWN_DATA
from recipes.sources import read_csv

_SENTIMENTS = {"-": "negative", "=": "neutral", "+": "positive"}
_SARCASTIC_FROM = 5


class Rating(NamedTuple):
    """Round 0 is the dev and test texts, 1 a random draw, and the later ones a model's choice."""

    rating: int
    sentiment: str
    round: int

    @property
    def sarcastic(self) -> bool:
        """Whether it is more likely sarcastic than not."""
        return self.rating >= _SARCASTIC_FROM


class Marked(NamedTuple):
    """Offsets into the repaired text. `scornful` is False if the writer is only amused."""

    spans: tuple[tuple[int, int], ...]
    scornful: bool


@cache
def ratings() -> dict[str, Rating]:
    """Of customers' texts, less those that are not English."""
    return _read_ratings("customer-ratings.csv")


@cache
def suspect_ratings() -> dict[str, Rating]:
    """Of the texts, mostly chat, to which the teacher gave more than `lessons.SUSPECT`."""
    return _read_ratings("suspect-ratings.csv")


@cache
def marked_spans() -> dict[str, Marked]:
    """Of sarcastic texts."""
    found = {}
    for row in read_csv(OWN_DATA / "spans.csv"):
        ends = (row[name].split("-") for name in ("cue", "situation") if row[name])
        spans = tuple((int(start), int(end)) for start, end in ends)
        found[row["key"]] = Marked(spans, row["reaction"] != "amused")
    return found


def _read_ratings(name: str) -> dict[str, Rating]:
    return {
        row["key"]: Rating(int(row["label"][0]), _SENTIMENTS[row["label"][1]], int(row["round"]))
        for row in read_csv(OWN_DATA / name)
        if row["label"] != "x"
    }
