"""The four ATOMIC relations that Deadpan infers, and the record that holds them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

RELATIONS = ("xNeed", "xAttr", "xReact", "xEffect")
VERB_RELATIONS = ("xNeed", "xEffect")
"""Answered with a base verb phrase. The others are answered with what follows "is" or "feels"."""

Answer = tuple[str, float]
"""A phrase, and the probability that the model gives it."""


class CommonsenseModel(Protocol):
    """What detection and replies need from a commonsense model."""

    def answers(
        self, forms: Sequence[str], relations: Sequence[str], top: int
    ) -> dict[str, list[Answer]]:
        """Up to `top` answers per relation, best first, for a text's normalised words."""


@dataclass(frozen=True)
class Inferences:
    """What the person in a text needed, is like, feels and faces next. Best answers come first."""

    text: str | None
    xNeed: tuple[str, ...] | None = None
    xAttr: tuple[str, ...] | None = None
    xReact: tuple[str, ...] | None = None
    xEffect: tuple[str, ...] | None = None
    warnings: tuple[str, ...] = ()
    error: str | None = None

    def to_dict(self) -> dict[str, Any]:
        """The record that `deadpan infer --json` prints."""
        return {k: list(v) if isinstance(v, tuple) else v for k, v in vars(self).items()}
