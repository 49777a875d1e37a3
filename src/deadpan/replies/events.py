"""The event in a message: whom it is about, and how to say it back in the second person."""

import re
from dataclasses import dataclass, replace
from typing import NamedTuple

from deadpan.commonsense.phrases import Person
from deadpan.replies.chatter import statements
from deadpan.replies.clauses import finite_verb, is_adverb, is_name, is_sound, tokens
from deadpan.replies.lexicon import (
    ANYONE,
    AUXILIARIES,
    CONJUNCTIONS,
    DETERMINERS,
    FUNCTION_WORDS,
    entry,
    gerund,
    tagged,
    word_set,
)
from deadpan.replies.patterns import capitalised
from deadpan.tact.words import unsayable
from deadpan.text.normalise import forms_of
from deadpan.text.windows import LONGEST_PASSAGE

_TURNED = {
    "i": "you", "me": "you", "my": "your", "myself": "yourself", "mine": "yours", "we": "you",
    "us": "you", "our": "your", "ours": "yours", "ourselves": "yourselves",
}  # fmt: skip
_AGREEING = {"am": "are", "was": "were", "wasn't": "weren't"}
_LONGEST_SUBJECT = 11  # words of a clause that can itself be the subject of a sentence
_UNDERGONE = word_set("be see watch hear feel find learn receive read")
_CONDUCT = word_set("late rude dishonest careless")
_WHEN = re.compile(
    r" (?:today|yesterday|tonight|recently|(?:last|this) (?:night|morning|week\w*))$"
)
_PEOPLE: dict[str, Person] = {
    **dict.fromkeys(word_set("brother husband boyfriend father dad uncle son guy man"), "he"),
    **dict.fromkeys(word_set("sister wife girlfriend mother mom mum aunt daughter woman"), "she"),
    **dict.fromkeys(
        word_set(
            "boss manager colleague coworker co-worker roommate flatmate housemate neighbour "
            "neighbor landlord friend classmate teacher professor cousin partner driver waiter "
            "stranger someone somebody they"
        ),
        "they",
    ),
    "he": "he",
    "she": "she",
}


class Subject(NamedTuple):
    """Someone a reply speaks of: what it calls them, and which pronouns stand for them."""

    name: str
    person: Person

    def slots(self) -> dict[str, str]:
        """The words that patterns need in order to agree with this subject."""
        if self.name in ("you", "they"):
            whom = "you" if self.name == "you" else "them"
            return {"who": self.name, "whom": whom, "who_is": f"{self.name}'re", "is": "are"}
        whom = {"he": "him", "she": "her"}.get(self.name, self.name)
        who_is = f"{self.name}'s" if self.name == self.person else f"{self.name} is"
        return {"who": self.name, "whom": whom, "who_is": who_is, "is": "is"}


YOU = Subject("you", "you")


@dataclass(frozen=True)
class Event:
    """What a message reports.

    Attributes:
        told: the message's words.
        forms: those to draw inferences from, without the chatter.
        about: whose feelings a reply speaks of.
        actor: who acted, and so whose traits it speaks of; None if that is unclear.
        deed: `forms` as the actor would tell them, when the actor is not the writer.
        clause: the event in the second person: "you lost your keys".
        doing: the same without its subject: "losing your keys".
        negated: the same, denied: "you did not lose your keys".
    """

    told: list[str]
    forms: list[str]
    about: Subject = YOU
    actor: Subject | None = None
    deed: list[str] | None = None
    clause: str | None = None
    doing: str | None = None
    negated: str | None = None

    def echo_in(self, reply: str) -> str | None:
        """The part of a reply that says the event back, if any does."""
        echoes = [echo for echo in (self.clause, self.doing) if echo]
        return next((e for e in [*echoes, *map(capitalised, echoes)] if e in reply), None)


def read_event(text: str) -> Event:
    """The event in a text that reports one. It has an echo only if the text is one short clause."""
    told, found = forms_of(text)[:LONGEST_PASSAGE], statements(text)
    plain = Event(told, forms_of(". ".join(found)) or told)
    if not found or unsayable(text):
        return plain
    words = tokens(found[0])
    if (verb := finite_verb(words)) is None:
        return plain
    event = _with_people(plain, words, verb)
    turned = _turn(words, verb) if len(found) == 1 and is_sound(words, verb) else None
    if turned is None:
        # With no echo, a pronoun for a third party would refer to nobody.
        return event if event.actor in (YOU, event.about) else plain
    return replace(
        event, clause=" ".join(turned), doing=_doing(turned, verb), negated=_negated(turned, verb)
    )


