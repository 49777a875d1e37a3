"""Tact's trained weights: what they compute, and the file that holds them."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from deadpan.errors import DeadpanError

FORMAT = 1
BUNDLED_HEAD = Path(__file__).with_name("tact.npz")
_WEIGHTS = ("hidden", "output", "term_weights")

Floats = NDArray[np.float32]


class Cues:
    """Named classes of words and phrases, each a regular expression. They are inputs, not rules."""

    def __init__(self, patterns: Mapping[str, str]) -> None:
        self.patterns = dict(patterns)
        self._compiled = {name: re.compile(rf"\b(?:{each})\b") for name, each in patterns.items()}

    def read(self, forms: Sequence[str]) -> tuple[Floats, list[str]]:
        """Which classes a reading holds, and its terms: words, word pairs and pairs of classes."""
        words = [form.replace("'", "") for form in forms if form[0].isalnum()]
        line = " ".join(words)
        held = {name: bool(pattern.search(line)) for name, pattern in self._compiled.items()}
        pairs = [f"{a} {b}" for a, b in pairwise(words)]
        pairs += [f"{a}+{b}" for a, b in combinations(filter(held.get, held), 2)]
        return np.array(list(held.values()), dtype=np.float32), sorted({*words, *pairs})


@dataclass(frozen=True)
class Head:
    """One hidden layer on the embedding and the cues, with linear paths from both and the terms.

    Output 0 is the log-odds that a reading is sensitive. The others score its `categories`.
    """

    ranker: str  # the fingerprint of the ranker whose embedding it reads
    threshold: float
    categories: list[str]
    cues: Cues
    vocabulary: dict[str, int]
    hidden: Floats  # (embedding + cues + 1, units); the last row is the bias
    output: Floats  # (units + embedding + cues + 1, outputs); likewise
    term_weights: Floats  # (vocabulary, outputs)

    def risk(self, embedding: Floats, forms: Sequence[str]) -> float:
        """The log-odds that a reading is sensitive."""
        return float(self._scores(embedding, forms)[0])

    def category(self, embedding: Floats, forms: Sequence[str]) -> str:
        """What a sensitive reading is most likely about."""
        return self.categories[int(self._scores(embedding, forms)[1:].argmax())]

    def _scores(self, embedding: Floats, forms: Sequence[str]) -> Floats:
        held, terms = self.cues.read(forms)
        inputs = np.concatenate([embedding, held, [1]], dtype=np.float32)
        units = np.maximum(inputs @ self.hidden, 0)
        rows = [self.vocabulary[term] for term in terms if term in self.vocabulary]
        scores: Floats = np.append(units, inputs) @ self.output + self.term_weights[rows].sum(0)
        return scores

    def write(self, path: Path) -> None:
        """Store the head as three arrays and some JSON."""
        about = {
            "format": FORMAT,
            "ranker": self.ranker,
            "threshold": self.threshold,
            "categories": self.categories,
            "cues": self.cues.patterns,
            "vocabulary": list(self.vocabulary),
        }
        weights = {name: getattr(self, name).astype(np.float16) for name in _WEIGHTS}
        np.savez_compressed(path, about=json.dumps(about).encode(), **weights)

    @classmethod
    def read(cls, path: Path = BUNDLED_HEAD) -> "Head":
        """The head stored at `path`."""
        try:
            with path.open("rb") as file, np.load(file, allow_pickle=False) as stored:
                about = json.loads(stored["about"].item())
                weights = [stored[name].astype(np.float32) for name in _WEIGHTS]
            if about["format"] != FORMAT:
                raise ValueError(f"format {about['format']}")
        except (OSError, EOFError, ValueError, KeyError, BadZipFile) as error:
            raise DeadpanError(f"{path} is missing or damaged. Reinstall Deadpan.") from error
        vocabulary = {term: row for row, term in enumerate(about["vocabulary"])}
        cues = Cues(about["cues"])
        return cls(
            about["ranker"], about["threshold"], about["categories"], cues, vocabulary, *weights
        )
