"""Turns of phrase: what makes two different replies sound like the same joke."""

import re
from functools import lru_cache

_NOT_SAID = re.compile(r"\[[^][]*\]|\{\w+\}")  # a pattern's optional parts and slots
_WORD = re.compile(r"[\w']+")
_OPENING, _RUN = 2, 4


@lru_cache(maxsize=1024)
def turns_of_phrase(pattern: str) -> frozenset[tuple[str, ...]]:
    """The first two words of a quip or pattern, and every run of four."""
    words = _WORD.findall(_NOT_SAID.sub(" ", pattern).lower())
    runs = (tuple(words[start : start + _RUN]) for start in range(len(words) - _RUN + 1))
    return frozenset([tuple(words[:_OPENING]), *runs]) - {()}
