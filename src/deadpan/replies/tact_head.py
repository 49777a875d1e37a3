"""Tact's trained weights: what they compute, and the file that holds them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from deadpan.errors import DeadpanError

FORMAT = 1
BUNDLED_HEAD = Path(__file__).with_name("tact.npz")

Floats = NDArray[np.float32]


def terms(forms: Sequence[str]) -> list[str]:
    """The distinct words and pairs of words in a reading."""
    words = [form.replace("'", "") for form in forms if form[0].isalnum()]
    return sorted({*words, *(f"{a} {b}" for a, b in pairwise(words))})


@dataclass(frozen=True)
class Head:
    """One hidden layer on the embedding, with linear paths from the embedding and the terms.

    Output 0 is the log-odds that a reading is sensitive. The others score its `categories`.
    """

    ranker: str  # the fingerprint of the ranker whose embedding it reads
    threshold: float
    categories: list[str]
    vocabulary: dict[str, int]
    hidden: Floats  # (embedding + 1, units); the last row is the bias
    output: Floats  # (units + embedding + 1, outputs); likewise
    term_weights: Floats  # (vocabulary, outputs)

    def risk(self, embedding: Floats, forms: Sequence[str]) -> float:
        """The log-odds that a reading is sensitive."""
        return float(self._scores(embedding, forms)[0])

    def category(self, embedding: Floats, forms: Sequence[str]) -> str:
        """What a sensitive reading is most likely about."""
        return self.categories[int(self._scores(embedding, forms)[1:].argmax())]

    def _scores(self, embedding: Floats, forms: Sequence[str]) -> Floats:
        inputs = np.append(embedding, np.float32(1))
        units = np.maximum(inputs @ self.hidden, 0)
        rows = [self.vocabulary[term] for term in terms(forms) if term in self.vocabulary]
        scores: Floats = np.append(units, inputs) @ self.output + self.term_weights[rows].sum(0)
        return scores

    def write(self, path: Path) -> None:
        """Store the head as plain arrays."""
        np.savez_compressed(
            path,
            format=FORMAT,
            ranker=self.ranker,
            threshold=self.threshold,
            categories=self.categories,
            vocabulary=np.frombuffer("\n".join(self.vocabulary).encode(), dtype=np.uint8),
            hidden=self.hidden.astype(np.float16),
            output=self.output.astype(np.float16),
            term_weights=self.term_weights.astype(np.float16),
        )

    @classmethod
    def read(cls, path: Path = BUNDLED_HEAD) -> "Head":
        """The head stored at `path`."""
        try:
            with np.load(path, allow_pickle=False) as stored:
                if int(stored["format"]) != FORMAT:
                    raise ValueError(f"format {stored['format']}")
                vocabulary = stored["vocabulary"].tobytes().decode().split("\n")
                return cls(
                    str(stored["ranker"]),
                    float(stored["threshold"]),
                    stored["categories"].tolist(),
                    {term: row for row, term in enumerate(vocabulary)},
                    *(stored[n].astype(np.float32) for n in ("hidden", "output", "term_weights")),
                )
        except (OSError, EOFError, ValueError, KeyError, BadZipFile) as error:
            raise DeadpanError(f"{path} is missing or damaged. Reinstall Deadpan.") from error
