"""What the detector says about one text."""

from dataclasses import dataclass
from typing import Any, NamedTuple


class Evidence(NamedTuple):
    """One word of the passage that decided.

    `start` and `end` index the text as given, and are None for a word that augmentation added.
    `weight` is above 0 when the word speaks for sarcasm. `mask` is how much of the word the last
    graph layer kept, from 0 to 1, or None if the model has no graph.
    """

    word: str
    start: int | None
    end: int | None
    weight: float
    mask: float | None


@dataclass(frozen=True)
class Verdict:
    """Whether a text is sarcastic, and why. If `error` is set, the results are None.

    `graph` holds the dependency arcs as (head, dependent) indices into `evidence`.
    `sentiment` is `negative`, `neutral` or `positive`, as meant. In a sarcastic text, `cue` is the
    insincere words and `situation` what they are said of, both cut from `text`. The three are None
    for a model that has not learnt them.
    """

    text: str | None
    sarcastic: bool | None = None
    probability: float | None = None
    sentence: str | None = None
    effect: str | None = None
    reaction: str | None = None
    explanation: str | None = None
    evidence: tuple[Evidence, ...] | None = None
    warnings: tuple[str, ...] = ()
    error: str | None = None
    graph: tuple[tuple[int, int], ...] | None = None
    sentiment: str | None = None
    cue: str | None = None
    situation: str | None = None

    def strongest(self, count: int = 5) -> list[Evidence]:
        """The text's own words that speak most for the verdict, strongest first."""
        own = [word for word in self.evidence or () if word.start is not None]
        return sorted(own, key=lambda word: word.weight, reverse=bool(self.sarcastic))[:count]

    def to_dict(self) -> dict[str, Any]:
        """The record that `deadpan detect --json` prints. It leaves the graph out."""
        record = {name: value for name, value in vars(self).items() if name != "graph"}
        if self.evidence is not None:
            record["evidence"] = [word._asdict() for word in self.evidence]
        return {**record, "warnings": list(self.warnings)}
