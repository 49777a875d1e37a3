"""What a review's labels say of the whole table, with 95% intervals.

Each answer stands for an equal part of its band. The intervals come from a Bayesian bootstrap,
which shares out a band's unread rows among its answers at random. That alone would be sure that a
band holds no sarcasm if none was seen in it. So each draw adds one imagined answer, as heavy as the
heaviest real one, that goes either way on the toss of a coin. For a plain random sample this gives
the mid-p binomial interval (Lancaster 1961; for weighted counts, Fay and Kim 2017).
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from deadpan.analysis.labels import Label
from deadpan.evaluation.metrics import Figure, Floats

Mask = NDArray[np.bool_]

_DRAWS = 4000


def true_rate(labels: Sequence[Label]) -> Figure:
    """The share of the scored rows that are sarcastic. It needs an answer in every band."""
    answers = _Answers(labels)
    every = np.ones_like(answers.sarcastic)
    return answers.share(answers.sarcastic, ~answers.sarcastic, every, every)


def precision_and_recall(labels: Sequence[Label], flagged: Sequence[bool]) -> tuple[Figure, Figure]:
    """The share of flagged rows that are sarcastic, and of sarcastic rows that are flagged.

    `flagged` says for each label whether its row is, at whatever threshold is of interest.
    """
    answers = _Answers(labels)
    pairs = zip(labels, flagged, strict=True)
    flags = np.array([flag for label, flag in pairs if label.sarcastic is not None], dtype=bool)
    found = answers.sarcastic & flags
    return (
        answers.share(found, flags & ~found, flags, flags),
        answers.share(found, answers.sarcastic & ~found, flags, ~flags),
    )


def weights(labels: Sequence[Label]) -> Floats:
    """For each label that is not a skip, the number of rows that it stands for."""
    answered = [label for label in labels if label.sarcastic is not None]
    _, bands, counts = np.unique(
        [label.band for label in answered], return_inverse=True, return_counts=True
    )
    shares: Floats = np.array([label.band_rows for label in answered]) / counts[bands]
    return shares.clip(1)


class _Answers:
    """The labels that are not skips."""

    def __init__(self, labels: Sequence[Label]) -> None:
        answered = [label for label in labels if label.sarcastic is not None]
        self.sarcastic = np.array([label.sarcastic for label in answered], dtype=bool)
        self._bands = np.array([label.band for label in answered])
        self._weights = weights(labels)
        covered = sum({label.band: label.band_rows for label in answered}.values())
        self._cover_table = bool(answered) and covered == answered[0].file_rows

    def share(self, hits: Mask, misses: Mask, may_hit: Mask, may_miss: Mask) -> Figure:
        """Hits as a share of hits and misses. An imagined one is like an answer that `may` be."""
        if not (self._cover_table and (hits | misses).any()):
            return Figure(None)
        value = self._weights[hits].sum() / self._weights[hits | misses].sum()
        rng = np.random.default_rng(0)
        totals = np.zeros((_DRAWS, 2)) + np.array([hits.sum(), misses.sum()])
        for band in np.unique(self._bands):
            here = self._bands == band
            kinds = np.array([(kind & here).sum() for kind in (hits, misses, ~(hits | misses))])
            weight = self._weights[here][0]
            if weight > 1:  # the factor gives the variance of drawing without replacement
                shares = rng.dirichlet(kinds * (1 - 1 / weight) + 1e-12, _DRAWS)
                totals += (weight - 1) * kinds.sum() * shares[:, :2]
        for side, may in enumerate((may_hit, may_miss)):
            unread = self._weights[may].max(initial=1) - 1
            totals[side::2, side] += rng.exponential(unread, _DRAWS // 2)
        low, high = np.quantile(totals[:, 0] / totals.sum(1), [0.025, 0.975])
        return Figure(float(value), float(min(low, value)), float(max(high, value)))
