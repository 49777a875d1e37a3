"""From the report's counts to what each of its sections shows."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from deadpan.analysis.estimates import precision_and_recall, true_rate
from deadpan.analysis.excerpts import Excerpt
from deadpan.analysis.labels import Label
from deadpan.analysis.report.breakdown import Key, Split
from deadpan.analysis.report.tally import Tally
from deadpan.analysis.shares import Share
from deadpan.analysis.themes import find_themes
from deadpan.detection.detector import Detector
from deadpan.evaluation.metrics import Figure

_EXAMPLES = 3
_THRESHOLDS = (0.05, 0.1, 0.2, 0.3, 0.5, 0.7)


class ThemeSummary(NamedTuple):
    """`share` is of the flagged texts. `periods` are of all texts, and empty without dates."""

    name: str
    share: Share
    examples: list[Excerpt]
    periods: list[Share]


class Timeline(NamedTuple):
    """A split over time, its counts, and the place of its key in each flagged text's keys."""

    split: Split
    counts: Mapping[Key, Share]
    position: int


class Reviewed(NamedTuple):
    """What the labels say. `levels` gives precision and recall, as flagged and by threshold."""

    rate: Figure
    answered: int
    skipped: int
    levels: dict[float | None, tuple[Figure, Figure]]
    rescored: bool


def themes(tally: Tally, timeline: Timeline | None) -> list[ThemeSummary]:
    """If only a sample of the flagged texts was kept, the periods shrink in proportion."""
    totals = timeline.split.shares(timeline.counts) if timeline else []
    summaries = []
    for name, places in find_themes([each.subject for each in tally.flagged]):
        members = [tally.flagged[place] for place in places]
        distinct = {each.subject.casefold(): each.excerpt for each in members}
        examples = list(distinct.values())[:_EXAMPLES]
        counts: Counter[int | None] = Counter()
        if timeline:
            counts.update(timeline.split.places.get(m.keys[timeline.position]) for m in members)
        periods = [
            Share(counts[n], max(counts[n], round(share.total * tally.sampled)))
            for n, share in enumerate(totals)
        ]
        share = Share(len(members), len(tally.flagged))
        summaries.append(ThemeSummary(name, share, examples, periods))
    return summaries


def hidden_complaints(tally: Tally) -> Share:
    """Of the texts that sound positive, those that are complaints.

    Such a complaint is flagged and negative as meant, and its cue is positive when read alone.
    """
    cues = Counter(each.cue for each in tally.flagged if each.cue and each.sentiment == "negative")
    alone = _cue_reader().detect_many(list(cues), threshold=1) if cues else ()
    kept = sum(cues[verdict.text or ""] for verdict in alone if verdict.sentiment == "positive")
    complaints = round(kept / tally.sampled)
    return Share(complaints, complaints + tally.sentiments["positive"])


def crossed(
    counts: Mapping[tuple[Key, ...], Share], outer: Split, inner: Split
) -> list[tuple[str, list[Share]]]:
    """For each name of the outer split, the inner one's shares. Keys are (outer, inner)."""
    rows: list[defaultdict[Key, Share]] = [defaultdict(Share) for _ in outer.names]
    for (outside, inside), share in counts.items():
        if outside in outer.places:
            rows[outer.places[outside]][inside].add(share.count, share.total)
    return [(name, inner.shares(row)) for name, row in zip(outer.names, rows, strict=True)]


def reviewed(labels: Sequence[Label], verdicts: Sequence[tuple[bool, float]]) -> Reviewed:
    """`verdicts` gives each label's flag and probability in the table, as it is now."""
    flags: dict[float | None, list[bool]] = {None: [flagged for flagged, _ in verdicts]}
    flags |= {level: [chance >= level for _, chance in verdicts] for level in _THRESHOLDS}
    skipped = sum(label.sarcastic is None for label in labels)
    pairs = zip(labels, verdicts, strict=True)
    return Reviewed(
        true_rate(labels),
        len(labels) - skipped,
        skipped,
        {level: precision_and_recall(labels, each) for level, each in flags.items()},
        rescored=any(abs(label.probability - chance) > 0.01 for label, (_, chance) in pairs),
    )


@cache
def _cue_reader() -> Detector:
    return Detector.load("fast")
