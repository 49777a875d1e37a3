"""Which rows to ask a person about: a random sample, stratified by probability."""

from collections.abc import Iterable, Sequence
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from deadpan.analysis.labels import Label
from deadpan.errors import DeadpanError

BANDS = 5
USUAL_ROWS = 100

_LEAST_PROBABILITY = 0.01  # on texts unlike its own, a model is never as sure as it says


class Review:
    """The scored rows fall into bands of probability, and each band gets as many questions.

    The bands take turns, so a review is a fair sample wherever it stops. Rows count from 1.
    """

    def __init__(
        self, probabilities: Sequence[float | None], labels: Iterable[Label] = (), seed: int = 0
    ) -> None:
        """`probabilities` has None for a row that was not scored. `labels` are earlier answers."""
        self._probabilities = np.array(probabilities, dtype=float)
        self._bands = _bands_of(self._probabilities)
        self._sizes = np.bincount(self._bands, minlength=BANDS + 1)
        rng, turns = np.random.default_rng(seed), np.full(len(self._bands), np.inf)
        for band in range(1, BANDS + 1):  # the fraction hides from the reader whose turn it is
            size = self._sizes[band]
            turns[self._bands == band] = rng.permutation(size) + rng.random(size)
        self.scored = int(self._sizes[1:].sum())
        self._order = 1 + turns.argsort()[: self.scored]
        self._labels = {label.row: label for label in labels}
        if not all(map(self._drawn_here, self._labels.values())):
            raise DeadpanError(
                "These labels were drawn from another file, or before it was sorted or scored "
                "again. Go on with the file as it was, or start a new review."
            )

    @property
    def labels(self) -> list[Label]:
        """The answers so far, skips included, in the order given."""
        return list(self._labels.values())

    def upcoming(self, count: int) -> list[int]:
        """The next rows to ask about. There are fewer if the table runs out."""
        unasked = (int(row) for row in self._order if row not in self._labels)
        return list(islice(unasked, max(0, count)))

    def answer(self, row: int, text: str, sarcastic: bool | None, context: str = "") -> None:
        """Record an answer, or None for a skip."""
        if not self._has(row):
            raise DeadpanError(f"There is no scored row {row}. Answer for an upcoming one.")
        self._labels[row] = self._label(row, text, sarcastic)._replace(context=context)

    def undo(self) -> Label | None:
        """Take back the last answer, if there is one."""
        return self._labels.popitem()[1] if self._labels else None

    def _has(self, row: int) -> bool:
        return 1 <= row <= len(self._bands) and self._bands[row - 1] > 0

    def _label(self, row: int, text: str, sarcastic: bool | None) -> Label:
        probability, band = float(self._probabilities[row - 1]), int(self._bands[row - 1])
        return Label(row, text, sarcastic, probability, band, int(self._sizes[band]), self.scored)

    def _drawn_here(self, label: Label) -> bool:
        return self._has(label.row) and label._replace(context="") == self._label(*label[:3])


def _bands_of(probabilities: NDArray[np.float64]) -> NDArray[np.int64]:
    """Each row's band, from 1 for the least probable; 0 if it has no probability.

    The bands hold equal shares of the rows' importance. Half of that follows the square root of
    the probability, which is best for the true rate (Neyman's allocation). The other half follows
    the probability itself, so that enough flagged rows are read to tell their precision.
    """
    bands = np.zeros(len(probabilities), dtype=np.int64)
    rising = probabilities.argsort(kind="stable")[: np.isfinite(probabilities).sum()]
    chances = probabilities[rising].clip(_LEAST_PROBABILITY)
    importance = (chances / chances.sum() + chances**0.5 / (chances**0.5).sum()) / 2
    bands[rising] = 1 + BANDS * (importance.cumsum() - importance / 2)
    return bands
