"""Telling good news from bad. A reply that gets this wrong is sincere, or makes no sense."""

import json
import math
import re
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

from deadpan.commonsense.relations import Answer
from deadpan.replies.antonyms import senses
from deadpan.replies.lexicon import DATA, FUNCTION_WORDS, tone

NEWS_WEIGHTS = DATA / "news.json"

# Chosen on the dev texts of recipes/news.py. The commonsense model leans towards "happy".
_TONE_WEIGHT = 0.5
_GOOD_FROM = 0.2
_STATED = re.compile(
    r"\b(?:i was|i am|i'm|i got|felt|feel|ma[dk]es? me(?: feel)?) "
    r"(?:very |so |really |quite |extremely )*(\w+)"
)
_NOT_FEELINGS = ("lost", "accepted", "alone", "included", "free", "wanted", "needed", "full")
_ADJECTIVES = {
    "disgust": "disgusted", "guilt": "guilty", "shame": "ashamed", "fear": "afraid",
    "anger": "angry", "joy": "happy",
}  # fmt: skip


def terms(forms: Sequence[str]) -> set[str]:
    """A text's content words and word pairs. Function words alone tell the source, not the news."""
    words = ["not" if form.endswith("n't") else form for form in forms if form[0].isalpha()]
    singles = {word for word in words if word not in FUNCTION_WORDS or word == "not"}
    return singles | {f"{a} {b}" for a, b in pairwise(words) if a in singles or b in singles}


def stated_feelings(forms: Sequence[str]) -> list[str]:
    """The first feeling that the writer names, which beats any that a model could guess."""
    named = (_ADJECTIVES.get(word, word) for word in _STATED.findall(" ".join(forms)))
    return [word for word in named if ("xReact", word) in senses() and word not in _NOT_FEELINGS][
        :1
    ]


def leaning(reactions: Sequence[Answer], forms: Sequence[str]) -> float:
    """Above 0 for good news: the likely feelings, the words' valence and their learnt weights."""
    felt = sum(
        chance if sense.news == "good" else -chance
        for phrase, chance in [*reactions, *((word, 1.0) for word in stated_feelings(forms))]
        if (sense := senses().get(("xReact", phrase)))
    )
    weights = _weights()
    found = [weights[term] for term in terms(forms) if term in weights]
    worded = math.fsum(found) / math.sqrt(len(found) or 1)
    return worded + felt + _TONE_WEIGHT * max(-1.0, min(1.0, tone(forms))) - _GOOD_FROM


@cache
def _weights() -> dict[str, float]:
    return dict(json.loads(NEWS_WEIGHTS.read_bytes()))
