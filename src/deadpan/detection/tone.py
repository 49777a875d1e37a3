"""What a tone network says beyond its logit: the sentiment, and where the sarcasm lies."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from deadpan.text.normalise import Word

SENTIMENTS = ("negative", "neutral", "positive")

_SITUATION_SHARE = 0.3  # of a word's salience; the cue has the rest
_INSIDE_WEIGHT = 0.3
_LEAST_SITUATION = 0.0  # the logit that a situation's likeliest word must reach


class Tone(NamedTuple):
    """`sentiment` holds the chance of each of `SENTIMENTS`.

    `spans` is (words, 2, 3): for the cue and for the situation, the logits of a word's being
    inside it, its first word and its last word.
    """

    sentiment: list[float]
    spans: NDArray[np.float32]

    def salience(self) -> list[float]:
        """How much each word bears on the tone, from 0 to 1."""
        inside = 1 / (1 + np.exp(-self.spans[..., 0].astype(np.float64)))
        shares: list[float] = (inside * (1 - _SITUATION_SHARE, _SITUATION_SHARE)).sum(1).tolist()
        return shares

    def cue_and_situation(self, text: str, words: Sequence[Word]) -> tuple[str, str | None]:
        """Both as they stand in `text`. They do not overlap, and a text may give no situation."""
        first, last, _ = _best_span(self.spans[:, 0], 0)
        cue = text[words[first].start : words[last].end]
        sides = (0, self.spans[:first, 1]), (last + 1, self.spans[last + 1 :, 1])
        found = [
            _best_span(side, start)
            for start, side in sides
            if len(side) and side[:, 0].max() >= _LEAST_SITUATION
        ]
        if not found:
            return cue, None
        first, last, _ = max(found, key=lambda span: span[2])
        return cue, text[words[first].start : words[last].end]


def likeliest_sentiment(tones: Sequence[Tone]) -> str:
    """Over one passage or several."""
    totals = [sum(chances) for chances in zip(*(tone.sentiment for tone in tones), strict=True)]
    return SENTIMENTS[totals.index(max(totals))]


def _best_span(logits: NDArray[np.float32], shift: int) -> tuple[int, int, float]:
    """The first word, the last word and the score."""
    inside, opens, closes = logits.T
    running = _INSIDE_WEIGHT * inside.cumsum()
    scores = (opens - running + _INSIDE_WEIGHT * inside)[:, None] + (closes + running)
    scores[np.tril_indices(len(logits), -1)] = -np.inf
    first, last = divmod(int(scores.argmax()), len(logits))
    return first + shift, last + shift, float(scores[first, last])
