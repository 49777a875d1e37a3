"""The one grammatical form of commonsense answers, and turning its pronouns.

An answer calls the person it is about "their" or "themselves", and anyone else "someone".
"""

import re
from typing import Literal

from deadpan.commonsense.relations import VERB_RELATIONS

Person = Literal["I", "you", "he", "she", "they"]

_PRONOUNS: dict[Person, dict[str, str]] = {
    "I": {"their": "my", "themselves": "myself"},
    "you": {"their": "your", "themselves": "yourself"},
    "he": {"their": "his", "themselves": "himself"},
    "she": {"their": "her", "themselves": "herself"},
    "they": {},
}
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\bperson ?([xyz])\b", r"\1"),
        (r"\bperson ?([xyz])s\b", r"\1's"),
        (
            r"^(?:(?:x|he|she|they|i|person|the person)\s+)?(?:(?:will|also|now|then|to|very)\s+)*",
            "",
        ),
        (
            r"\b(?:x's|his|her|my|your|one's|ones)(?= (?!(?:to|a|an|the|up|out|in|for)\b)\w)",
            "their",
        ),
        (r"\b(?:himself|herself|myself|yourself|oneself|themself|theirself|self$)\b", "themselves"),
        (r"\b[yz]\b", "someone"),
    )
]
_UNTURNABLE = re.compile(
    r"\b(?:x|he|she|him|her|his|they|them|i|me|you|we|us|our|person|none|nothing|n a|na)\b"
)
_COPULA = re.compile(r"^(?:(?:is|are|was|be|feels?|felt|feeling|very|so|really|more|a bit)\s+)+")


def turn(phrase: str, person: Person) -> str:
    """An answer with its pronouns turned: "lose their keys" becomes "lose my keys" for "I"."""
    return " ".join(_PRONOUNS[person].get(word, word) for word in phrase.split())


def canonical(answer: str, relation: str) -> str | None:
    """A crowd-written or generated answer in the bank's form, or None if it has no such form."""
    import lemminflect  # slow to import, and only needed off the bundled path

    phrase = " ".join(answer.lower().replace("\u2019", "'").strip(" .!,").split())
    for pattern, replacement in _REWRITES:
        phrase = pattern.sub(replacement, phrase)
    if not re.fullmatch(r"[a-z]+(?:[ '-][a-z]+)*", phrase) or _UNTURNABLE.search(phrase):
        return None
    if relation not in VERB_RELATIONS:
        return _COPULA.sub("", phrase)
    first, *rest = phrase.split()
    lemmas = lemminflect.getAllLemmas(first)
    verbs = lemmas.get("VERB", ())
    if not verbs or (first.endswith("ed") and first not in verbs and not rest):
        return None  # no verb, or a lone participle ("tired") that is really an adjective
    return " ".join([first if first in verbs else verbs[0], *rest])
