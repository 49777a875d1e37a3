"""What flagged texts are about: their situations, grouped by meaning and named in their words."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from importlib.resources import files
from itertools import chain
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
_AKIN = 0.2  # the cosine from which two themes join, if their names end in the same word
_FITS = 0.3  # the cosine between that centre and a name that under half of the members use
_COMMON_GROUND = 0.25
_WEIGHT_OF_USE, _RUNNER_UP = 0.35, 0.65  # in a name's score, and the least for a second phrase
_LONGEST_NAME, _NAMES_TRIED, _MEMBERS_READ = 3, 60, 200
_ENDING = re.compile(r"(?<=\w\w)(?:ing|ed|es|e|s)$")
_NEGATIONS = {"no", "not", "never", "can't", "cannot", "won't", "doesn't", "don't"}
_FUNCTION_WORDS = set(files(__package__).joinpath("function-words.txt").read_text("utf-8").split())


class Theme(NamedTuple):
    """`members` are indices of subjects, the most typical first."""

    name: str
    members: list[int]


class _Group(NamedTuple):
    phrases: list[Words]
    centre: Vectors
    members: list[int]


def subject_of(text: str, flat: Mapping[str, Any]) -> str:
    """What a flagged text is about: its situation, or else the passage that decided."""
    return str(flat["situation"] or flat["sentence"] or text)


def find_themes(subjects: Sequence[str]) -> list[Theme]:
    """The largest themes, largest first. A subject that is like few others is in none."""
    forms = (tuple(forms_of(subject)) for subject in subjects)
    meaningful = {n: words for n, words in enumerate(forms) if any(map(_says_something, words))}
    if len(meaningful) < _FEWEST_MEMBERS:
        return []
    places, words = list(meaningful), list(meaningful.values())
    plain = _embedded(words)
    # Part of what all the subjects share, such as the product, is set aside. All of it would
    # break up a table that has one theme.
    mean = plain.mean(0)
    common = mean * min(0.5, _COMMON_GROUND / float(np.linalg.norm(mean)))
    vectors = _unit(plain - common)
    found: list[_Group] = []
    for centre, group in _clusters(vectors):
        phrases = _naming_phrases([words[n] for n in group], centre, common)
        stems = set(_stems(tuple(filter(_says_something, chain(*phrases)))))
        by_name = [n for n in group if stems.intersection(_stems(words[n]))]
        # In a small group, a stray member would pass by the pull that it has on the centre itself.
        rest, total = sorted(set(group) - set(by_name)), vectors[group].sum(0)
        by_meaning = [n for n in rest if vectors[n] @ _unit(total - vectors[n]) >= _BELONGS]
        if phrases and len(by_name + by_meaning) >= _FEWEST_MEMBERS:
            found.append(_Group(phrases, centre, [places[n] for n in by_name + by_meaning]))
    themes = [
        Theme(", ".join(map(" ".join, each.phrases)), each.members) for each in _joined(found)
    ]
    return sorted(themes, key=lambda theme: -len(theme.members))[:MOST_THEMES]


def _joined(groups: Sequence[_Group]) -> list[_Group]:
    """The encoder sets "losing my bag" apart from "lost bag". The larger takes in the smaller."""
    kept: list[_Group] = []
    for group in sorted(groups, key=lambda group: -len(group.members)):
        for larger in kept:
            same_word = _stems(larger.phrases[0])[-1] == _stems(group.phrases[0])[-1]
            akin = same_word and larger.centre @ group.centre >= _AKIN
            if akin or larger.phrases == group.phrases:
                larger.members.extend(group.members)
                break
        else:
            kept.append(group)
    return kept


def _clusters(vectors: Vectors) -> Iterator[tuple[Vectors, list[int]]]:
    """Each centre with the subjects that are nearest to it, the most typical first."""
    centres = _centres(vectors[:: 1 + len(vectors) // _MOST_SEARCHED])
    if not len(centres):
        return
    likeness = vectors @ centres.T
    nearest = np.where(likeness.max(1) >= _BELONGS, likeness.argmax(1), -1)
    for index, centre in enumerate(centres):
        typical_first = (-likeness[:, index]).argsort(kind="stable")
        if len(group := typical_first[nearest[typical_first] == index]) >= _FEWEST_MEMBERS:
            yield centre, group.tolist()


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


def _naming_phrases(members: Sequence[Words], centre: Vectors, common: Vectors) -> list[Words]:
    """One or two phrases that are near the centre, and that many of the members use.

    There is none if they share none: such a group is too loose to be a theme.
    """
    read = members[:: 1 + len(members) // _MEMBERS_READ]
    uses = Counter(stems for words in read for stems in set(map(_stems, _phrases(words))))
    spellings: dict[Words, Words] = {}
    for phrase, _ in Counter(each for words in read for each in _phrases(words)).most_common():
        spellings.setdefault(_stems(phrase), phrase)
    shared = (stems for stems in spellings if uses[stems] > 1)
    tried = sorted(shared, key=lambda stems: -uses[stems])[:_NAMES_TRIED]
    if not tried:
        return []
    nearness = _unit(_embedded([spellings[stems] for stems in tried]) - common) @ centre
    shares = np.array([uses[stems] / len(read) for stems in tried])
    lengths = np.array([len(stems) for stems in tried])  # a phrase says more, though fewer use it
    scores = np.maximum(nearness, 0.1) * (shares * lengths**2) ** _WEIGHT_OF_USE
    fitting = ((nearness >= _FITS) | (shares >= 0.5)) & (scores >= _RUNNER_UP * scores.max())
    ranked = [tried[n] for n in (-scores).argsort() if fitting[n]]
    names = ranked[:1] + [stems for stems in ranked if set(stems).isdisjoint(ranked[0])]
    return [spellings[stems] for stems in names[:2]]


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
