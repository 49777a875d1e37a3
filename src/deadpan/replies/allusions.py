"""Choosing α: which inferences a reply could deny, and how safe a bet each one is."""

import random
import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from deadpan.commonsense.phrases import turn
from deadpan.commonsense.relations import VERB_RELATIONS, Answer
from deadpan.replies.antonyms import Sense, senses
from deadpan.replies.events import Event, Subject
from deadpan.replies.lexicon import FUNCTION_WORDS, gerund, tagged, tone
from deadpan.tact.words import unsayable

_NEGATIVE = re.compile(r"\b(?:not|no|never|nothing)\b|n't")
_GRIM = re.compile(r"\b(?:arrest|jail|prison|bleed|blood|hospital|attack|punch|slap|crime|gun|hit)")
_VAGUE = re.compile(r"\b(?:someone|something|somewhere|it)\b|^(?:smile|cry|frown|look|talk|think)$")
_EFFORT = re.compile(
    r"\bhard$|^(?:study|practice|train|save|prepare|rehearse)\b|\b(?:effort|research)$"
)
# What an answer's probability is multiplied by, if the model gives it for almost any event.
_SPECIFICITY = {
    **dict.fromkeys(("good", "satisfied", "annoyed", "bad"), 0.7),
    **dict.fromkeys(("friendly", "responsible", "caring", "loving", "active", "lucky"), 0.4),
    **dict.fromkeys(("adventurous", "social", "determined", "smart", "tired"), 0.6),
    **dict.fromkeys(("careless", "irresponsible", "lazy", "mean"), 0.75),
}
_GLARING = 0.4  # a fault this likely is mocked even if the writer enjoyed it


class Allusion(NamedTuple):
    """An inference about someone. `strength`, from 0 to 1, joins confidence and specificity."""

    relation: str
    inference: str
    subject: Subject
    strength: float
    sense: Sense | None = None

    @property
    def phrase(self) -> str:
        """The inference with its pronouns turned to the subject."""
        return turn(self.inference, self.subject.person)

    def slots(self, rng: random.Random) -> dict[str, str]:
        """The ways in which a pattern can name this inference, its opposite and its subject."""
        slots = self.subject.slots() | {"inference": self.phrase}
        if self.relation in VERB_RELATIONS:
            verb, *rest = self.phrase.split()
            slots["inference_ing"] = " ".join([gerund(verb), *rest])
            not_be = "weren't" if slots["is"] == "are" else "wasn't"
            denial = [not_be] if verb == "be" else ["didn't", verb]
            slots["didnt_inference"] = " ".join(denial + rest)
        if self.sense:
            slots["opposite"] = rng.choice(self.sense.opposites)
            if self.sense.qualities:
                slots["quality"] = rng.choice(self.sense.qualities)
        return slots


def usable(relation: str, answers: Sequence[Answer]) -> list[Answer]:
    """The answers that are decent and can be negated, each with its share of the probability."""
    total = sum(chance for _, chance in answers) or 1.0
    return [
        (phrase, chance / total)
        for phrase, chance in answers
        if phrase and not _NEGATIVE.search(phrase) and not unsayable(phrase)
        if relation in VERB_RELATIONS or _is_gradable(phrase)
    ]


def best_allusion(
    relation: str, answers: Sequence[Answer], event: Event, news: str
) -> Allusion | None:
    """The strongest of a relation's usable answers. One at odds with the news is a last resort."""
    if relation in VERB_RELATIONS:
        clear = bool(event.clause) and event.actor == event.about
        found = [
            Allusion(relation, phrase, event.about, _action(relation, phrase, chance, news, clear))
            for phrase, chance in answers
            if not _GRIM.search(phrase)
        ]
    else:
        found = _states(relation, answers, event, news)
    return max(found, key=lambda allusion: allusion.strength, default=None)


def _states(relation: str, answers: Sequence[Answer], event: Event, news: str) -> list[Allusion]:
    """Near-synonyms split the model's vote, so each gets the probability of its whole sense."""
    pooled: dict[Sense | None, float] = defaultdict(float)
    for phrase, chance in answers:
        pooled[senses().get((relation, phrase))] += chance * _SPECIFICITY.get(phrase, 1.0)
    subject = event.about if relation == "xReact" else event.actor or event.about
    agreeing = sum(chance for sense, chance in pooled.items() if sense and sense.news == news)
    found = []
    for phrase, chance in answers:
        sense = senses().get((relation, phrase))
        if sense is None or (sense.news != news and not _is_glaring(relation, sense, pooled)):
            found.append(Allusion(relation, phrase, subject, 0.1 * chance))
            continue
        if relation == "xReact":
            strength = 0.6 + 0.1 * pooled[sense]  # even an unlikely feeling is of the right kind
        else:
            support = 0.75 * pooled[sense] + 0.25 * max(agreeing, pooled[sense])
            strength = (0.3 + 1.3 * support) * _trait_safety(event, sense.news)
        found.append(Allusion(relation, phrase, subject, min(strength, 1.0), sense))
    return sorted(found, key=lambda allusion: -pooled[allusion.sense])


def _is_glaring(relation: str, sense: Sense, pooled: dict[Sense | None, float]) -> bool:
    return relation == "xAttr" and sense.news == "bad" and pooled[sense] >= _GLARING


def _trait_safety(event: Event, news: str) -> float:
    """Without its deed beside it, a trait is a riddle, and mock disapproval is just an insult."""
    if not event.actor or (news == "good" and event.actor != event.about):
        return 0.4
    if not event.clause:
        return 0.8 if news == "bad" else 0.4
    return 1.0 if news == "bad" else 0.88


def _action(relation: str, phrase: str, chance: float, news: str, clear: bool) -> float:
    """Denying a step is funny if it took effort, and denying an effect if it suits the news."""
    if relation == "xNeed":
        pointed = news == "good" and bool(_EFFORT.search(phrase))
    else:
        pointed = tone(phrase.split()) * (1 if news == "good" else -1) > 0.2
    if _VAGUE.search(phrase):
        return 0.2 * chance
    if not pointed:
        return 0.1 + 0.3 * chance
    ceiling = 0.85 if relation == "xNeed" else 0.6  # a likely effect often just restates the event
    return min(0.15 + 1.4 * chance, ceiling) * (1.0 if clear else 0.6)


def _is_gradable(phrase: str) -> bool:
    """Whether it can follow "very": "a leader", "in pain" and "better" cannot."""
    first = phrase.split()[0]
    return first not in FUNCTION_WORDS and not tagged(first, "JJR")
