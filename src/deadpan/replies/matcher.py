"""Matching a message to the bank's situations.

A text's vector has two halves. One is a projection of the commonsense encoder's embedding, which
knows outcome, time and person. The other is a sum of word vectors, which keeps the detail.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

SHARPNESS = 20.0
"""From cosines to logits."""
SHORTLIST = 12


class Match(NamedTuple):
    """A situation by its number, and what speaks for and against it."""

    situation: int
    signs: dict[str, float]


class Matcher:
    """The arrays that `recipes.quips.train` fits, and the piece ids of each situation."""

    def __init__(self, arrays: Mapping[str, NDArray[Any]], situations: list[list[int]]) -> None:
        self._centre, self._projection = arrays["centre"], arrays["projection"]
        self._rows = arrays["rows"]  # of `words`, by piece id; row 0 is for unknown pieces
        self._words, self._weights = unit(arrays["words"]), arrays["weights"]
        self._vectors, self._bias = unit(arrays["situations"]), arrays["bias"]
        self._ease, self._pieces = arrays["ease"], situations

    def matches(self, embedding: Floats, pieces: Sequence[int]) -> list[Match]:
        """The likeliest situations for a message, best first."""
        said = self.bag(pieces)
        halves = [(embedding - self._centre) @ self._projection, said]
        cosines = self._vectors @ unit(np.concatenate(halves))
        logits = SHARPNESS * cosines + self._bias
        best = np.argsort(-logits, kind="stable")[:SHORTLIST]
        total = np.logaddexp.reduce(logits[best])
        return [
            Match(
                int(number),
                {
                    "cosine": float(cosines[number]),
                    "bias": float(self._bias[number]),
                    "ease": float(self._ease[number]),
                    "share": float(logits[number] - total),
                    "crowd": float(total),
                    "length": float(np.log(1 + len(pieces))),
                    **self._overlap(pieces, self._pieces[number]),
                    "words": float(said @ self.bag(self._pieces[number])),
                },
            )
            for number in best
        ]

    def bag(self, pieces: Sequence[int]) -> Floats:
        """The weighted sum of some pieces' vectors, at unit length."""
        rows = self._rows[list(pieces)]
        return unit(self._weights[rows] @ self._words[rows])

    def _overlap(self, message: Sequence[int], situation: Sequence[int]) -> dict[str, float]:
        """How much of the situation the message says, and how much of the message it leaves out."""
        said, needed = self._rows[[0, *message]], self._rows[list(situation)]
        alike = self._words[said] @ self._words[needed].T
        told, asked = self._weights[said], self._weights[needed]
        missing, extra = (1 - alike.max(0)) * asked, (1 - alike.max(1)) * told
        return {
            "missing": float(missing.sum() / (asked.sum() + 1e-6)),
            "most_missing": float(missing.max()),
            "extra": float(extra.sum() / (told.sum() + 1e-6)),
            "most_extra": float(extra.max()),
            "detail": float(asked.sum()),
        }


def unit(vectors: NDArray[Any]) -> Floats:
    """Vectors at unit length. One of length zero stays as it is."""
    floats = vectors.astype(np.float32)
    scaled: Floats = floats / np.linalg.norm(floats, axis=-1, keepdims=True).clip(1e-6)
    return scaled