def in_second_person(sentence: str) -> str:
    """A plain, well-formed sentence about its writer, said to them, without its full stop."""
    words = tokens(sentence.rstrip(".!"))
    said = re.sub(r"\bI am\b", "you are", re.sub(r"\bI was(?=n't|\b)", "you were", " ".join(words)))
    said = re.sub(r"\w+", lambda word: _TURNED.get(word[0].lower(), word[0]), said)
    return said if is_name(words[0]) else said[0].lower() + said[1:]


def _with_people(event: Event, words: list[str], verb: int) -> Event:
    subject = [word for word in words[:verb] if not is_adverb(word)]
    first = " ".join(subject[:1]).lower()
    if first in ("i", "we") or "I" in subject:
        undergoes = entry(words[verb]).verb in _UNDERGONE and _CONDUCT.isdisjoint(words[verb:][:3])
        return event if undergoes else replace(event, actor=YOU)
    actor = _third_party(subject, words[verb:])
    if actor is None:
        return event
    # The commonsense model describes the writer, so the actor is made to tell the story.
    retold = {"me": "someone", "us": "someone", "my": "someone's", "our": "someone's"}
    retold |= dict.fromkeys(("his", "her", "their"), "my")
    deed = ["i", *(retold.get(form, form) for form in forms_of(" ".join(words[verb:])))]
    named = first in ("he", "she", "they") or (actor.name.istitle() and first not in _PEOPLE)
    if named and _TURNED.keys().isdisjoint(event.forms):
        return Event(event.told, deed, actor, actor)
    return replace(event, actor=actor, deed=deed)


def _third_party(subject: list[str], predicate: list[str]) -> Subject | None:
    """A name is repeated, so that no gender is guessed from it. Anyone else gets a pronoun."""
    if not subject:
        return None
    person = _PEOPLE.get(subject[-1].lower())
    if person and len(subject) <= 3 and "and" not in subject:
        return Subject(person, person)
    if all(map(is_name, subject)):
        return Subject(
            " ".join(subject),
            "he" if "his" in predicate else "she" if "her" in predicate else "they",
        )
    return None


def _turn(words: list[str], verb: int) -> list[str] | None:
    """The clause in the second person, word for word, or None if that could go wrong."""
    if re.search(
        r"\b(?:you|your|yours|u|I'd|I'll|(?:a|the) mine|me I|^I \w+ .*for me)\b",
        " ".join(words),
        re.I,
    ):
        return None
    turned: list[str] = []
    for index, word in enumerate(words):
        if word in _AGREEING and "I" in words[:index]:
            before = next(w for w in reversed(words[:index]) if not is_adverb(w))
            if before in ("and", "but", "or"):
                return None  # its subject may be the writer or anything named since
            word = _AGREEING[word] if before == "I" else word
        turned.append(word if word == "US" else _TURNED.get(word.lower(), word))
    if not is_name(turned[0].removesuffix("'s")) and (turned[0].istitle() or turned[0] == "A"):
        turned[0] = turned[0].lower()
    if "and" in words[:verb] and "I" in words[1:verb]:
        joint = words.index("and")
        turned[: joint + 2] = ["you", "and", *turned[:joint]]
    return turned


def _is_simple_past(words: list[str], verb: int) -> bool:
    """One verb in the simple past, so that changing it alone keeps the clause whole."""
    joined = not word_set("and but or so then not never").isdisjoint(words[1:])
    return tagged(words[verb], "VBD") and not joined


def _doing(words: list[str], verb: int) -> str | None:
    if words[:verb] not in (["you"], ["you", "just"]) or not _is_simple_past(words, verb):
        return None
    if len(words) > _LONGEST_SUBJECT or not CONJUNCTIONS.isdisjoint(words):
        return None
    doing = " ".join([gerund(entry(words[verb]).verb), *words[verb + 1 :]])
    timeless = _WHEN.sub("", doing)
    last = timeless.split()[-1]
    return timeless if " " in timeless and (last == "it" or last not in FUNCTION_WORDS) else None


def _negated(words: list[str], verb: int) -> str | None:
    subject = [word for word in words[:verb] if not is_adverb(word)]
    rest = words[verb + 1 :]
    if not subject or subject[0] in ANYONE | (DETERMINERS - {"the", "your"}):
        return None
    if _is_simple_past(words, verb):
        return " ".join([*subject, "did not", entry(words[verb]).verb, *rest])
    plain = word_set("and but not never no").isdisjoint(rest)
    if plain and words[verb] in AUXILIARIES & word_set("is are was were"):
        return " ".join([*subject, words[verb], "not", *rest])
    return None
