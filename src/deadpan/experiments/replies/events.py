"""Choosing the events: first-person texts in the paper's five sentiment partitions."""

import random
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from deadpan.errors import DeadpanError
from deadpan.evaluation.datasets import part_of, text_key
from deadpan.tables.reading import open_table
from deadpan.text.normalise import forms_of

PARTITIONS = ("very negative", "negative", "neutral", "positive", "very positive")
LARGEST_POOL = 5000

_FIRST_PERSON = {"i", "me", "my", "we", "us", "our"}
_LENGTHS = range(4, 26)
_LONGEST = 280  # characters: the paper's events are tweets

Chances = Mapping[str, float]
"""The probability of `negative`, of `positive` and, if the model knows it, of `neutral`."""


def read_texts(paths: Sequence[Path], text_column: str | None) -> list[str]:
    """The distinct texts of up to a tweet's length in some files, each on one line."""
    texts: dict[str, None] = {}
    for path in paths:
        with open_table(path, text_column=text_column) as table:
            column = table.text_column(text_column)
            cells = (row[column] for row in table.rows())
            texts |= {" ".join(cell.split()): None for cell in cells if isinstance(cell, str)}
    return [text for text in texts if 0 < len(text) <= _LONGEST]


def event_pool(texts: Iterable[str]) -> list[str]:
    """The short first-person statements that no bundled model trains on, in a fixed order."""
    pool: dict[str, str] = {}
    for text in texts:
        if len(text.split()) in _LENGTHS and not text.endswith("?") and part_of(text) == "test":
            speakers = {form.partition("'")[0] for form in forms_of(text)}
            if speakers & _FIRST_PERSON:
                pool.setdefault(text_key(text), text)
    return [pool[key] for key in sorted(pool)[:LARGEST_POOL]]


def partition(chances: Mapping[str, Chances], size: int, seed: int) -> dict[str, list[str]]:
    """`size` texts in each partition: the two extremes first, then random texts of each class."""
    left, chosen = dict(chances), {}
    for polarity in ("negative", "positive"):
        ranked = sorted(left, key=lambda text: -left[text][polarity])
        chosen[f"very {polarity}"] = ranked[:size]
        left = {text: left[text] for text in ranked[size:]}
    classes = _classes(left)
    rng = random.Random(seed)
    for name in ("negative", "neutral", "positive"):
        members = sorted(text for text in left if classes[text] == name)
        if len(members) < size:
            raise DeadpanError(
                f"Only {len(members)} of the {len(chances)} usable events are left for the {name} "
                f"partition, which needs {size}. Give more events, or lower --per-partition."
            )
        chosen[name] = rng.sample(members, size)
    return {name: chosen[name] for name in PARTITIONS}


def _classes(chances: Mapping[str, Chances]) -> dict[str, str]:
    """Each text's likeliest class. A two-class model's least certain tenth stands for neutral."""
    classes = {text: max(given, key=given.__getitem__) for text, given in chances.items()}
    if not any("neutral" in given for given in chances.values()):
        doubtful = sorted(chances, key=lambda text: max(chances[text].values()))
        classes |= dict.fromkeys(doubtful[: len(doubtful) // 10], "neutral")
    return classes
