"""Lessons as a tone network reads them, and its loss on them."""

import random
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from deadpan.detection.tone import SENTIMENTS
from deadpan.networks.batch import Sample, collate
from deadpan.networks.tone import ToneNetwork
from deadpan.text.message import read_message
from deadpan.text.normalise import NORMALISATION
from deadpan.text.pieces import Pieces
from deadpan.text.windows import passages
from recipes.detector.lessons import Lesson

LONGEST = 96  # pieces
_PLAIN = 0.15  # below this chance of sarcasm, every passage of a long text is taken as sincere
_SENTIMENT_WEIGHT, _ENDS_WEIGHT = 0.5, 0.1


class Row(NamedTuple):
    """`spans` lists the words of the cue and of the situation, or is empty if none was marked."""

    forms: list[str]
    sample: Sample
    sarcasm: float | None
    sentiment: str | None
    spans: tuple[list[int], ...]

    def length(self) -> int:
        """In pieces."""
        return len(self.sample.pieces)


def row_of(lesson: Lesson, pieces: Pieces, rng: random.Random) -> Row | None:
    """A long text gives the passage with its cue, or any if it is sincere. None if neither."""
    layout, words, _, context = read_message(lesson.text, NORMALISATION, lesson.context)
    windows, sentiment = passages(layout, words), lesson.sentiment
    if len(windows) > 1:
        if lesson.spans:
            start, end = lesson.spans[0]
            windows = [each for each in windows if each[0].start <= start and end <= each[-1].end]
        elif (lesson.sarcasm or 0) < _PLAIN:
            sentiment = None
        else:
            return None
    if not (windows and words):
        return None
    words = rng.choice(windows)
    spans = [
        [n for n, word in enumerate(words) if start < word.end and word.start < end]
        for start, end in lesson.spans
    ]
    forms = [word.form for word in words]
    marked = (*spans, [])[:2] if spans and spans[0] else ()
    row = Row(forms, Sample(*pieces.encode(forms, context)), lesson.sarcasm, sentiment, marked)
    return row if row.length() <= LONGEST else None


def loss(network: ToneNetwork, rows: list[Row]) -> Tensor:
    """Cross-entropy on whatever is known of each row."""
    result = network(collate([row.sample for row in rows]))
    total = torch.zeros(())
    for row, logit, sentiment, spans in zip(
        rows, result.logit, result.sentiment, result.spans, strict=True
    ):
        if row.sarcasm is not None:
            total = total + binary_cross_entropy_with_logits(logit, torch.tensor(row.sarcasm))
        if row.sentiment:
            wanted = torch.tensor(SENTIMENTS.index(row.sentiment))
            total = total + _SENTIMENT_WEIGHT * cross_entropy(sentiment, wanted)
        for which, members in enumerate(row.spans):
            total = total + _span_loss(spans[: len(row.forms), which], members)
    return total / len(rows)


def _span_loss(logits: Tensor, members: list[int]) -> Tensor:
    inside = torch.zeros(len(logits))
    inside[members] = 1
    total = 0.5 * binary_cross_entropy_with_logits(logits[:, 0], inside)
    if members:
        ends = torch.tensor([members[0], members[-1]])
        total = total + _ENDS_WEIGHT * cross_entropy(logits[:, 1:].T, ends, reduction="sum")
    return total
