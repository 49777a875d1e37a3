"""The opposites of traits and feelings, and whether each is good or bad news."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from deadpan.replies.lexicon import DATA

ANTONYMS = DATA / "antonyms.tsv"


class Sense(NamedTuple):
    """What near-synonyms share. `qualities` describe a situation that would cause the opposite."""

    news: str
    opposites: tuple[str, ...]
    qualities: tuple[str, ...]


@cache
def senses() -> dict[tuple[str, str], Sense]:
    """The sense of each (relation, answer) that has an antonym."""
    rows = (line.split("\t") for line in ANTONYMS.read_text(encoding="utf-8").splitlines())
    return {
        (relation, answer): Sense(news, _listed(opposites), _listed(qualities))
        for relation, answer, news, opposites, qualities in rows
    }


def is_among(relation: str, inference: str, listed: Iterable[str]) -> bool:
    """Whether an inference, or a near-synonym of it, is listed."""
    sense = senses().get((relation, inference))
    return any(
        word == inference or (sense is not None and senses().get((relation, word)) == sense)
        for word in listed
    )


def _listed(words: str) -> tuple[str, ...]:
    return tuple(filter(None, words.split(",")))
