"""What flagged texts are about: their situations, grouped by meaning and named in their words."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from deadpan.commonsense.ranker import Ranker
from deadpan.text.batches import map_batches
from deadpan.text.normalise import forms_of

Vectors = NDArray[np.float32]
Words = tuple[str, ...]

MOST_THEMES = 12

_FEWEST_MEMBERS = 3
_MOST_SEARCHED = 2000
_ALIKE = 0.3  # the mean cosine from which two groups join
_BELONGS = 0.45  # the cosine between a subject and its theme's centre
_FITS = 0.3  # the cosine between that centre and a name that under half of the members use
_COMMON_GROUND = 0.5  # how much of what all the subjects share, such as the product, is set aside
_LONGEST_NAME, _NAMES_TRIED, _MEMBERS_READ = 3, 60, 200
_ENDING = re.compile(r"(?<=\w\w)(?:ing|ed|es|e|s)$")
_NEGATIONS = {"no", "not", "never", "can't", "cannot", "won't", "doesn't", "don't"}
_FUNCTION_WORDS = set(files(__package__).joinpath("function-words.txt").read_text("utf-8").split())


class Theme(NamedTuple):
    """`members` are indices of subjects, the most typical first."""

    name: str
    members: list[int]


def subject_of(text: str, flat: Mapping[str, Any]) -> str:
    """What a flagged text is about: its situation, or else the passage that decided."""
    return str(flat["situation"] or flat["sentence"] or text)


def find_themes(subjects: Sequence[str]) -> list[Theme]:
    """The largest themes, largest first. A subject that is like few others is in none."""
    words = [tuple(forms_of(subject)) for subject in subjects]
    places = [place for place, each in enumerate(words) if any(map(_says_something, each))]
    if len(places) < _FEWEST_MEMBERS:
        return []
    plain = _embedded([words[place] for place in places])
    common = _COMMON_GROUND * plain.mean(0)
    vectors = _unit(plain - common)
    centres = _centres(vectors[:: 1 + len(vectors) // _MOST_SEARCHED])
    if not len(centres):
        return []
    likeness = vectors @ centres.T
    nearest = np.where(likeness.max(1) >= _BELONGS, likeness.argmax(1), -1)
    named: dict[str, list[int]] = {}
    for index, centre in enumerate(centres):
        typical_first = (-likeness[:, index]).argsort(kind="stable")
        members = [places[n] for n in typical_first if nearest[n] == index]
        if len(members) >= _FEWEST_MEMBERS:
            name = _name([words[member] for member in members], centre, common)
            named.setdefault(name, []).extend(members)
    themes = [Theme(name, members) for name, members in named.items() if name]
    return sorted(themes, key=lambda theme: -len(theme.members))[:MOST_THEMES]


def _centres(vectors: Vectors) -> Vectors:
    """Of the largest groups by average linkage: groups join while they are each other's nearest."""
    means, sizes = np.unique(vectors, axis=0, return_counts=True)
    while True:
        likeness = means @ means.T  # the mean cosine between two groups' members
        np.fill_diagonal(likeness, -1)
        own, nearest = np.arange(len(means)), likeness.argmax(1)
        joins = (nearest[nearest] == own) & (own < nearest) & (likeness.max(1) >= _ALIKE)
        if not joins.any():
            largest = (-sizes).argsort(kind="stable")[: 3 * MOST_THEMES]
            return _unit(means[largest[sizes[largest] >= _FEWEST_MEMBERS]])
        joined = nearest[joins]
        sizes[joins] += sizes[joined]
        means[joins] += (means[joined] - means[joins]) * (sizes[joined] / sizes[joins])[:, None]
        means, sizes = np.delete(means, joined, 0), np.delete(sizes, joined)


def _name(members: Sequence[Words], centre: Vectors, common: Vectors) -> str:
    """One or two phrases that are near the centre, and that many of the members use.

    It is empty if they share none: such a group is too loose to be a theme.
    """
    read = members[:: 1 + len(members) // _MEMBERS_READ]
    uses = Counter(stems for words in read for stems in set(map(_stems, _phrases(words))))
    spellings: dict[Words, Words] = {}
    for phrase, _ in Counter(each for words in read for each in _phrases(words)).most_common():
        spellings.setdefault(_stems(phrase), phrase)
    shared = (stems for stems in spellings if uses[stems] > 1)
    tried = sorted(shared, key=lambda stems: -uses[stems])[:_NAMES_TRIED]
    if not tried:
        return ""
    nearness = _unit(_embedded([spellings[stems] for stems in tried]) - common) @ centre
    shares = np.array([uses[stems] / len(read) for stems in tried])
    lengths = np.array([len(stems) for stems in tried])  # a phrase says more, though fewer use it
    scores = np.maximum(nearness, 0.1) * (shares * lengths**2) ** 0.35
    fitting = ((nearness >= _FITS) | (shares >= 0.5)) & (scores >= 0.65 * scores.max())
    ranked = [tried[n] for n in (-scores).argsort() if fitting[n]]
    names = ranked[:1] + [stems for stems in ranked if set(stems).isdisjoint(ranked[0])]
    return ", ".join(" ".join(spellings[stems]) for stems in names[:2])


def _stems(phrase: Words) -> Words:
    """Enough to count "delays" with "delayed"."""
    return tuple(_ENDING.sub("", word) for word in phrase)


def _phrases(words: Words) -> Iterator[Words]:
    """Runs of words that could stand as a heading: "lost my bag", "no refund"."""
    for start, first in enumerate(words):
        if not (_says_something(first) or first in _NEGATIONS):
            continue
        for end, last in enumerate(words[start : start + _LONGEST_NAME], start + 1):
            if not last[0].isalpha():
                break
            if _says_something(last):
                yield words[start:end]


def _says_something(word: str) -> bool:
    return len(word) > 1 and word[0].isalpha() and word not in _FUNCTION_WORDS


def _embedded(texts: Sequence[Words]) -> Vectors:
    distinct = list(dict.fromkeys(texts))
    encoder = _encoder()
    found = map_batches(lambda batch: encoder.outputs(batch, ["embedding"]), distinct, None)
    vectors = {text: vector for text, (vector,) in zip(distinct, found, strict=True)}
    return np.array([vectors[text] for text in texts])


def _unit(vectors: Vectors) -> Vectors:
    scaled: Vectors = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
    return scaled


@cache
def _encoder() -> Ranker:
    return Ranker()
