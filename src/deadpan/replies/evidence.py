"""Correcting the commonsense model's guesses by what the message itself says."""

import json
import math
import re
from collections.abc import Sequence
from functools import cache

from deadpan.commonsense.relations import Answer
from deadpan.replies.antonyms import senses
from deadpan.replies.lexicon import DATA
from deadpan.replies.news import stated_feelings, terms

FEELING_WEIGHTS = DATA / "feelings.json"

_UNSEEN = 0.04  # the chance of a feeling that the news implies but the model left out
_TELLING = 0.4
_DEEDS = {
    "forgetful": r"forgot(?:ten)?|left my \w+ (?:at|on|in)",
    "careless": r"locked my(?:self| keys?)|(?:lost|misplaced) (?:my|the|a|someone's) "
    r"(?:keys?|wallet|purse|phone|passport|ticket|book|watch|glasses)|.* by (?:mistake|accident)",
    "clumsy": r"spill?(?:ed|t)|dropped (?!out|off)\w+|tripped|knocked over",
    "dishonest": r"lied|cheated|stole|told (?:\w+ ){0,3}lies?|(?:was|were) dishonest",
    "rude": r"insulted|swore at|interrupted|(?:was|were) rude",
    "aggressive": r"(?:yelled|shouted|screamed|snapped) at|lost my temper",
    "unreliable": r"promised .*(?:not|n't|forgot)|broke (?:a|my) promise",
    "late": r"overslept|(?:was|were|am|came|arrived) (?:\w+ )?late",
    "wasteful": r"spent (?:all (?:of )?my|my (?:whole|entire)) (?:money|pay\w*|salary|savings)",
}
_DOER = r"(?:(?:i|we) )?(?:(?:just|had|once|\w+ly) )*"


def feelings(guesses: Sequence[Answer], forms: Sequence[str], news: str) -> list[Answer]:
    """The feeling that the writer names, or else the guesses reweighed by the message's words."""
    if stated := [f for f in stated_feelings(forms) if senses()["xReact", f].news == news]:
        return [(stated[0], 1.0)]
    if news == "good":
        return [*guesses, ("happy", 3 * _UNSEEN)]
    odds = _odds(forms)
    if "i" not in forms and "we" not in forms:
        odds["guilty"] = 0.0  # the writer did nothing
    by_sense = {senses()["xReact", feeling]: value for feeling, value in odds.items()}
    weighed = [
        (phrase, chance * by_sense.get(sense, 1.0))
        for phrase, chance in [*guesses, *((feeling, _UNSEEN) for feeling in odds)]
        if (sense := senses().get(("xReact", phrase))) and sense.news == news
    ]
    total = sum(chance for _, chance in weighed)
    return [(phrase, chance / total) for phrase, chance in weighed]


def shown_traits(deed: Sequence[str]) -> list[Answer]:
    """The fault that the opening verb gives away: whoever forgot was forgetful."""
    text = " ".join(deed)
    shown = (trait for trait, verbs in _DEEDS.items() if re.match(rf"{_DOER}(?:{verbs})\b", text))
    return [(trait, _TELLING) for trait in shown][:1]


def _odds(forms: Sequence[str]) -> dict[str, float]:
    """How many times likelier than average the words make each unpleasant feeling."""
    found = terms(forms)
    scale = math.sqrt(len(found) or 1)
    raised = {
        feeling: math.exp(math.fsum(weights.get(term, 0.0) for term in found) / scale)
        for feeling, weights in _weights().items()
    }
    mean = sum(raised.values()) / len(raised)
    return {feeling: (value / mean) ** 2 for feeling, value in raised.items()}


@cache
def _weights() -> dict[str, dict[str, float]]:
    return dict(json.loads(FEELING_WEIGHTS.read_bytes()))
